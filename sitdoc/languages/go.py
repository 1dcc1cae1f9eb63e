"""Go."""

import re
from collections.abc import Iterator
from dataclasses import replace

import tree_sitter_go
from tree_sitter import Node

from sitdoc.syntax.comments import CommentReader, line_comments
from sitdoc.syntax.definition import Doc, Kind, Parameter, Signature
from sitdoc.syntax.language import Language, Voice
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.tree import code_children, leaves

_MARKER = re.compile(rb"// ?")


class GoReader(CommentReader):
    directive = re.compile(r"//(?:line |extern |export |[a-z0-9]+:[a-z0-9]| ?nolint\b| ?\+\w)")

    def outermost(self, site: Site) -> Node:
        declaration = site.node.parent if site.role is Role.TYPE else None
        is_alone = declaration and declaration.children[1].type != "("
        return declaration if declaration and is_alone else site.node

    def scope(self, site: Site) -> tuple[str, ...]:
        receiver = self._receiver(site)
        return (receiver,) if receiver else super().scope(site)

    def kind(self, site: Site) -> Kind:
        return Kind.METHOD if site.part("receiver") else super().kind(site)

    def owner(self, site: Site) -> str:
        if receiver := self._receiver(site):
            return f"type {receiver}"
        return f"type {self.name(site.parent)} interface" if site.parent and site.is_member else ""

    def body(self, site: Site) -> Node | None:
        return site.part("type" if site.role is Role.TYPE else "body")

    def is_public(self, site: Site) -> bool:
        names = (*self.scope(site), self.name(site))
        return not site.is_local and all(name[:1].isupper() for name in names)

    def parameters(self, site: Site) -> Iterator[Parameter]:
        for group in code_children(site.part("parameters")):
            marker = "..." if group.type == "variadic_parameter_declaration" else ""
            annotation = self.one_line(group.child_by_field_name("type"))
            names = map(self.text, group.children_by_field_name("name"))
            yield from (Parameter(name, marker, annotation) for name in names if name != "_")

    def signature(self, site: Site) -> Signature:
        groups = code_children(site.part("type_parameters"))
        names = (name for group in groups for name in group.children_by_field_name("name"))
        result = self.one_line(site.part("result"))
        return replace(
            super().signature(site),
            type_parameters=tuple(map(self.text, names)),
            returns=result not in ("", "()"),
            return_type=result,
        )

    def doc(self, site: Site) -> Doc | None:
        comments = self.comments_touching(self.anchor(site).start_byte)
        prose = [c for c in comments if not self.directive.match(self.text(c))]
        if not any(self.text(comment).strip("/ \t\r") for comment in prose):
            return None
        if self.text(prose[-1]).startswith("/*"):
            return self.block_doc(prose[-1])
        return self.line_doc(prose, _MARKER)

    def _receiver(self, site: Site) -> str:
        receiver = site.part("receiver")
        tokens = leaves(receiver) if receiver else ()
        return next((self.text(token) for token in tokens if token.type == "type_identifier"), "")


GO = Language(
    name="go",
    load_grammar=tree_sitter_go.language,
    query_files=("go.scm",),
    reader=GoReader,
    conventions=("godoc",),
    voice=Voice.NAME_FIRST,
    line_length=80,
    escape=str,
    delimit=lambda lines, width: line_comments("//", lines),
    margin=len("// "),
    has_fields=False,
    surroundings=("%s\n",),
)
