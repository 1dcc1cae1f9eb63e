"""What a name stands for, followed through imports and bases without running anything."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from sitdoc.pages.api import Item, Key, Module, Named, key_of

T = TypeVar("T")
_Asked = set[tuple[Module, str]]
# Real chains of imports and bases are short; this ends those that are not.
_MAX_STEPS = 50


class Names:
    """The names of one family of languages."""

    def __init__(self, modules: list[Module]) -> None:
        self._modules: dict[Key, list[Module]] = defaultdict(list)
        self._items: dict[tuple[Key, str], list[Item]] = defaultdict(list)
        self._ancestors: dict[Item, list[Item]] = {}
        self._depth = 0
        for module in modules:
            self._modules[module.key].append(module)
            for item in module.items:
                self._items[module.key, item.name].append(item)

    def in_module(self, module: Module, key: Key, asked: _Asked | None = None) -> Named | None:
        asked = set() if asked is None else asked
        return self._follow(self._step(module, key[0], asked), key[1:], asked) if key else module

    def absolute(self, key: Key, near: Module, asked: _Asked | None = None) -> Named | None:
        for length in range(len(key) - 1, -1, -1):
            if module := self._module(key[:length], near):
                return self.in_module(module, key[length:], asked) or self._module(key, near)
        return self._module(key, near)

    def in_type(self, holder: Item, key: Key) -> Named | None:
        return self._follow(holder, key, set())

    def type_named(self, name: str, user: Item) -> Item | None:
        """Return the type that a definition's header mentions, such as its base."""
        key = key_of(bare_type(name))
        for scope in list(user.lineage())[1:]:
            found = next((m for m in scope.members if (m.name,) == key and m.is_type), None)
            if found and found is not user:
                return found
        named = self.in_module(user.module, key) or self.absolute(key, user.module)
        return named if isinstance(named, Item) and named is not user else None

    def ancestors(self, item: Item) -> list[Item]:
        """Return the types in the project that one inherits from, the nearest first."""
        if item not in self._ancestors:
            self._ancestors[item] = found = []
            line = [item]
            for heir in line:
                bases = filter(None, (self.type_named(base, heir) for base in heir.bases))
                line += [base for base in bases if base not in line and len(line) < _MAX_STEPS]
            found += line[1:]
        return self._ancestors[item]

    def exports(self, module: Module) -> Iterator[tuple[str, Named]]:
        """Yield what a module hands on from others, under the names that it gives them."""
        givers = dict.fromkeys(module.exports, module)
        for source in self._wildcard_sources(module):
            own = (i.name for i in source.items if i.public and i.name != source.default_only)
            for name in (*own, *source.exports):
                # It is asked of its source, since a submodule here may have the same name.
                is_shadowed = name in module.by_name or name in module.imports
                givers.setdefault(name, module if is_shadowed else source)
        for name, giver in givers.items():
            if named := self.in_module(giver, (name,)):
                yield name, named

    def _wildcard_sources(self, module: Module) -> list[Module]:
        sources = [module]
        for source in sources:
            found = (self._module_at(key, source) for key in source.exported_wildcards)
            sources += [each for each in found if each and each not in sources]
        return sources[1:]

    def _step(self, module: Module, name: str, asked: _Asked) -> Named | None:
        if (module, name) in asked:
            return None
        asked.add((module, name))
        if item := module.by_name.get(name):
            return item
        if name in module.imports:
            return self._deeper(module.imports[name], module, asked)
        if items := self._items.get((module.key, name)):
            return _nearest(items, (item.module for item in items), module)
        if submodule := self._module((*module.key, name), module):
            return submodule
        found = (self._deeper((*key, name), module, asked) for key in module.wildcards)
        return next(filter(None, found), None)

    def _deeper(self, key: Key, near: Module, asked: _Asked) -> Named | None:
        if self._depth >= _MAX_STEPS:
            return None
        self._depth += 1
        found = self.absolute(key, near, asked)
        self._depth -= 1
        return found

    def _follow(self, named: Named | None, key: Key, asked: _Asked) -> Named | None:
        for name in key:
            if isinstance(named, Module):
                named = self._step(named, name, asked)
            elif named:
                types = (named, *self.ancestors(named))
                named = next((m for each in types for m in each.members if m.name == name), None)
        return named

    def _module_at(self, key: Key, near: Module) -> Module | None:
        named = self._module(key, near) or self.absolute(key, near)
        return named if isinstance(named, Module) else None

    def _module(self, key: Key, near: Module) -> Module | None:
        modules = self._modules.get(key)
        return _nearest(modules, modules, near) if modules else None


def bare_type(text: str) -> str:
    """Return `Stack` for `*Stack[T]` and for `Stack<T>`."""
    return text.lstrip("*&").partition("[")[0].partition("<")[0].partition("(")[0].strip()


def _nearest(choices: list[T], homes: Iterable[Module], near: Module) -> T:
    """Of several projects in one repository, prefer the one that asks."""
    pairs = zip(choices, homes, strict=True)
    return next((choice for choice, home in pairs if home.project == near.project), choices[0])
