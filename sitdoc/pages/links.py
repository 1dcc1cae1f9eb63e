"""Gives each name a heading and an address, and finds the address that a doc's reference means."""

import builtins
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import count
from typing import NamedTuple

from sitdoc.pages.api import Item, Key, Module, Named, key_of, module_of
from sitdoc.pages.markup import text as md
from sitdoc.pages.site import Page, Site

# The headings that the templates write themselves.
_FIXED_HEADINGS = ("constants", "modules", "re-exports")
_SEPARATORS = {"rust": "::", "php": "::", "ruby": "::"}
_REFERENCE = re.compile(r"[*&]?(?:module:)?([\w$.:#\\/~-]{1,200}[?!=]?)(\(.*\)|<.*>)?")
_LAST_STEP = re.compile(r"[.:\\]")
_SELF = ("self", "Self", "this", "$this", "static", "cls")


class Place(NamedTuple):
    page: Page
    # Empty for the top of the page.
    anchor: str = ""


class Links:
    def __init__(self, site: Site, files: Mapping[Page, str], frozen: Collection[Page]) -> None:
        self._site, self._files, self._frozen = site, files, frozen
        self.headings: dict[tuple[Page, Key, Item], str] = {}
        self._places: dict[Named, Place] = {}
        self._by_path: dict[tuple[str, Key], Named] = {}
        self._by_ending: dict[tuple[str, Key], list[Item]] = defaultdict(list)
        self._paths: dict[Item, Key] = {}
        self._last_steps = {
            alias for page in site.pages for m in page.modules for alias in m.imports
        }
        for page in site.pages:
            self._add(page)

    def address(self, named: Named | None, origin: Page | None) -> str:
        if not named or not (place := self._places.get(named)):
            return ""
        anchor = f"#{place.anchor}" if place.anchor and place.page not in self._frozen else ""
        return anchor if place.page is origin else self._files[place.page] + anchor

    def is_known(self, name: str) -> bool:
        """Tell at little cost whether a name could lead anywhere. Most types are built in."""
        return _LAST_STEP.split(name)[-1] in self._last_steps

    def find(self, reference: str, near: Named, is_meant: bool) -> Named | None:
        """Return what a name means in the doc of `near`.

        Code that was not meant as a reference is linked only where its meaning is plain.
        """
        if not (found := _REFERENCE.fullmatch(reference)):
            return None
        name, arguments = found.groups()
        key = tuple(step for step in key_of(name.replace("~", ".")) if step != "prototype")
        is_word = name.isalpha() and not name.isupper() and not arguments
        if not key or (not is_meant and is_word and name.islower()):
            return None
        named = self._look_up(key, near, may_guess=is_meant or not key[0].islower())
        if is_meant or not named:
            return named
        # `format()` is no module, and `None` need not be this enum's variant.
        if isinstance(named, Module):
            return None if arguments else named
        return None if is_word and named.owner and named.is_variable else named

    def _look_up(self, key: Key, near: Named, may_guess: bool) -> Named | None:
        module = module_of(near)
        names = self._site.names(module)
        holders = [i for i in near.lineage() if i.is_type] if isinstance(near, Item) else []
        for holder in holders:
            if named := names.in_type(holder, key[key[0] in _SELF :]):
                return named
        named = names.in_module(module, key) or names.absolute(key, module)
        is_from_outside = key[0] in module.imports and not names.in_module(module, key[:1])
        return (
            named if named or is_from_outside else self._elsewhere(key, module, holders, may_guess)
        )

    def _elsewhere(
        self, key: Key, module: Module, holders: list[Item], may_guess: bool
    ) -> Named | None:
        """Look in the namespaces around a definition, and then for the only one of that name."""
        family = module.family
        scope = self._paths.get(holders[0], ()) if holders else module.key
        for length in range(len(scope), -1, -1):
            if named := self._by_path.get((family, scope[:length] + key)):
                return named
        if not may_guess or (family == "python" and hasattr(builtins, key[0])):
            return None
        if len(candidates := self._by_ending.get((family, key), [])) == 1:
            return candidates[0]
        holder = self._by_ending.get((family, key[:-1]), [])
        return self._site.names(module).in_type(holder[0], key[-1:]) if len(holder) == 1 else None

    def _add(self, page: Page) -> None:
        first = page.modules[0]
        self._places |= dict.fromkeys(page.modules, Place(page))
        taken = {*_FIXED_HEADINGS, *_slugs(page.title)}
        for path, item in self._site.walk(page):
            if item.is_variable and not item.owner:
                place = Place(page, _FIXED_HEADINGS[0])
            elif not self._site.has_entry(item):
                # It stands in a table or a list under its type's heading.
                place = self._places.get(item.owner or item, Place(page))
            else:
                heading, anchor = _heading(path, item, taken)
                self.headings[page, path, item] = heading
                place = Place(page, anchor)
            if item not in self._places and (self._site.has_entry(item) or not item.is_type):
                self._places[item] = place
                # A name such as Ruby's `/` is nothing but a separator.
                self._index(item, first.key + (key_of(".".join(path)) or path))

    def _index(self, item: Item, path: Key) -> None:
        family = item.module.family
        self._paths[item] = path
        self._last_steps |= {item.name, path[-1]}
        self._by_path.setdefault((family, path), item)
        # A member is not known by its bare name outside its type.
        for length in range(1 if item.is_type or not item.owner else 2, len(path) + 1):
            self._by_ending[family, path[-length:]].append(item)


def spelled(path: Key, item: Item) -> str:
    """Join a member's name to those of its types, as its language's docs do."""
    language = item.module.language
    separator = last = _SEPARATORS.get(language, ".")
    if language == "ruby" and not item.is_type:
        last = "." if item.kind == "class method" else "#"
    return last.join(filter(None, (separator.join(path[:-1]), path[-1])))


def _heading(path: Key, item: Item, taken: set[str]) -> tuple[str, str]:
    """Return a heading whose slug is new, and that slug if every renderer makes the same one.

    Renderers number repeated slugs in different ways, so none may repeat.
    """
    name = spelled(path, item)
    for attempt in count():
        suffix = f" ({item.kind}{f' {attempt}' if attempt > 1 else ''})" if attempt else ""
        slugs = _slugs(name + suffix)
        if "" not in slugs and taken.isdisjoint(slugs):
            break
    taken |= slugs
    return md.code(name) + suffix, min(slugs) if len(slugs) == 1 else ""


def _slugs(heading: str) -> set[str]:
    """Return the slug that GitHub and Docusaurus make, and the one that MkDocs makes."""
    in_ascii = unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode()
    return {
        re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-"),
        re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", in_ascii).strip().lower()),
    }
