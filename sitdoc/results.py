"""What a run of `annotate` reports."""

from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from sitdoc.errors import FileError
from sitdoc.syntax.source import Edit, Source


class Status(StrEnum):
    WRITTEN = auto()
    WITHHELD = auto()
    SKIPPED = auto()


@dataclass(frozen=True)
class Outcome:
    name: str
    line: int
    status: Status
    reason: str = ""
    # The summary, also when it was withheld.
    draft: str = ""
    confidence: float | None = None
    # What a repair deleted from an existing doc.
    dropped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Change:
    """Edits that are proved to touch nothing but docs."""

    source: Source
    edits: list[Edit]
    new: bytes


@dataclass(frozen=True)
class FileResult:
    path: Path
    outcomes: tuple[Outcome, ...] = ()
    change: Change | None = None
    error: FileError | None = None
    unparsed_lines: tuple[int, ...] = ()
