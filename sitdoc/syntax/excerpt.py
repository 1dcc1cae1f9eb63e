"""The part of a definition that the model reads.

It holds no doc that sitdoc could write, no credential, and nothing that depends on line endings,
tabs or blank lines. So one run cannot change the next, and a file's habits change nothing.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass

from sitdoc.syntax.credentials import credential_spans
from sitdoc.syntax.definition import Definition, Kind
from sitdoc.syntax.extract import ParsedFile
from sitdoc.syntax.source import Edge, Source, Span
from sitdoc.syntax.views import Views, build_views

# In bytes, which come to about three for each token.
_BUDGET = 900
_HEAD_BUDGET = 620
_SIGNATURE_BUDGET = 1500
_LINE_BUDGET = 200
_EXIT = re.compile(rb"\b(?:return|yield|raise|throw)\b")
_ELISION = "..."


@dataclass(frozen=True)
class Excerpt:
    text: str
    # Here the spans count characters of `text`.
    views: Views


@dataclass(frozen=True)
class _Line:
    indent: int
    pieces: tuple[Span, ...]

    @property
    def size(self) -> int:
        return sum(end - start for start, end in self.pieces)


def excerpt(parsed: ParsedFile, definition: Definition) -> Excerpt:
    lines = _lines(parsed, definition)
    kept = _within_budget(parsed.source, lines, definition)
    text, origins = _write(parsed.source, lines, kept)

    pieces = [piece for index in sorted(kept) for piece in lines[index].pieces]
    ends = [piece.end for piece in pieces]

    def is_shown(span: Span) -> bool:
        nearest = bisect_left(ends, span.start + 1)
        return nearest < len(pieces) and pieces[nearest].start < span.end

    def moved(edges: tuple[Edge, ...]) -> tuple[Edge, ...]:
        ends = (Span(*(bisect_left(origins, at) for at in span)) for edge in edges for span in edge)
        return tuple(zip(ends, ends, strict=True))

    views = build_views(definition.node, parsed.language, is_shown)
    return Excerpt(text, Views(*map(moved, views)))


def raw_excerpt(code: bytes) -> Excerpt:
    """Return the start of code that cannot be parsed, and so has no graphs."""
    head = code[: _BUDGET * 10]  # more than is shown, or the cut could split a credential
    for start, end in reversed(credential_spans(head, Span(0, len(head)))):
        head = head[:start] + head[end:]
    return Excerpt(head[:_BUDGET].decode(errors="ignore"), Views())


def _lines(parsed: ParsedFile, definition: Definition) -> list[_Line]:
    source, inner = parsed.source, parsed.inside(definition)
    hidden = [each.doc.span for each in inner if each.doc]
    hidden += credential_spans(source.code, definition.span)
    if definition.kind is Kind.TYPE:
        # A type is better told by all its members' names than by the first one's body.
        members = (e for e in inner if e.kind not in (Kind.TYPE, Kind.CONSTRUCTOR))
        hidden += [_body_once_documented(each, each.body) for each in members if each.body]
    # A Python body on its header's line moves down once it has a doc: show it there already.
    breaks = {e.slot.span.end: e.slot.indent for e in inner if e.slot and e.slot.before}
    hidden += [e.slot.span for e in inner if e.slot and e.slot.before]

    rows: list[tuple[str, list[Span]]] = []
    position, line_number = definition.span.start, 0
    for gap in [*sorted(hidden), Span(definition.span.end, definition.span.end)]:
        shown = Span(position, min(gap.start, definition.span.end))
        for piece in source.lines(shown) if shown.start < shown.end else ():
            code = source.code[piece.start : piece.end]
            start = piece.end - len(code.lstrip())
            if code.strip():
                if start in breaks or source.line_number(start) != line_number:
                    rows.append((breaks.get(start) or source.indent(start), []))
                    line_number = source.line_number(start)
                rows[-1][1].append(Span(start, piece.start + len(code.rstrip())))
        position = max(position, gap.end)

    widths = [len(indent.expandtabs(4)) for indent, _ in rows]
    return [
        _Line(min(max(width - widths[0], 0), 40), _clipped(pieces, first=not index))
        for index, (width, (_, pieces)) in enumerate(zip(widths, rows, strict=True))
    ]


def _body_once_documented(definition: Definition, body: Span) -> Span:
    """A Python body starts at its first statement, so a docstring draws the comments below in."""
    slot = definition.slot
    is_inside = slot and definition.span.start < slot.span.start < body.start
    return Span(slot.span.start, body.end) if slot and is_inside else body


def _clipped(pieces: list[Span], first: bool) -> tuple[Span, ...]:
    limit = pieces[0].start + (_HEAD_BUDGET if first else _LINE_BUDGET)
    return tuple(Span(start, min(end, limit)) for start, end in pieces if start < limit)


def _within_budget(source: Source, lines: list[_Line], definition: Definition) -> set[int]:
    """Choose lines: all if they fit, else the signature, the head, and the exits from the last."""
    if sum(line.size for line in lines) <= _BUDGET:
        return set(range(len(lines)))
    body_start = definition.body.start if definition.body else definition.span.end
    kept: set[int] = set()
    size = 0
    for index, line in enumerate(lines):
        in_signature = line.pieces[0].start < body_start and definition.kind is not Kind.TYPE
        if index and size + line.size > (_SIGNATURE_BUDGET if in_signature else _HEAD_BUDGET):
            break
        kept.add(index)
        size += line.size

    rest = range(len(lines) - 1, len(kept) - 1, -1)
    exits = [index for index in rest if _EXIT.search(source.code, *lines[index].pieces[0])]
    # What follows the last exit finishes it, or is the result in languages without `return`.
    tail = [] if definition.kind is Kind.TYPE else list(rest[:3])
    room = _BUDGET - min(size, _HEAD_BUDGET)
    for index in dict.fromkeys([*exits[:1], *tail, *exits, *reversed(rest)]):
        room -= lines[index].size
        if room < 0:
            break
        kept.add(index)
    return kept


def _write(source: Source, lines: list[_Line], kept: set[int]) -> tuple[str, list[int]]:
    """Return the text, and for each of its characters the offset that it came from."""
    text: list[str] = []
    origins: list[int] = []
    previous = -1
    for index in sorted(kept):
        line = lines[index]
        lead = ("\n" + " " * line.indent) if index else ""
        if index > previous + 1:
            lead += _ELISION + lead
        for start, end in line.pieces:
            text.append(lead)
            origins += [start - 1] * len(lead)
            for character in source.code[start:end].decode(errors="surrogateescape"):
                text.append(character.encode(errors="replace").decode())
                origins.append(start)
                start += len(character.encode(errors="surrogateescape"))
            lead = ""
        previous = index
    return "".join(text), origins
