"""How a file's sites become items, as far as the languages that tree-sitter reads agree."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable

from tree_sitter import Node

from sitdoc.languages import language_of
from sitdoc.pages.api import Argument, Item, Key, Module
from sitdoc.pages.outlines import quoting
from sitdoc.pages.outlines.roots import root_of
from sitdoc.syntax.definition import Kind, Skip
from sitdoc.syntax.reader import Reader
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Source, Span
from sitdoc.syntax.tree import code_children, errors, extent

_TYPE_WORD = re.compile(r"class|interface|enum|record|struct|union|trait|module|annotation")


class BaseOutliner(ABC):
    reader: Reader

    def __init__(self, source: Source, nested: bool) -> None:
        language = language_of(source.path)
        self.reader = reader = language.reader(language, source)
        self.nested = nested
        self.path = reader.source.path
        self.project = root_of(self.path.parent)
        self.text = reader.text
        self.top_sites = [site for site in reader.sites if not site.parent]
        self.module = self.describe_module()
        self.module.unparsed_line = next(map(self.line, errors(reader.root)), None)

    @abstractmethod
    def describe_module(self) -> Module:
        """Return the file's module, still without items."""

    @abstractmethod
    def variables(self, body: Node, owner: Site | None) -> Iterable[Item]:
        """Yield the constants and fields that a file or a type's body declares."""

    def bases(self, site: Site) -> list[str]:
        return []

    def is_public(self, site: Site) -> bool:
        return self.reader.is_public(site)

    def is_hidden(self, site: Site) -> bool:
        """Tell whether its author has taken it out of the docs by other means than a tag."""
        return self.reader.skip(site) in (Skip.HIDDEN, Skip.TEST)

    def read(self) -> list[Module]:
        self.module.items += self.variables(self.reader.root, None)
        self.module.items += self.items(self.top_sites)
        return [self.module]

    def new_module(self, key: Key, title: str, public: bool = True, doc: str = "") -> Module:
        return Module(self.reader.language.name, self.path, self.project, key, title, public, doc)

    def items(self, sites: list[Site]) -> list[Item]:
        """Return the items for sibling sites, with each function's overloads as one."""
        found: dict[tuple[str, bool], Item] = {}
        for site in sites:
            if site.role in (Role.FUNCTION, Role.TYPE):
                item = self.item(site)
                first = found.setdefault((item.name, item.kind == "class method"), item)
                if first is not item:
                    self.merge(first, item, site)
        return list(found.values())

    def merge(self, first: Item, later: Item, site: Site) -> None:
        """Fold a second definition of a name into the first: a setter, or another platform's."""
        first.doc = first.doc or later.doc
        known = {member.name for member in first.members}
        for member in later.members:
            if member.name not in known:
                first.adopt(member)

    def add_overload(self, first: Item, later: Item) -> None:
        """Keep those of a function's overloads that are public."""
        if not later.public or later.is_hidden:
            return
        if not first.public or first.is_hidden:
            vars(first).update(vars(later))
        else:
            first.add_overload(later)

    def item(self, site: Site) -> Item:
        reader, doc = self.reader, self.doc(site)
        item = Item(
            reader.name(site),
            self.kind(site),
            self.module,
            self.line(site.name or site.node),
            public=self.is_public(site),
            is_hidden=self.is_hidden(site) or quoting.hides(doc),
            doc=doc,
            signatures=[self.signature(site)],
            is_type=site.role is Role.TYPE,
            deprecation=self.deprecation(site),
            code=b"" if doc else reader.source.code[slice(*reader.outermost(site).byte_range)],
        )
        if site.role is Role.TYPE:
            item.bases = self.bases(site)
            body = reader.body(site)
            for member in [*(self.variables(body, site) if body else ()), *self.members(site)]:
                item.adopt(member)
        else:
            item.arguments, item.type = self.arguments(site), self.result_type(site)
            for member in self.members(site) if self.nested else ():
                item.adopt(member)
        return item

    def members(self, site: Site) -> list[Item]:
        return self.items(site.children)

    def kind(self, site: Site) -> str:
        if site.role is not Role.TYPE:
            return self.reader.kind(site)
        word = _TYPE_WORD.search(site.target.type)
        return word[0] if word else Kind.TYPE

    def doc(self, site: Site) -> str:
        doc = self.reader.doc(site)
        return doc.text if doc and doc.text.strip() else ""

    def doc_above(self, node: Node) -> str:
        return self.doc(Site(Role.SCOPE, node, node, None))

    def header(self, site: Site) -> Span:
        body = self.reader.body(site)
        return Span(site.node.start_byte, body.start_byte if body else site.node.end_byte)

    def signature(self, site: Site) -> str:
        span, source = self.header(site), self.reader.source
        secrets = [
            (Span.of(value), quoting.MASK)
            for name, value in self.defaults(site).items()
            if quoting.is_credential(name, self.text(value))
        ]
        text = quoting.spliced(source, span, self._comments(span) + secrets)
        return quoting.shown_header(quoting.without_credentials(text), source.indent(span.start))

    def arguments(self, site: Site) -> list[Argument]:
        defaults = self.defaults(site)
        return [
            Argument(p.name, p.label, p.type, self.shown(p.name, defaults.get(p.name)))
            for p in self.reader.parameters(site)
        ]

    def result_type(self, site: Site) -> str:
        return self.reader.signature(site).return_type

    def deprecation(self, site: Site) -> str | None:
        before_name = Span(self.reader.anchor(site).start_byte, (site.name or site.node).start_byte)
        return quoting.deprecation_in(self.reader.source.text(before_name))

    def variable(
        self,
        declaration: Node,
        name: Node,
        kind: str,
        public: bool,
        type: Node | None = None,
        value: Node | None = None,
    ) -> Item:
        # Its doc stands where that of a type would.
        site = Site(Role.TYPE, declaration, declaration, name)
        doc = self.doc(site)
        return Item(
            self.text(name),
            kind,
            self.module,
            self.line(name),
            public=public,
            is_hidden=quoting.hides(doc),
            doc=doc,
            type=self.reader.one_line(type).removeprefix(":").strip(),
            value=self.shown(self.text(name), value),
            deprecation=self.deprecation(site),
        )

    def shown(self, name: str, value: Node | None) -> str:
        """Return a value as it may stand in a table."""
        if not value:
            return ""
        head = Span(value.start_byte, min(value.end_byte, value.start_byte + quoting.VALUE_BYTES))
        return quoting.shown_value(
            name, quoting.spliced(self.reader.source, head, self._comments(head))
        )

    def line(self, node: Node) -> int:
        return self.reader.source.line_number(node.start_byte)

    def _comments(self, span: Span) -> list[tuple[Span, str]]:
        return [(extent(comment), "") for comment in self.reader.comments_in(span)]

    def defaults(self, site: Site) -> dict[str, Node]:
        return {
            self.text(field(node, "name", "pattern", "left")).lstrip("&$"): value
            for node in code_children(site.part("parameters"))
            if (value := field(node, "value", "default_value", "right"))
        }


def field(node: Node | None, *names: str) -> Node | None:
    """Return the first of these fields that a node has."""
    return next(filter(None, map(node.child_by_field_name, names)), None) if node else None


def children(node: Node | None, *types: str) -> list[Node]:
    return [child for child in node.named_children if child.type in types] if node else []
