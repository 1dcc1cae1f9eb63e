"""PHP: a page for each file, whose names live in its namespace."""

from collections.abc import Iterator

from tree_sitter import Node

from sitdoc.languages.php import PhpReader
from sitdoc.pages.api import Item, Module, key_of
from sitdoc.pages.outlines.base import BaseOutliner, children, field
from sitdoc.syntax.sites import Site
from sitdoc.syntax.source import Span
from sitdoc.syntax.tree import code_children

_NAMES = ("name", "qualified_name")


class Outliner(BaseOutliner):
    reader: PhpReader

    def describe_module(self) -> Module:
        namespaces = children(self.reader.root, "namespace_definition")
        key = key_of(self.text(field(namespaces[0], "name"))) if namespaces else ()
        path = self.path.relative_to(self.project).as_posix()
        module = self.new_module(key, "\\".join((*key, self.path.stem)) if key else path)
        for block in (self.reader.root, *(field(each, "body") for each in namespaces)):
            for statement in children(block, "namespace_use_declaration"):
                prefix = key_of("".join(map(self.text, children(statement, "namespace_name"))))
                for clause in children(
                    field(statement, "body") or statement, "namespace_use_clause"
                ):
                    origin = prefix + key_of(self.text(clause.named_children[0]))
                    module.imports[self.text(field(clause, "alias")) or origin[-1]] = origin
        return module

    def bases(self, site: Site) -> list[str]:
        clauses = children(site.node, "base_clause", "class_interface_clause")
        clauses += children(site.part("body"), "use_declaration")
        return [self.text(name) for clause in clauses for name in children(clause, *_NAMES)]

    def header(self, site: Site) -> Span:
        attributes = site.part("attributes")
        first = (attributes and attributes.next_sibling) or site.node
        return Span(first.start_byte, super().header(site).end)

    def variables(self, body: Node, owner: Site | None) -> Iterator[Item]:
        for node in body.named_children:
            public, type_ = self._is_open(node), field(node, "type")
            for element in children(node, "const_element"):
                name, *_, value = code_children(element)
                yield self.variable(node, name, "constant", public, type_, value)
            for element in children(node, "property_element"):
                name, default = element.named_children[0], field(element, "default_value")
                yield self.variable(node, name, "property", public, type_, default)
            if node.type == "enum_case":
                yield self.variable(
                    node, field(node, "name") or node, "case", True, None, field(node, "value")
                )
            for promoted in children(field(node, "parameters"), "property_promotion_parameter"):
                name = field(promoted, "name") or promoted
                yield self.variable(
                    promoted, name, "property", self._is_open(promoted), field(promoted, "type")
                )

    def _is_open(self, declaration: Node) -> bool:
        levels = children(declaration, "visibility_modifier")
        return all(self.text(level).lower() != "private" for level in levels)
