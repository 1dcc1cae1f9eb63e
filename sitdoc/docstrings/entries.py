"""What is read from an existing doc, whatever its convention."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from sitdoc.summarize.request import Field, Part


class Doubt(StrEnum):
    """Why a doc cannot be read with certainty."""

    MIXED = "it mixes conventions"
    LAYOUT = "its fields are not laid out as their convention asks"
    REPEATED = "it describes a parameter twice"
    PIECES = "it is joined from several literals or by escaped line breaks"
    INHERITED = "it takes part of its text from elsewhere"
    OTHER_SIGNATURE = "it describes a signature of its own"


class Place(NamedTuple):
    """A line of `Doc.lines` and a character in it, both counted from 0."""

    line: int
    column: int


@dataclass(frozen=True)
class Entry:
    # A part of a parameter keeps its path, such as `options.depth`.
    field: Field
    # On one line, without type, name or leading dash.
    text: str
    # Indices into `Doc.lines`, without trailing blank lines. `x, y : int` is two entries on them.
    lines: range
    type: str = ""
    name_at: Place | None = None
    # The lines of its section's title, where the convention has one.
    heading: range = range(0)
    # Listed apart from the main parameters, as under `Keyword Args`.
    is_keyword: bool = False

    @property
    def parameter(self) -> str:
        """The name of the parameter that it describes, or describes a part of."""
        return self.field.name.partition(".")[0].removesuffix("[]")

    def text_in(self, lines: Sequence[str]) -> list[str]:
        """Return `text` as the doc's lines lay it out; the first is what follows the label."""
        own = lines[self.lines.start : self.lines.stop]
        # The text is the end of its lines, so all before that many characters is the label.
        label = len("".join("".join(own).split())) - len("".join(self.text.split()))
        for index, line in enumerate(own):
            for column, character in enumerate(line):
                if not character.isspace() and (label := label - 1) < 0:
                    is_below_label = index and not line[:column].strip()
                    return [*(["", line] if is_below_label else [line[column:]]), *own[index + 1 :]]
        return [""]


@dataclass(frozen=True)
class ReadDoc:
    # "google", "numpy", "sphinx" or "tags"; empty for a doc without fields.
    convention: str
    # The text before the first section or tag.
    description: str
    entries: tuple[Entry, ...] = ()
    # Lines that belong to an entry but stand apart from it: `:type x:`, `@option`, `@psalm-param`.
    annexes: tuple[Entry, ...] = ()
    doubt: Doubt | None = None

    @property
    def certain(self) -> bool:
        return self.doubt is None

    @property
    def parameters(self) -> list[Entry]:
        """The entries and annexes about parameters, from the top down."""
        named = (each for each in self.entries + self.annexes if each.field.part is Part.PARAMETER)
        return sorted(named, key=lambda entry: entry.lines.start)

    def of(self, part: Part) -> list[Entry]:
        return [entry for entry in self.entries if entry.field.part is part]


@dataclass
class Scan:
    """What one convention's reader has found so far."""

    convention: str
    # The line of its first section or tag.
    start: int | None = None
    entries: list[Entry] = field(default_factory=list)
    annexes: list[Entry] = field(default_factory=list)
    doubt: Doubt | None = None

    def saw(self, line: int) -> None:
        self.start = line if self.start is None else self.start


def indent_of(line: str) -> int:
    expanded = line.expandtabs()
    return len(expanded) - len(expanded.lstrip())


def blocks(lines: Sequence[str], within: range, indent: int) -> Iterator[range]:
    """Yield each line that is indented by at most `indent`, with the deeper lines under it."""
    first = last = None
    for index in within:
        if not lines[index].strip():
            continue
        if first is None or last is None or indent_of(lines[index]) <= indent:
            if first is not None and last is not None:
                yield range(first, last + 1)
            first = index
        last = index
    if first is not None and last is not None:
        yield range(first, last + 1)


def prose(pieces: Iterable[str]) -> str:
    words = " ".join(pieces).split()
    return " ".join(words[1:] if words[:1] in (["-"], ["--"], [":"], ["\u2013"], ["—"]) else words)
