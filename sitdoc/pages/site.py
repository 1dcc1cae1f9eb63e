"""Decides which pages there are, and on which of them each name is documented."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sitdoc.pages.api import Item, Key, Module, Named, key_of, module_of
from sitdoc.pages.names import Names

# Here a page is a package, which many files make up.
_PAGE_PER_PACKAGE = ("go", "java")


@dataclass(eq=False)
class Page:
    title: str
    modules: list[Module]
    # What is documented here, by the name under which users import it.
    items: list[tuple[str, Item]] = field(default_factory=list)
    # What it hands on from other pages.
    exports: list[tuple[str, Named]] = field(default_factory=list)
    submodules: list["Page"] = field(default_factory=list)

    @property
    def documented(self) -> Module:
        """The module whose doc speaks for the page."""
        in_order = sorted(self.modules, key=lambda module: module.path.stem != "doc")
        return next((module for module in in_order if module.doc), self.modules[0])

    @property
    def identity(self) -> tuple[str, str]:
        """What it is known by from one run to the next."""
        return self.title, self.documented.language


class Site:
    def __init__(self, modules: list[Module], everything: bool) -> None:
        self._everything = everything
        families: dict[str, list[Module]] = defaultdict(list)
        for module in modules:
            families[module.family].append(module)
        self._names = {family: Names(members) for family, members in families.items()}
        self._members: dict[Item, list[Item]] = {}
        self._walks: dict[Page, list[tuple[Key, Item]]] = {}
        self._join_types(modules)

        pages = self._public_pages(modules)
        self._homes: dict[Named, Page] = {m: page for page in pages for m in page.modules}
        for page in pages:
            for item in (item for module in page.modules for item in module.items):
                if self._is_shown(item):
                    self._place(item, item.name, page)
        # The shortest import path wins; a private module that is handed on joins the queue.
        queue = sorted(pages, key=lambda page: (len(page.modules[0].key), page.title))
        for page in queue:
            queue += self._take_exports(page)
        worthwhile = (p for p in queue if p.items or p.exports or p.documented.doc)
        self.pages = sorted(worthwhile, key=lambda page: order_of(page.title))
        by_title = {(page.documented.family, key_of(page.title)): page for page in self.pages}
        for (family, key), page in by_title.items():
            if parent := by_title.get((family, key[:-1])):
                parent.submodules.append(page)

    def names(self, module: Module) -> Names:
        return self._names[module.family]

    def members(self, item: Item) -> list[Item]:
        """Return the members to show: its own, and those from bases that have no entry."""
        if not item.members and not item.bases:
            return []
        if item not in self._members:
            hidden = [
                base
                for base in self.names(item.module).ancestors(item)
                if not any(each in self._homes for each in base.lineage())
            ]
            found: dict[tuple[str, bool], Item] = {}
            for holder in (item, *hidden):
                for member in holder.members:
                    if holder is item or not member.is_type:
                        found.setdefault((member.name, member.kind == "class method"), member)
            self._members[item] = list(filter(self._is_shown, found.values()))
        return self._members[item]

    def walk(self, page: Page) -> list[tuple[Key, Item]]:
        """Return all that a page shows, each with the names that lead to it."""
        if page not in self._walks:
            self._walks[page] = list(self._walk(page))
        return self._walks[page]

    def _walk(self, page: Page) -> Iterator[tuple[Key, Item]]:
        pending: list[tuple[Key, Item]] = [((name,), item) for name, item in reversed(page.items)]
        while pending:
            yield (entry := pending.pop())
            path, item = entry
            members = sorted(self.members(item), key=lambda member: member.is_type)
            pending += [((*path, member.name), member) for member in reversed(members)]

    def has_entry(self, item: Item) -> bool:
        """Tell whether it gets a heading, and is not just named under that of what holds it."""
        if item.kind == "module" and not item.doc:
            # Every file of a Ruby gem opens the same modules, for no more than their names.
            return not all(member.is_type for member in self.members(item))
        return not item.is_variable and not (item.is_special and not item.doc)

    def undocumented(self) -> list[Item]:
        """Return the entries for which no doc speaks: their own, a base's or their class's."""
        return [
            item
            for page in self.pages
            for _, item in self.walk(page)
            if item.code
            and not item.doc
            and self.has_entry(item)
            and not self.overridden(item)
            and not (item.kind == "constructor" and item.owner and item.owner.doc)
        ]

    def sources(self, page: Page) -> set[Path]:
        shown = {item.module.path for _, item in self.walk(page)}
        handed_on = (module_of(named) for _, named in page.exports)
        return shown | {module.path for module in (*page.modules, *handed_on)}

    def overridden(self, member: Item) -> Item | None:
        """Return the nearest member of a base that has its name and a doc of its own."""
        bases = self.names(member.module).ancestors(member.owner) if member.owner else []
        namesakes = (m for base in bases for m in base.members if m.name == member.name)
        return next((m for m in namesakes if m.doc and not m.inherits_doc), None)

    def _is_shown(self, item: Item) -> bool:
        # A module that is hidden still holds the classes in it.
        if item.kind == "module" and (item.is_hidden or not item.doc):
            return any(map(self._is_shown, item.members))
        return self._everything or (item.public and not item.is_hidden)

    def _join_types(self, modules: list[Module]) -> None:
        """Give each type the members and interfaces that are declared apart from it."""
        for module in modules:
            names = self.names(module)
            for key, member in module.extensions:
                if isinstance(holder := names.in_module(module, key), Item):
                    holder.is_type = holder.is_type or member.kind == "method"
                    holder.adopt(member)
                elif holder and member.kind == "macro":
                    holder.items.append(member)
            for key, interface in module.implementations:
                if isinstance(holder := names.in_module(module, key), Item):
                    holder.bases.append(interface)

    def _public_pages(self, modules: list[Module]) -> list[Page]:
        private = {(m.project, *m.key, name) for m in modules for name in m.private_submodules}
        pages: dict[object, Page] = {}
        for module in modules:
            prefixes = ((module.project, *module.key[: n + 1]) for n in range(len(module.key)))
            if self._everything or (module.public and private.isdisjoint(prefixes)):
                is_shared = module.language in _PAGE_PER_PACKAGE
                identity = (module.language, module.title) if is_shared else module
                pages.setdefault(identity, Page(module.title, [])).modules.append(module)
        return list(pages.values())

    def _place(self, item: Item, name: str, page: Page) -> None:
        self._homes[item] = page
        page.items.append((name, item))

    def _take_exports(self, page: Page) -> list[Page]:
        """Place what a page hands on; return the pages that this calls for."""
        new = []
        for module in page.modules:
            for name, named in self.names(module).exports(module):
                if isinstance(named, Item) and named not in self._homes:
                    if not named.is_hidden and not named.owner:
                        self._place(named, name, page)
                elif isinstance(named, Module) and named not in self._homes:
                    title = page.title + ("::" if named.language == "rust" else ".") + name
                    self._homes[named] = opened = Page(title, [named])
                    for item in named.items:
                        if item.public and item not in self._homes:
                            self._place(item, item.name, opened)
                    new.append(opened)
                elif self._homes[named] is not page and not _is_own_submodule(named, name, module):
                    page.exports.append((name, named))
        return new


def _is_own_submodule(named: Named, name: str, module: Module) -> bool:
    return isinstance(named, Module) and named.key == (*module.key, name)


def order_of(title: str) -> tuple[Key, str]:
    """Sort a package before its modules."""
    return key_of(title.lower()), title
