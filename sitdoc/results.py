"""What a run of `annotate` reports."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path

from sitdoc.errors import FileError
from sitdoc.syntax.definition import Definition
from sitdoc.syntax.source import Edit, Source


class Status(StrEnum):
    WRITTEN = auto()
    WITHHELD = auto()
    SKIPPED = auto()
    # Not reached, because the run was stopped.
    LEFT = auto()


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

    @classmethod
    def of(cls, definition: Definition, status: Status, reason: str = "") -> "Outcome":
        return cls(definition.qualified_name, definition.line, status, reason)


@dataclass(frozen=True)
class Proposal:
    """What is to become of one definition's doc."""

    definition: Definition
    # A repair that is done only in part has two: what is withheld, then what is written.
    outcomes: list[Outcome]
    edits: list[Edit] = field(default_factory=list)
    # The edits that would write what is withheld as well.
    doubtful: list[Edit] = field(default_factory=list)

    @property
    def is_written(self) -> bool:
        return any(outcome.status is Status.WRITTEN for outcome in self.outcomes)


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
