"""A picture of the code beside its three matrices. A ribbon leads from each line to its rows."""

import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from numpy.typing import NDArray

from sitdoc.drawing.sight import Sight

# In pixels, for a monospaced font of 14.
_COLUMN, _LINE = 8.4, 24
_MARGIN, _GUTTER, _RIBBON, _GAP, _TOP = 24, 28, 44, 18, 112
_MIN_SIDE, _MIN_CELL, _MIN_GRID_CELL = 240, 1.5, 4
_MAX_COLUMNS = 88

_CAPTIONS = {
    "syntax": "parent and child in the tree",
    "flow": "a statement, and what runs next",
    "data": "a variable's definitions and uses",
}
# For each class, its colour in a light theme and in a dark one.
_COLOURS = {
    "card": ("#ffffff", "#0d1117"),
    "edge": ("#d1d9e0", "#3d444d"),
    "ink": ("#1f2328", "#e6edf3"),
    "quiet": ("#59636e", "#9198a1"),
    "band": ("#818b9824", "#818b982b"),
    "token": ("#818b9833", "#818b9840"),
    "always": ("#afb8c1", "#59636e"),
    "syntax": ("#0969da", "#58a6ff"),
    "flow": ("#1a7f37", "#3fb950"),
    "data": ("#bc4c00", "#f0883e"),
}
_FONTS = """
text { font: 13px system-ui, -apple-system, "Segoe UI", "DejaVu Sans", sans-serif }
.code { font: 14px ui-monospace, Menlo, "DejaVu Sans Mono", Consolas, monospace; white-space: pre }
.title { font-size: 17px; font-weight: 600 }
.number { font-size: 11px }
"""


@dataclass
class _Row:
    """One line of the picture: part or all of a line of the input."""

    number: str
    first_token: int
    # Each token's column and text.
    pieces: list[tuple[int, str]] = field(default_factory=list)
    columns: int = 0


def picture(sight: Sight, title: str) -> bytes:
    rows, size = _rows(sight), len(sight.tokens)
    side = max(_MIN_SIDE, _LINE * len(rows), _MIN_CELL * size)
    code_end = _MARGIN + _GUTTER + _COLUMN * max(30, *(row.columns + 1 for row in rows))
    lefts = [code_end + _RIBBON + index * (side + _GAP) for index in range(len(_CAPTIONS))]
    width, height = round(lefts[-1] + side + _MARGIN), round(_TOP + side + 58)

    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    svg.attrib |= {"width": str(width), "height": str(height), "role": "img"}
    svg.set("xml:space", "preserve")
    SubElement(svg, "title").text = f"{_visible(title)}: its code and its three views"
    SubElement(
        svg, "style"
    ).text = f"{_FONTS}{_theme(0)}\n@media (prefers-color-scheme: dark) {{ {_theme(1)} }}"
    # With a background of its own, it is legible on a page of either colour.
    _add(svg, "rect", "edge", width=width, height=height, rx=12)
    _add(svg, "rect", "card", x=1, y=1, width=width - 2, height=height - 2, rx=11)
    _add(svg, "text", "ink code title", title, x=_MARGIN, y=42)
    _heading(svg, _MARGIN, "ink", "input", f"{size} sub-tokens, in the order of the rows")

    # Where each row's tokens start in the matrices, and where the last row's end.
    stops = [side * token / size for token in (*(row.first_token for row in rows), size)]
    top = _TOP + (side - _LINE * len(rows)) / 2
    for index, (row, (start, end)) in enumerate(zip(rows, pairwise(stops), strict=True)):
        y = top + _LINE * index
        if index % 2 == 0:
            _ribbon(svg, y, code_end, _TOP + start, _TOP + end)
            for left in lefts:
                _add(svg, "rect", "band", x=left, y=_TOP + start, width=side, height=end - start)
        _code(svg, row, y)
        for left in lefts if row.number and end - start >= 12 else ():
            _number(svg, row.number, left + (start + end) / 2, _TOP + side + 15, "middle")

    for view, (left, (name, caption)) in enumerate(zip(lefts, _CAPTIONS.items(), strict=True)):
        _heading(svg, left, name, name, caption)
        _matrix(svg, sight.matrices[view], name, left, side)
    legend = "A token attends to those marked in its row. Grey marks are in every view: "
    _add(svg, "text", "quiet", legend + "itself and the root.", x=_MARGIN, y=height - 18)
    for element in svg:
        element.tail = "\n"
    return bytes(tostring(svg, encoding="utf-8")) + b"\n"


def _rows(sight: Sight) -> list[_Row]:
    rows: list[_Row] = []
    line, position = None, 0
    for index, (_, end) in enumerate(sight.tokens):
        # A token of line breaks and indentation belongs to the line that it leads into.
        text = _visible(sight.text[position:end].rpartition("\n")[2])
        if (now := sight.line(end)) != line:
            line = now
            rows.append(_Row(str(line) if line > 0 else "", index))
        elif text and rows[-1].columns + _columns(text) > _MAX_COLUMNS:
            rows.append(_Row("", index))
        rows[-1].pieces.append((rows[-1].columns, text))
        rows[-1].columns += _columns(text)
        position = end
    return rows


def _code(svg: Element, row: _Row, y: float) -> None:
    pieces = [(_MARGIN + _GUTTER + _COLUMN * column, text) for column, text in row.pieces if text]
    for x, text in pieces:
        if word := text.lstrip():
            start, width = x + _COLUMN * (len(text) - len(word)), _COLUMN * _columns(word)
            _add(svg, "rect", "token", x=start + 0.6, y=y + 3, width=width - 1.2, height=18, rx=3)
    if row.number:
        _number(svg, row.number, _MARGIN + _GUTTER - 10, y + 16, "end")
    line = _add(svg, "text", "code ink", y=y + 17)
    # Each token is placed by itself, so that it meets its box in any font.
    for x, text in pieces:
        _add(line, "tspan", "", text, x=x)


def _ribbon(svg: Element, y: float, left: float, top: float, bottom: float) -> None:
    middle, right, low = left + _RIBBON / 2, left + _RIBBON, y + _LINE
    outline = (
        f"M{_MARGIN} {y:g}H{left:g}C{middle:g} {y:g} {middle:g} {top:g} {right:g} {top:g}"
        f"V{bottom:g}C{middle:g} {bottom:g} {middle:g} {low:g} {left:g} {low:g}H{_MARGIN}z"
    )
    _add(svg, "path", "band", d=outline)


def _matrix(svg: Element, matrix: NDArray[np.bool_], name: str, left: float, side: float) -> None:
    always = np.eye(len(matrix), dtype=np.bool_)
    always[0] = always[:, 0] = True
    frame = f"M{left - 1:g} {_TOP - 1}h{side + 2:g}v{side + 2:g}h{-side - 2:g}z"
    _add(svg, "path", "edge", d=f"{frame}m1 1v{side:g}h{side:g}v{-side:g}z")
    place = f"translate({left:g} {_TOP}) scale({side / len(matrix):g})"
    _add(svg, "path", "always", d=_cells(matrix & always), transform=place)
    _add(svg, "path", name, d=_cells(matrix & ~always), transform=place)
    if side / len(matrix) >= _MIN_GRID_CELL:
        _add(svg, "path", "card", d=_grid(len(matrix)), transform=place)


def _grid(size: int) -> str:
    """Outline thin gaps between the cells, so that a block of them reads as cells."""
    return "".join(f"M{i}.94 0h.12V{size}h-.12zM0 {i}.94H{size}v.12H0z" for i in range(size - 1))


def _cells(matrix: NDArray[np.bool_]) -> str:
    """Outline the marked cells, with one rectangle for each run of them in a row."""
    changes = np.argwhere(np.diff(matrix, prepend=False, append=False)).reshape(-1, 4).tolist()
    return "".join(f"M{start} {row}H{end}v1H{start}z" for row, start, _, end in changes)


def _heading(svg: Element, x: float, colour: str, name: str, caption: str) -> None:
    _add(svg, "text", f"{colour} title", name, x=x, y=_TOP - 32)
    _add(svg, "text", "quiet", caption, x=x, y=_TOP - 12)


def _number(svg: Element, number: str, x: float, y: float, anchor: str) -> None:
    _add(svg, "text", "quiet number", number, x=x, y=y).set("text-anchor", anchor)


def _add(parent: Element, tag: str, classes: str, text: str = "", **values: str | float) -> Element:
    attributes = {key: v if isinstance(v, str) else f"{v:g}" for key, v in values.items()}
    element = SubElement(parent, tag, ({"class": classes} if classes else {}) | attributes)
    element.text = _visible(text)
    return element


def _theme(index: int) -> str:
    return " ".join(f".{name} {{ fill: {pair[index]} }}" for name, pair in _COLOURS.items())


def _visible(text: str) -> str:
    """Spell out what XML cannot hold, and what would hide or reorder the text around it."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
