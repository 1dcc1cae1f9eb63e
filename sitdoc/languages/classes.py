"""What Java and PHP share: classes with declared bases, and annotations inside the definition."""

import re
from abc import abstractmethod
from collections import defaultdict
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from sitdoc.syntax.comments import BlockCommentReader
from sitdoc.syntax.definition import Kind, Skip
from sitdoc.syntax.limits import MAX_ANCESTORS
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Span

_TEST_METHOD = re.compile(r"test|(setUp|tearDown)(BeforeClass|AfterClass)?$")


class ClassReader(BlockCommentReader):
    # Matched against an annotation's name as it is written.
    annotation_skips: ClassVar[dict[Skip, str]]

    @abstractmethod
    def modifiers(self, site: Site) -> list[Node]:
        """Return a definition's annotations and keywords such as `public`, in source order."""

    @abstractmethod
    def annotations(self, site: Site) -> list[str]:
        """Return the names of a definition's annotations."""

    @abstractmethod
    def bases(self, site: Site) -> list[str]:
        """Return the names of the types that a type extends or implements."""

    @abstractmethod
    def is_constructor(self, site: Site) -> bool: ...

    @abstractmethod
    def overrides(self, method: Site, owner: Site) -> bool: ...

    def kind(self, site: Site) -> Kind:
        if site.role is Role.FUNCTION and (site.is_member or _is_in_anonymous_class(site)):
            return Kind.CONSTRUCTOR if self.is_constructor(site) else Kind.METHOD
        return super().kind(site)

    def owner(self, site: Site) -> str:
        outer = site.parent
        if not (outer and site.is_member and (body := self.body(outer))):
            return ""
        modifiers = self.modifiers(outer)
        start = modifiers[-1].end_byte if modifiers else outer.node.start_byte
        return self.bare_words(Span(start, body.start_byte))

    def comments_before_name(self, site: Site) -> list[Node]:
        # Both compilers also take a doc from the end of the line above.
        start, end = site.node.start_byte, (site.name or site.node).start_byte
        return self.comments_since_code(start) + self.comments_in(Span(start, end))

    def skip(self, site: Site) -> Skip | None:
        if skip := self.annotation_skip(site):
            return skip
        # A schema's fields are described by their getters' docs.
        for skip in map(self.annotation_skip, site.ancestors()):
            if skip in (Skip.GENERATED, Skip.SCHEMA):
                return skip
        if any(map(_is_in_anonymous_class, (site, *site.ancestors()))):
            return Skip.HIDDEN
        if site.role is Role.TYPE:
            holds_tests = Skip.TEST in map(self.annotation_skip, site.children)
            return Skip.TEST if holds_tests or self.is_test_case(site) else None
        if not site.parent or self.kind(site) is not Kind.METHOD:
            return None
        if _TEST_METHOD.match(self.name(site)) and self.is_test_case(site.parent):
            return Skip.TEST
        return Skip.OVERRIDE if self.overrides(site, site.parent) else None

    def annotation_skip(self, site: Site) -> Skip | None:
        for name in self.annotations(site):
            for skip, pattern in self.annotation_skips.items():
                if re.fullmatch(rf"(?:.*[.\\])?(?:{pattern})", name):
                    return skip
        return None

    def is_test_case(self, site: Site) -> bool:
        return any(name.endswith("TestCase") for name in self.ancestry(site))

    def has_modifier(self, site: Site, *keywords: str) -> bool:
        return any(self.text(modifier).lower() in keywords for modifier in self.modifiers(site))

    def ancestry(self, site: Site) -> list[str]:
        """Return the names of a type's bases, and of their bases as far as the file shows them."""
        if site in self._ancestries:
            return self._ancestries[site]
        names = self._ancestries[site] = list(dict.fromkeys(self.bases(site)))
        for name in names:
            if (base := self._types.get(name)) and len(names) < MAX_ANCESTORS:
                names += [each for each in self.bases(base) if each not in names]
        return names

    def inherited(self, method: Site, owner: Site) -> list[Site]:
        """Return the methods of the same name that this file's bases hand down to `owner`."""
        bases = (self._types.get(name) for name in self.ancestry(owner))
        return [
            namesake
            for base in bases
            if base and base is not owner
            for namesake in self._methods.get((base, self.name(method)), ())
            if not self.has_modifier(namesake, "private")
        ]

    @cached_property
    def _ancestries(self) -> dict[Site, list[str]]:
        return {}

    @cached_property
    def _types(self) -> dict[str, Site]:
        return {self.name(site): site for site in self.sites if site.role is Role.TYPE}

    @cached_property
    def _methods(self) -> dict[tuple[Site | None, str], list[Site]]:
        methods = defaultdict(list)
        for site in self.sites:
            if site.role is Role.FUNCTION:
                methods[site.parent, self.name(site)].append(site)
        return methods


def _is_in_anonymous_class(site: Site) -> bool:
    return site.parent is not None and site.parent.node.type in ("class_body", "declaration_list")
