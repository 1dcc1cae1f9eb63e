"""What the model is asked, and what it answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import PurePath
from typing import NamedTuple, Protocol

from sitdoc.syntax.definition import Definition, Kind
from sitdoc.syntax.excerpt import Excerpt, excerpt
from sitdoc.syntax.extract import ParsedFile

# A longer list is one that the model cannot see whole, so the doc gets a summary alone.
_MAX_FIELDS = 40
_MAX_CONTEXT_LINE = 120


class Part(StrEnum):
    """The pieces of prose in a doc. The model writes a summary in one of two voices."""

    PLAIN = auto()
    DETAILED = auto()
    TYPE_PARAMETER = auto()
    PARAMETER = auto()
    RETURNS = auto()
    YIELDS = auto()
    RAISES = auto()


class Field(NamedTuple):
    part: Part
    name: str = ""

    @property
    def is_summary(self) -> bool:
        return self.part in (Part.PLAIN, Part.DETAILED)


@dataclass(frozen=True)
class Request:
    """One reading of the code, and the fields to write from it."""

    # The path and the enclosing type, a line each.
    context: str
    code: Excerpt
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Draft:
    text: str
    confidence: float
    # Sentences that stop earlier, for when this one is too long.
    shorter: tuple["Draft", ...] = ()


class Model(Protocol):
    @property
    def identity(self) -> str:
        """Text that changes whenever the same request could get another answer."""

    @property
    def voices(self) -> tuple[Part, ...]:
        """The summaries that it can write, the preferred one first."""

    @property
    def default_confidence(self) -> float:
        """The confidence under which its drafts are withheld, unless the user sets another."""

    def prepare(self) -> None:
        """Fetch what it needs, so that a failure comes before any file is edited."""

    def draft(self, requests: Sequence[Request]) -> Iterator[tuple[int, list[Draft]]]:
        """Yield each request's index and a draft for each of its fields, as they are ready."""


def fields_of(definition: Definition) -> tuple[Field, ...]:
    """Return the fields beside the summary that the syntax tree calls for."""
    signature = definition.signature
    fields = [Field(Part.TYPE_PARAMETER, name) for name in signature.type_parameters]
    fields += [Field(Part.PARAMETER, parameter.name) for parameter in signature.parameters]
    if signature.returns and definition.kind not in (Kind.CONSTRUCTOR, Kind.PROPERTY):
        fields.append(Field(Part.RETURNS))
    if signature.yields:
        fields.append(Field(Part.YIELDS))
    fields += [Field(Part.RAISES, name) for name in signature.raises]
    return tuple(fields) if len(fields) <= _MAX_FIELDS else ()


def context_of(path: PurePath, owner: str) -> str:
    """Describe where code stands; `path` is relative to its project, so alike on every machine."""
    lines = ["/".join(path.parts[-2:]).encode(errors="replace").decode(), owner]
    return "".join(f"{line[:_MAX_CONTEXT_LINE]}\n" for line in lines if line)


def request_for(
    parsed: ParsedFile, definition: Definition, path: PurePath, fields: tuple[Field, ...]
) -> Request:
    return Request(context_of(path, definition.owner), excerpt(parsed, definition), fields)
