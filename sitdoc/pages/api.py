"""A project's API, in the same terms for every language."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

# A name in steps, whatever the language puts between them: `("click", "core", "Context")`.
Key = tuple[str, ...]

_SEPARATOR = re.compile(r"::|[.#\\/]")
_INHERIT = re.compile(r"\{?@inheritdoc\}?\.?", re.IGNORECASE)


def key_of(name: str) -> Key:
    return tuple(filter(None, _SEPARATOR.split(name)))


def family_of(language: str) -> str:
    """Give one name to the languages that can import one another."""
    return "javascript" if language == "typescript" else language


class Argument(NamedTuple):
    name: str
    # With its marker: `*args`, `$size`.
    label: str
    type: str = ""
    default: str = ""


@dataclass(eq=False)
class Item:
    """A function, type or variable."""

    name: str
    # The language's own word: `class`, `trait`, `static method`, `constant`.
    kind: str
    module: "Module"
    line: int
    # To those who can reach what holds it.
    public: bool = True
    # Taken out of the docs by its author, however it is exported.
    is_hidden: bool = False
    doc: str = ""
    # One for each overload. A variable has none.
    signatures: list[str] = field(default_factory=list)
    arguments: list[Argument] = field(default_factory=list)
    # Of a variable, or of a function's result.
    type: str = ""
    value: str = ""
    is_type: bool = False
    # Overloads that have docs of their own.
    variants: list["Item"] = field(default_factory=list)
    bases: list[str] = field(default_factory=list)
    members: list["Item"] = field(default_factory=list)
    owner: "Item | None" = None
    # What a decorator or attribute says, if one marks it as deprecated.
    deprecation: str | None = None
    # Means the same in every class, so without a doc it is only named.
    is_special: bool = False
    # Kept only where the model could be asked for a summary.
    code: bytes = b""

    @property
    def is_variable(self) -> bool:
        return not self.signatures and not self.is_special

    @property
    def inherits_doc(self) -> bool:
        return not self.doc or bool(_INHERIT.fullmatch(self.doc.strip()))

    @property
    def constructor(self) -> "Item | None":
        return next((member for member in self.members if member.kind == "constructor"), None)

    @property
    def digest(self) -> str:
        """A hash of its code that line endings and blank lines do not change."""
        lines = filter(None, (line.rstrip() for line in self.code.splitlines()))
        holder = self.owner.name.encode() if self.owner else b""
        return hashlib.sha256(b"\n".join([holder, *lines])).hexdigest()[:20]

    def adopt(self, member: "Item") -> None:
        for each in (member, *member.variants):
            each.owner = self
        self.members.append(member)

    def add_overload(self, later: "Item") -> None:
        """Put a signature with the one before it, unless it has a doc of its own."""
        last = self.variants[-1] if self.variants else self
        if later.doc and last.doc and later.doc != last.doc:
            self.variants.append(later)
        else:
            last.signatures += later.signatures
            if later.doc and not last.doc:
                last.doc, last.arguments, last.type = later.doc, later.arguments, later.type

    def lineage(self) -> Iterator["Item"]:
        """Yield it and what holds it, innermost first."""
        item: Item | None = self
        while item:
            yield item
            item = item.owner


@dataclass(eq=False)
class Module:
    """What one file puts into one namespace."""

    language: str
    path: Path
    project: Path
    # Where its names live. Files that have one key see each other's names.
    key: Key
    # What its page is called.
    title: str
    public: bool = True
    doc: str = ""
    items: list[Item] = field(default_factory=list)
    # What its other names stand for, and the modules whose every name it takes.
    imports: dict[str, Key] = field(default_factory=dict)
    wildcards: list[Key] = field(default_factory=list)
    # Those of the two above that it hands on to its users.
    exports: list[str] = field(default_factory=list)
    exported_wildcards: list[Key] = field(default_factory=list)
    # What JavaScript's `export default` declares, which a wildcard does not take.
    default_only: str = ""
    # Members that it gives to types defined elsewhere, each with the name of its type.
    extensions: list[tuple[Key, Item]] = field(default_factory=list)
    # The interfaces that it implements for such types.
    implementations: list[tuple[Key, str]] = field(default_factory=list)
    private_submodules: list[str] = field(default_factory=list)
    # The first line that the grammar cannot read.
    unparsed_line: int | None = None

    @property
    def family(self) -> str:
        return family_of(self.language)

    @cached_property
    def by_name(self) -> dict[str, Item]:
        return {item.name: item for item in reversed(self.items)}


Named = Item | Module


def module_of(named: Named) -> Module:
    return named.module if isinstance(named, Item) else named
