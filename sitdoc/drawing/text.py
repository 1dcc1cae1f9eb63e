"""The input and its three views as rows of text, each under a line number of the input."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from sitdoc.drawing.sight import Sight
from sitdoc.syntax.source import Edge, Span

_MAX_TOKEN = 24
_MAX_STATEMENT = 56


class Row(NamedTuple):
    # Below 1 for the context, which has no numbers.
    line: int
    # A row that is too long may be broken between its cells.
    cells: list[str]


def input_rows(sight: Sight) -> Iterator[Row]:
    for number, line in enumerate(sight.text.split("\n"), start=sight.line(0)):
        yield Row(number, [line])


def syntax_rows(sight: Sight) -> Iterator[Row]:
    """Yield, for each line, its tokens that have children: `+ → a b`."""

    def label(span: Span, line: int) -> str:
        elsewhere = sight.line(span.start)
        return _quote(sight, span, _MAX_TOKEN) + ("" if elsewhere == line else f"@{elsewhere}")

    families = [each for each in _neighbours(sight.views.syntax).items() if each[1]]
    for line, members in groupby(families, key=lambda family: sight.line(family[0].start)):
        cells = [
            f"{label(parent, line)} → {' '.join(label(child, line) for child in children)}"
            for parent, children in members
        ]
        yield Row(line, cells)


def flow_rows(sight: Sight) -> Iterator[Row]:
    """Yield each statement, and the lines of those that can run next."""
    return _rows(sight, _neighbours(sight.views.flow), _MAX_STATEMENT)


def data_rows(sight: Sight) -> Iterator[Row]:
    """Yield each place that gives a variable a value, and the lines of its other occurrences."""
    return _rows(sight, _neighbours(sight.views.data), _MAX_TOKEN)


def _rows(sight: Sight, neighbours: dict[Span, list[Span]], limit: int) -> Iterator[Row]:
    labels = {span: _quote(sight, span, limit) for span in neighbours}
    width = max(map(len, labels.values()), default=0)
    for span, others in neighbours.items():
        lines = ", ".join(map(str, dict.fromkeys(sight.line(other.start) for other in others)))
        cell = f"{labels[span]:{width}}  → {lines}" if others else labels[span]
        yield Row(sight.line(span.start), [cell])


def _neighbours(edges: tuple[Edge, ...]) -> dict[Span, list[Span]]:
    neighbours: dict[Span, list[Span]] = {}
    for start, end in sorted(set(edges)):
        neighbours.setdefault(start, []).extend([end] if end != start else [])
    return neighbours


def _quote(sight: Sight, span: Span, limit: int) -> str:
    text = " ".join(sight.text[span.start : span.end].split())
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
