"""Repairs a doc that has drifted, keeping every word that is not about a field that is gone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise, takewhile

from sitdoc.docstrings.drift import RECEIVERS, Drift
from sitdoc.docstrings.entries import Entry, indent_of
from sitdoc.docstrings.lines import DocLines, Line
from sitdoc.docstrings.new_entry import Layout
from sitdoc.docstrings.render import Style, safe_prose
from sitdoc.summarize.request import Part
from sitdoc.syntax.definition import Parameter
from sitdoc.syntax.extract import ParsedFile
from sitdoc.syntax.source import Edit

_NEW_THOUGHT = re.compile(r"\s*(?:[A-Z][a-z]*(?::|,? \w)|NOTE|TODO|<p>|>>>)")


@dataclass(frozen=True)
class Repair:
    edits: list[Edit]
    # Each text that the edits delete, as it stood.
    dropped: tuple[str, ...] = ()
    # Why a stale doc is left as it is, to follow "because".
    obstacle: str = ""


def obstacle_to(parsed: ParsedFile, drift: Drift) -> str:
    """Return why a doc cannot be edited safely, if it cannot."""
    if drift.doc.doubt:
        return drift.doc.doubt
    page = DocLines(parsed, drift.original)
    if not page.is_unbroken:
        return "a directive stands inside it"
    leaving = (entry for entry in drift.doc.parameters if entry.parameter in drift.removed)
    if any(_runs_into_prose(e, page.lines, drift) for e in (*leaving, *drift.absent_results)):
        return "a field that is gone runs into text that may be about something else"
    return "its quotes allow only one line" if drift.missing and not page.can_grow else ""


def _runs_into_prose(entry: Entry, lines: list[Line], drift: Drift) -> bool:
    """Tell whether a sentence starts among an entry's lines without being indented under it."""
    indent = indent_of(lines[entry.lines.start].content)
    return any(
        indent_of(lines[index].content) <= indent
        and _NEW_THOUGHT.match(lines[index].content)
        # In a section, the lines of one paragraph stand level with each other.
        and (drift.doc.convention == "tags" or lines[index - 1].is_blank)
        for index in entry.lines
        if index not in entry.heading
    )


def repair(parsed: ParsedFile, drift: Drift, texts: Mapping[str, str], style: Style) -> Repair:
    """Drop, rename and reorder a doc's fields, and add each missing parameter that has a text."""
    if obstacle := obstacle_to(parsed, drift):
        return Repair([], obstacle=obstacle if drift.is_stale else "")
    page = DocLines(parsed, drift.original)
    contents = [line.content for line in page.lines]
    layout = Layout(drift.doc, contents, parsed.language.name, style.width_at(page.margin))
    revision = _Revision(parsed, drift, page, layout)
    for parameter in drift.missing:
        if parameter.name in texts:
            revision.add(parameter, safe_prose(texts[parameter.name], parsed))
    lines = revision.lines()
    if all(line.is_blank for line in lines):
        return Repair([], obstacle="nothing would be left of it")
    return Repair(page.edits(lines), revision.dropped())


@dataclass(frozen=True)
class _Piece:
    """A parameter's entries. Its rank is its place in the signature, if that is known."""

    rank: int | None
    lines: list[Line]


@dataclass
class _Slot:
    """Lines that held one parameter's entries, and what is to stand there."""

    lines: range
    heading: range
    pieces: list[_Piece]


class _Revision:
    """A doc with its fields dropped, renamed and in order, to which others can be added."""

    def __init__(self, parsed: ParsedFile, drift: Drift, page: DocLines, layout: Layout) -> None:
        self._parsed, self._drift, self._page, self._layout = parsed, drift, page, layout
        self._ranks = dict.fromkeys(RECEIVERS, -1)
        names = dict.fromkeys(p.name for p in drift.function.signature.parameters)
        self._ranks |= {name: rank for rank, name in enumerate(names)}
        self._ranks |= {old: self._ranks[new] for old, new in drift.renamed.items()}
        parameters = drift.doc.parameters
        # `x, y : int` stays for as long as one of its names does.
        kept = {entry.lines for entry in parameters if entry.parameter not in drift.removed}
        self._gone = [entry for entry in parameters if entry.lines not in kept]
        self._gone += drift.absent_results
        self._deleted = {index for entry in self._gone for index in entry.lines}
        self._lines = list(page.lines)
        for entry in reversed(parameters):
            self._correct_name(entry)
        self._slots = [self._slot(entries) for entries in self._grouped(parameters)]
        for run in self._runs():
            ranked = [slot for slot in run if slot.pieces and slot.pieces[0].rank is not None]
            pieces = sorted((slot.pieces[0] for slot in ranked), key=lambda each: each.rank or 0)
            for slot, piece in zip(ranked, pieces, strict=True):
                slot.pieces = [piece]

    def add(self, parameter: Parameter, text: str) -> None:
        rank = self._ranks[parameter.name]
        piece = _Piece(rank, list(map(self._page.new_line, self._layout.entry(parameter, text))))
        self._slots = self._slots or [self._new_list()]
        placed = [
            (other.rank, slot.pieces, index)
            for slot in self._slots
            for index, other in enumerate(slot.pieces)
        ]
        ranks = [other for other, _, _ in placed]
        earlier = [other for other in ranks if other is not None and other < rank]
        at = ranks.index(max(earlier)) + 1 if earlier else 0
        if self._follows_pattern(parameter):
            at += len(list(takewhile(lambda other: other is None, ranks[at:])))
        _, pieces, index = placed[at - 1] if at else (None, self._slots[0].pieces, -1)
        pieces.insert(index + 1, piece)

    def dropped(self) -> tuple[str, ...]:
        blocks = sorted({entry.lines for entry in self._gone}, key=lambda lines: lines.start)
        texts = (" ".join(self._page.lines[i].content.strip() for i in block) for block in blocks)
        names = (e.field.name for e in self._drift.doc.parameters if self._is_unnamed(e))
        return (*texts, *names)

    def lines(self) -> list[Line]:
        doc = self._drift.doc
        others = (e for e in doc.entries if e.field.part is not Part.PARAMETER)
        in_use = {entry.heading for entry in others if entry.lines.start not in self._deleted}
        in_use |= {slot.heading for slot in self._slots if slot.pieces}
        emptied = {index for e in self._gone if e.heading not in in_use for index in e.heading}
        # A row for each line of the old doc; None where it is deleted.
        rows: list[list[Line] | None] = [
            None if index in self._deleted or index in emptied else [line]
            for index, line in enumerate(self._lines)
        ]
        gap = self._gap()
        for slot in (slot for slot in self._slots if slot.pieces):
            filling = [line for piece in slot.pieces for line in (*gap, *piece.lines)][len(gap) :]
            start, stop = slot.lines.start, slot.lines.stop
            if slot.lines:
                rows[start:stop] = [filling, *([] for _ in slot.lines[1:])]
            else:
                heading = list(map(self._page.new_line, self._layout.heading()))
                blank = [self._page.new_line("")] if heading else []
                rows[start] = [*heading, *filling, *blank, *(rows[start] or [])]
        headings = {index for entry in doc.entries for index in entry.heading}
        return _closed_up(rows, headings)

    def _correct_name(self, entry: Entry) -> None:
        old, new = entry.parameter, self._drift.renamed.get(entry.parameter)
        if not entry.name_at or not (new or self._is_unnamed(entry)):
            return
        margin, content = self._lines[entry.name_at.line]
        # A search, because bytes that are not UTF-8 may count as more characters here.
        start = content.index(old, entry.name_at.column)
        before, after = content[:start], content[start + len(old) :]
        if not new:
            before, after = before.rstrip("`*\\"), after.lstrip("`")
            if after.startswith(","):
                after = after[1:].lstrip()
            else:
                before = before.rstrip(", ")
        self._lines[entry.name_at.line] = Line(margin, before + (new or "") + after)

    def _is_unnamed(self, entry: Entry) -> bool:
        """Tell whether a parameter is gone from an entry that it shared with one that stays."""
        return entry.parameter in self._drift.removed and entry.lines.start not in self._deleted

    def _grouped(self, parameters: list[Entry]) -> Iterator[list[Entry]]:
        """Yield the entries that move together, such as `options` and `options.depth`."""
        group: list[Entry] = []
        for entry in parameters:
            if group and entry.lines != (last := group[-1]).lines:
                is_adjacent = self._is_clear(range(last.lines.stop, entry.lines.start))
                if not (is_adjacent and entry.parameter == last.parameter):
                    yield group
                    group = []
            group.append(entry)
        yield from [group] if group else []

    def _slot(self, entries: list[Entry]) -> _Slot:
        first, annexes = entries[0], self._drift.doc.annexes
        lines = range(first.lines.start, entries[-1].lines.stop)
        ranks = (self._ranks.get(entry.parameter) for entry in entries if entry not in annexes)
        rank = next((rank for rank in ranks if rank is not None), None)
        piece = _Piece(rank, self._lines[lines.start : lines.stop])
        pieces = [] if lines.start in self._deleted else [piece]
        return _Slot(lines, first.heading, pieces)

    def _runs(self) -> Iterator[list[_Slot]]:
        """Yield the slots that form one list, with no other text between them."""
        run = self._slots[:1]
        for above, slot in pairwise(self._slots):
            if not self._is_clear(range(above.lines.stop, slot.lines.start)):
                yield run
                run = []
            run.append(slot)
        yield run

    def _is_clear(self, lines: range) -> bool:
        return all(index in self._deleted or self._lines[index].is_blank for index in lines)

    def _gap(self) -> list[Line]:
        """Return the blank lines that the doc puts between two parameters."""
        gaps = [self._lines[a.lines.stop : b.lines.start] for a, b in pairwise(self._slots)]
        return min((gap for gap in gaps if all(line.is_blank for line in gap)), default=[], key=len)

    def _new_list(self) -> _Slot:
        doc = self._drift.doc
        later = (e for e in doc.entries + doc.annexes if e.field.part is not Part.TYPE_PARAMETER)
        start = min((entry.heading or entry.lines).start for entry in later)
        return _Slot(range(start, start), range(0), [])

    def _follows_pattern(self, parameter: Parameter) -> bool:
        """Tell whether the parameter before is destructured; JSDoc matches those by position."""
        header = self._parsed.source.text(self._drift.function.header)
        pattern = rf"[}}\]][^,{{}}\]]*,\s*{re.escape(parameter.name)}\b"
        return self._drift.doc.convention == "tags" and bool(re.search(pattern, header))


def _closed_up(rows: list[list[Line] | None], headings: set[int]) -> list[Line]:
    """Join the rows, without the blank lines that only set the deleted ones apart."""
    lines: list[Line] = []
    after_heading = in_gap = False
    for index, row in enumerate(rows):
        if row is None:
            in_gap = in_gap or not lines or lines[-1].is_blank or after_heading
            continue
        is_blank = len(row) == 1 and row[0].is_blank
        if in_gap and is_blank and index < len(rows) - 1:
            continue
        if in_gap and is_blank:
            _trim(lines)
        lines += row
        in_gap, after_heading = False, index in headings
    if in_gap:
        _trim(lines)
    return lines


def _trim(lines: list[Line]) -> None:
    while len(lines) > 1 and lines[-1].is_blank:
        lines.pop()
