"""Ruby: a page for each file, named by its path under `lib`. All files share their constants."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sitdoc.pages.api import Item, Module
from sitdoc.pages.outlines.base import BaseOutliner, children, field
from sitdoc.pages.outlines.quoting import without_credentials
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Span
from sitdoc.syntax.tree import code_children

_ATTRIBUTE = re.compile(r"(?:[cm]?attr(?:_reader|_writer|_accessor)?|class_attribute)$")
_MIXINS = ("include", "extend", "prepend")


class Outliner(BaseOutliner):
    def describe_module(self) -> Module:
        steps = self.path.relative_to(self.project).parts
        steps = steps[steps.index("lib") + 1 :] if "lib" in steps[:-1] else steps
        return self.new_module((), "/".join(steps))

    def items(self, sites: list[Site]) -> list[Item]:
        """Take the methods of `class << self` for the class's own."""
        opened = [site.children if _is_singleton(site) else [site] for site in sites]
        items = super().items([site for group in opened for site in group])
        return items + [self._made_class(s) for s in sites if s.role is Role.SCOPE and s.name]

    def item(self, site: Site) -> Item:
        item = super().item(site)
        if site.role is Role.TYPE:
            item.name = self.text(site.part("name")).removeprefix("::")
        return item

    def kind(self, site: Site) -> str:
        is_own = site.node.type == "singleton_method" or _is_singleton(site.parent)
        return "class method" if is_own and site.role is Role.FUNCTION else super().kind(site)

    def header(self, site: Site) -> Span:
        return Span(site.node.start_byte, self.reader.header_end(site))

    def bases(self, site: Site) -> list[str]:
        mixins = [c for c in children(site.part("body"), "call") if self._callee(c) in _MIXINS]
        lists = [site.part("superclass"), *(field(call, "arguments") for call in mixins)]
        return [
            self.text(n) for each in lists for n in children(each, "constant", "scope_resolution")
        ]

    def variables(self, body: Node, owner: Site | None) -> Iterator[Item]:
        made = {site.node.id for site in (owner.children if owner else self.top_sites)}
        hidden = {
            self.text(symbol)[1:]
            for call in children(body, "call")
            if self._callee(call) in ("private_constant", "private")
            for symbol in children(field(call, "arguments"), "simple_symbol")
        }
        section = "public"
        for node in code_children(body):
            name = field(node, "left")
            if node.type == "identifier" and self.text(node) in ("public", "private", "protected"):
                section = self.text(node)
            elif name and name.type == "constant" and node.id not in made:
                public = self._is_shown(node) and self.text(name) not in hidden
                yield self.variable(node, name, "constant", public, None, field(node, "right"))
            elif node.type == "singleton_class" and (inner := field(node, "body")):
                yield from self.variables(inner, owner)
            elif _ATTRIBUTE.match(self._callee(node)):
                for symbol in children(field(node, "arguments"), "simple_symbol"):
                    item = self.variable(node, symbol, "attribute", self._is_shown(node))
                    item.name = item.name[1:]
                    item.public &= section == "public" and item.name not in hidden
                    yield item

    def _made_class(self, site: Site) -> Item:
        """Return what `Point = Struct.new(:x) do ... end` defines."""
        item = Item(self.reader.name(site), "class", self.module, self.line(site.node))
        item.doc, item.is_type = self.doc(site), True
        header = self.reader.source.text(Span(site.node.start_byte, site.target.start_byte))
        item.signatures = [without_credentials(header.strip())]
        for member in self.items(site.children):
            item.adopt(member)
        return item

    def _is_shown(self, node: Node) -> bool:
        line = Span(node.start_byte, self.reader.source.next_line(node.end_byte))
        return not any(":nodoc:" in self.text(each) for each in self.reader.comments_in(line))

    def _callee(self, node: Node) -> str:
        return self.text(field(node, "method")) if node.type == "call" else ""


def _is_singleton(site: Site | None) -> bool:
    return site is not None and site.node.type == "singleton_class"
