"""What the model is asked, and what it answers."""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from pathlib import PurePath
from typing import NamedTuple, Protocol

from sitdoc.syntax.definition import Definition, Kind
from sitdoc.syntax.excerpt import Excerpt, excerpt
from sitdoc.syntax.extract import ParsedFile

# How many requests to hand the model at once: batches fill up, and few trees are held.
GROUP_SIZE = 128
# A longer list is one that the model cannot see whole, so the doc gets a summary alone.
MAX_FIELDS = 40
_MAX_CONTEXT_LINE = 120
_TINY = 1e-6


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
    # The confidence head's estimate that it is true.
    confidence: float
    # Sentences that stop earlier, for when this one is too long.
    shorter: tuple["Draft", ...] = ()
    # The probability of its least likely token.
    least_likely: float = 1

    @property
    def signs(self) -> tuple[float, float, float]:
        """The head's log-odds, the least likely token's logarithm, and a constant."""
        odds = (self.confidence + _TINY) / (1 - self.confidence + _TINY)
        return math.log(odds), math.log(self.least_likely + _TINY), 1


@dataclass(frozen=True)
class Trust:
    """How far to believe a model's drafts."""

    # The confidence under which a draft is withheld. 0 turns the fact checks off too.
    threshold: float
    # For each part, the weights of a draft's `signs` in the log-odds that it is true.
    calibration: Mapping[str, Sequence[float]] = field(default_factory=dict)

    def at(self, threshold: float | None) -> "Trust":
        return self if threshold is None else replace(self, threshold=threshold)

    def confidence(self, part: Part, draft: Draft) -> float:
        """Return the chance that a draft is true or, if uncalibrated, its own confidence."""
        if part not in self.calibration:
            return draft.confidence
        log_odds = sum(map(operator.mul, self.calibration[part], draft.signs))
        return (1 + math.tanh(log_odds / 2)) / 2


class Model(Protocol):
    @property
    def identity(self) -> str:
        """Text that changes whenever the same request could get another answer."""

    @property
    def voices(self) -> tuple[Part, ...]:
        """The summaries that it can write, the preferred one first."""

    @property
    def trust(self) -> Trust: ...

    def prepare(self) -> None:
        """Fetch what it needs, so that a failure comes before any file is edited."""

    def draft(self, requests: Sequence[Request]) -> Iterator[tuple[int, list[Draft]]]:
        """Yield each request's index and a draft for each of its fields, as they are ready."""


class Relay:
    """The start of a model that stands in front of another, and changes only how it drafts."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def identity(self) -> str:
        return self._model.identity

    @property
    def voices(self) -> tuple[Part, ...]:
        return self._model.voices

    @property
    def trust(self) -> Trust:
        return self._model.trust

    def prepare(self) -> None:
        self._model.prepare()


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
    return tuple(fields) if len(fields) <= MAX_FIELDS else ()


def context_of(path: PurePath, owner: str) -> str:
    """Describe where code stands; `path` is relative to its project, so alike on every machine."""
    lines = ["/".join(path.parts[-2:]).encode(errors="replace").decode(), owner]
    return "".join(f"{line[:_MAX_CONTEXT_LINE]}\n" for line in lines if line)


def request_for(
    parsed: ParsedFile, definition: Definition, path: PurePath, fields: tuple[Field, ...]
) -> Request:
    return Request(context_of(path, definition.owner), excerpt(parsed, definition), fields)
