"""Go."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import tree_sitter_go
from tree_sitter import Node

from sitdoc.syntax.comments import CommentReader, line_comments
from sitdoc.syntax.definition import Doc, Kind, Parameter, Signature, Skip, Slot
from sitdoc.syntax.language import Language, Voice
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Span
from sitdoc.syntax.tree import code_children, leaves

_MARKER = re.compile(rb"// ?")
_TEST_NAME = re.compile(r"(?:Test|Benchmark|Example|Fuzz)(?![a-z])")
_PADDING = re.compile(rb"\S  ")
# Marks that make a tool publish the doc of the definition below them...
_MARKS = {
    Skip.ROUTE: re.compile(r"// ?(?:swagger:(?:route|operation)|encore:api)"),
    Skip.SCHEMA: re.compile(r"// ?swagger:"),
}
# ...or of every type, or every function, in their file.
_SCHEMA_FILE = re.compile(r"// ?\+(?:kubebuilder:(?!rbac|webhook|scaffold)|k8s:|genclient)")
_COMMAND_FILE = re.compile(r"//(?:go:build| ?\+build) mage\b")

_REWORDINGS = (
    # gofmt turns these into curly quotes.
    (re.compile(r"``+|''+"), '"'),
    # A link to a symbol or a package.
    (re.compile(r"(?<![^\W_])\[(\*?[^\W\d][\w./-]*)\](?![^\W_])"), r"(\1)"),
    # A note, such as `BUG(who)`, which `go doc` lists apart.
    (re.compile(r"\b([A-Z]{2,})\("), r"\1 ("),
    (re.compile(r"(?i)\b(go|(?:no)?lint|swagger|deprecated): *"), r"\1 "),
    (re.compile(r"#(?=nosec)"), ""),
    (re.compile(r"DO NOT EDIT"), "do not edit"),
)


class GoReader(CommentReader):
    directive = re.compile(
        r"//(?:line |extern |export |[a-z0-9]+:[a-z0-9]"
        r"| ?(?:\+\w|nolint(?::| //|\s*$)|swagger:|sitdoc: ?skip|#nosec))"
    )

    def outermost(self, site: Site) -> Node:
        declaration = site.node.parent if site.role is Role.TYPE else None
        is_alone = declaration and declaration.end_byte == site.node.end_byte
        return declaration if declaration and is_alone else site.node

    def scope(self, site: Site) -> tuple[str, ...]:
        named = [outer for outer in site.ancestors() if outer.name][::-1]
        receiver = self._receiver(named[0] if named else site)
        return tuple(filter(None, (receiver, *map(self.name, named))))

    def kind(self, site: Site) -> Kind:
        return Kind.METHOD if site.part("receiver") else super().kind(site)

    def owner(self, site: Site) -> str:
        if receiver := self._receiver(site):
            return f"type {receiver}"
        return f"type {self.name(site.parent)} interface" if site.parent and site.is_member else ""

    def body(self, site: Site) -> Node | None:
        return site.part("type" if site.role is Role.TYPE else "body")

    def is_public(self, site: Site) -> bool:
        is_exported = all(name[:1].isupper() for name in (*self.scope(site), self.name(site)))
        return is_exported and not site.is_local and not self._is_test_file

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
            type_parameters=tuple(self.text(name) for name in names if name.is_named),
            returns=result not in ("", "()"),
            return_type=result,
        )

    def doc(self, site: Site) -> Doc | None:
        start = self.anchor(site).start_byte
        above = self._doc_in(self.comments_touching(start))
        if above or not (self._is_listed(site) and self.source.starts_line(start)):
            return above
        # `go doc` also shows a comment beside a listed item, and one above a list of a single type.
        end, group = site.node.end_byte, site.node.parent
        beside = self._doc_in(self.comments_in(Span(end, self.source.next_line(end))))
        if not beside and site.role is Role.TYPE and group and group.named_child_count == 1:
            return self._doc_in(self.comments_touching(group.start_byte))
        return beside

    def slot(self, site: Site) -> Slot | None:
        start = self.anchor(site).start_byte
        if not self.source.starts_line(start):
            return None
        # There is no doc, so these are directives. gofmt wants them last, after a bare `//`.
        directives = self.comments_touching(start)
        line = self.source.line_start(directives[0].start_byte if directives else start)
        indent = self.source.indent(start)
        is_parted = not directives or self.text(directives[0]).strip() == "//"
        is_top_level = not site.parent and not self._is_listed(site)
        needs_gap = is_top_level and line and not self.source.starts_line(line - 1)
        return Slot(
            Span(line, line),
            indent,
            before="\n" if needs_gap else "",
            after="\n" if is_parted else f"\n{indent}//\n",
        )

    def skip(self, site: Site) -> Skip | None:
        top = [site, *site.ancestors()][-1]
        if self._is_test_file and top.role is Role.FUNCTION and _TEST_NAME.match(self.name(top)):
            return Skip.TEST
        for comment in self.comments_touching(self.anchor(site).start_byte):
            for skip, mark in _MARKS.items():
                if mark.match(self.text(comment)):
                    return skip
        if self.is_public(site) and (published := self._file_skips.get(site.role)):
            return published
        return Skip.ALIGNED if site in self._aligned and not self.doc(site) else None

    def _doc_in(self, comments: list[Node]) -> Doc | None:
        prose = [comment for comment in comments if not self.directive.match(self.text(comment))]
        if not any(self.text(comment).removeprefix("//").strip() for comment in prose):
            return None
        if self.text(prose[-1]).startswith("/*"):
            return self.block_doc(prose[-1])
        return self.line_doc(prose, _MARKER)

    def _is_listed(self, site: Site) -> bool:
        """Tell whether a definition stands in an interface or in `type ( ... )`."""
        return site.is_member or (site.role is Role.TYPE and self.outermost(site) == site.node)

    def _receiver(self, site: Site) -> str:
        receiver = site.part("receiver")
        tokens = leaves(receiver) if receiver else ()
        return next((self.text(token) for token in tokens if token.type == "type_identifier"), "")

    @cached_property
    def _is_test_file(self) -> bool:
        return self.source.path.name.endswith("_test.go")

    @cached_property
    def _file_skips(self) -> dict[Role, Skip | None]:
        comments = [self.text(comment) for comment in self.captures["comment"]]
        return {
            Role.TYPE: Skip.SCHEMA if any(map(_SCHEMA_FILE.match, comments)) else None,
            Role.FUNCTION: Skip.COMMAND if any(map(_COMMAND_FILE.match, comments)) else None,
        }

    @cached_property
    def _aligned(self) -> set[Site]:
        """The definitions inside a run of lines that gofmt has padded into columns.

        A comment between two of them ends the columns, so gofmt would then change the code.
        """
        runs: list[dict[int, Site]] = []
        for site in self.sites:
            if site.name and not site.is_member:
                line = self.source.line_start(site.node.start_byte)
                above = self.source.line_start(line - 1) if line else None
                if not runs or (above not in runs[-1] and line not in runs[-1]):
                    runs.append({})
                runs[-1].setdefault(line, site)
        code, next_line = self.source.code, self.source.next_line
        padded = (r for r in runs if any(_PADDING.search(code, at, next_line(at)) for at in r))
        return {site for run in padded for site in list(run.values())[1:]}


def _escape(prose: str) -> str:
    for pattern, replacement in _REWORDINGS:
        prose = pattern.sub(replacement, prose)
    return prose


GO = Language(
    name="go",
    load_grammar=tree_sitter_go.language,
    query_files=("go.scm",),
    reader=GoReader,
    conventions=("godoc",),
    voice=Voice.NAME_FIRST,
    line_length=80,
    escape=_escape,
    delimit=lambda lines, width: line_comments("//", lines),
    # Spelt as a directive, so that `go doc` does not show it.
    skip_comment="//sitdoc:skip",
    margin=len("// "),
    has_fields=False,
    surroundings=("%s\n",),
)
