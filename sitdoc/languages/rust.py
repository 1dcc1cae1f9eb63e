"""Rust."""

import re
from collections.abc import Iterator
from dataclasses import replace

import tree_sitter_rust

from sitdoc.syntax.comments import CommentReader, line_comments
from sitdoc.syntax.definition import Doc, Kind, Parameter, Signature
from sitdoc.syntax.language import Language, Voice
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.tree import code_children

_MARKER = re.compile(rb"//[/!] ?")


class RustReader(CommentReader):
    prefixes = frozenset({"attribute_item"})
    directive = re.compile(r"(?!)")

    def name(self, site: Site) -> str:
        node = site.name
        while node and (
            inner := node.child_by_field_name("type") or node.child_by_field_name("name")
        ):
            node = inner
        return self.one_line(node)

    def kind(self, site: Site) -> Kind:
        in_impl = site.parent and site.parent.node.type == "impl_item"
        return Kind.METHOD if in_impl and site.role is Role.FUNCTION else super().kind(site)

    def is_public(self, site: Site) -> bool:
        holder = site.parent if site.parent and site.is_member else site
        return not site.is_local and self.text(holder.node.children[0]) == "pub"

    def parameters(self, site: Site) -> Iterator[Parameter]:
        for node in code_children(site.part("parameters")):
            pattern = node.child_by_field_name("pattern")
            if pattern and pattern.type == "identifier":
                annotation = self.one_line(node.child_by_field_name("type"))
                yield Parameter(self.text(pattern), type=annotation)

    def signature(self, site: Site) -> Signature:
        result = self.one_line(site.part("return_type"))
        return replace(
            super().signature(site), returns=result not in ("", "()", "!"), return_type=result
        )

    def doc(self, site: Site) -> Doc | None:
        docs = [c for c in self.comments_before_name(site) if c.child_by_field_name("outer")]
        if docs and docs[-1].type == "block_comment":
            return self.block_doc(docs[-1])
        return self.line_doc(docs, _MARKER) if docs else None


RUST = Language(
    name="rust",
    load_grammar=tree_sitter_rust.language,
    query_files=("rust.scm",),
    reader=RustReader,
    conventions=("rustdoc",),
    voice=Voice.THIRD_PERSON,
    line_length=100,
    escape=str,
    delimit=lambda lines, width: line_comments("///", lines),
    margin=len("/// "),
    has_fields=False,
)
