"""Ruby."""

import re
from collections.abc import Iterator

import tree_sitter_ruby

from sitdoc.syntax.comments import CommentReader, line_comments
from sitdoc.syntax.definition import Doc, Kind, Parameter
from sitdoc.syntax.language import Language, Voice
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.tree import code_children

_MARKER = re.compile(rb"#+ ?")
_MARKERS = {"splat_parameter": "*", "hash_splat_parameter": "**", "block_parameter": "&"}


class RubyReader(CommentReader):
    directive = re.compile(r"#(?:!|:|\s*(?:rubocop:|frozen_string_literal:|typed:|.*coding:))")

    def kind(self, site: Site) -> Kind:
        if site.role is Role.TYPE or not site.parent:
            return super().kind(site)
        return Kind.CONSTRUCTOR if self.name(site) == "initialize" else Kind.METHOD

    def owner(self, site: Site) -> str:
        outer = next((each for each in site.ancestors() if each.role is Role.TYPE), None)
        if not outer:
            return ""
        parts = (outer.node.type, *map(self.one_line, map(outer.part, ("name", "superclass"))))
        return " ".join(filter(None, parts))

    def is_public(self, site: Site) -> bool:
        return not site.is_local

    def parameters(self, site: Site) -> Iterator[Parameter]:
        for node in code_children(site.part("parameters")):
            if name := node if node.type == "identifier" else node.child_by_field_name("name"):
                optional = node.child_by_field_name("value") is not None
                yield Parameter(self.text(name), _MARKERS.get(node.type, ""), optional=optional)

    def doc(self, site: Site) -> Doc | None:
        comments = self.comments_touching(self.anchor(site).start_byte)
        prose = [c for c in comments if not self.directive.match(self.text(c))]
        return self.line_doc(prose, _MARKER) if prose else None


RUBY = Language(
    name="ruby",
    load_grammar=tree_sitter_ruby.language,
    query_files=("ruby.scm",),
    reader=RubyReader,
    conventions=("yard",),
    voice=Voice.THIRD_PERSON,
    line_length=80,
    escape=str,
    delimit=lambda lines, width: line_comments("#", lines),
    margin=len("# "),
)
