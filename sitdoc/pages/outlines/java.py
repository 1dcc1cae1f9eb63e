"""Java: the files of a package share a page."""

from collections.abc import Iterator

from tree_sitter import Node

from sitdoc.languages.java import JavaReader
from sitdoc.pages.api import Item, Module, key_of
from sitdoc.pages.outlines.base import BaseOutliner, children, field
from sitdoc.syntax.sites import Site
from sitdoc.syntax.source import Span

_NAMES = ("identifier", "scoped_identifier")


class Outliner(BaseOutliner):
    reader: JavaReader

    def describe_module(self) -> Module:
        root = self.reader.root
        packages = children(root, "package_declaration")
        name = "".join(self.text(each) for node in packages for each in children(node, *_NAMES))
        module = self.new_module(key_of(name), name or "default", "internal" not in key_of(name))
        if packages and self.path.name == "package-info.java":
            module.doc = self.doc_above(packages[0])
        for statement in children(root, "import_declaration"):
            for origin in (key_of(self.text(each)) for each in children(statement, *_NAMES)):
                if children(statement, "asterisk"):
                    module.wildcards.append(origin)
                else:
                    module.imports[origin[-1]] = origin
        return module

    def is_public(self, site: Site) -> bool:
        """Judge a member by its own modifiers: a public class may inherit it."""
        return not site.is_local and self.reader.is_exposed(site)

    def merge(self, first: Item, later: Item, site: Site) -> None:
        self.add_overload(first, later)

    def bases(self, site: Site) -> list[str]:
        return self.reader.bases(site)

    def header(self, site: Site) -> Span:
        """Leave out the annotations that come first."""
        modifiers = self.reader.modifiers(site)
        plain = (each for each in modifiers if not each.is_named)
        first = next(plain, site.node.child(1 if modifiers else 0)) or site.node
        return Span(first.start_byte, super().header(site).end)

    def defaults(self, site: Site) -> dict[str, Node]:
        """Only an annotation's element has one, and that is its own."""
        value = site.part("value")
        return {self.reader.name(site): value} if value else {}

    def variables(self, body: Node, owner: Site | None) -> Iterator[Item]:
        for constant in children(body, "enum_constant"):
            yield self.variable(constant, field(constant, "name") or constant, "constant", True)
        for block in [body, *children(body, "enum_body_declarations")]:
            for node in children(block, "field_declaration", "constant_declaration"):
                words = {w.type for each in children(node, "modifiers") for w in each.children}
                public = node.type == "constant_declaration" or bool(
                    words & {"public", "protected"}
                )
                for declarator in node.children_by_field_name("declarator"):
                    name, value = declarator.named_children[0], field(declarator, "value")
                    yield self.variable(node, name, "field", public, field(node, "type"), value)
