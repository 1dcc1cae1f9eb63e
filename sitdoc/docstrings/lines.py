"""An existing doc as a list of lines that can be rearranged, and turned back into edits."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from sitdoc.syntax.comments import without_block_end
from sitdoc.syntax.definition import Doc
from sitdoc.syntax.extract import ParsedFile
from sitdoc.syntax.source import Edit, Span

_STRING_OPENING = re.compile(r"""[(\s]*(?P<prefix>\w*)(?P<quotes>"{3}|'{3}|["'])""")


class Line(NamedTuple):
    # The indentation and comment marker that stand before its content.
    margin: str
    content: str

    @property
    def is_blank(self) -> bool:
        return not self.content.strip()


class DocLines:
    def __init__(self, parsed: ParsedFile, doc: Doc) -> None:
        self._source, self._language, self._doc = parsed.source, parsed.language, doc
        self._starts = [self._source.line_start(line.start) for line in doc.lines]
        self._indent = self._source.indent(doc.span.start)
        opening = self._text(Span(doc.span.start, doc.lines[0].start))
        self._string = _STRING_OPENING.match(opening)
        self._is_block = opening.startswith("/*")
        self.lines = [
            Line(self._text(Span(start, line.start)), self._text(line))
            for start, line in zip(self._starts, doc.lines, strict=True)
        ]

        # The markers that open and close a doc, and the space inside them, stay when lines move.
        is_enclosed = bool(self._string or self._is_block)
        margins = (line.margin for line in self.lines[is_enclosed:] if not line.is_blank)
        self.margin = next(margins, self._indent + " * " * self._is_block)
        first = self.lines[0].content
        self.lines[0] = Line(self.margin, first.lstrip())
        self._after_opener = first.removesuffix(self.lines[0].content)
        last = self.lines[-1]
        if is_enclosed and not last.is_blank:
            self.lines[-1] = Line(last.margin, last.content.rstrip())
        self._before_closer = last.content.removeprefix(self.lines[-1].content)

    @property
    def can_grow(self) -> bool:
        return not self._string or len(self._string["quotes"]) == 3

    @property
    def is_unbroken(self) -> bool:
        """False if a line that is no part of the doc, such as a directive, stands inside it."""
        first, last = map(self._source.line_number, (self._starts[0], self._starts[-1]))
        return last - first + 1 == len(self.lines)

    def new_line(self, content: str) -> Line:
        """Return a line whose content cannot end the doc."""
        if self._is_block:
            content = without_block_end(content)
        elif self._string:
            is_raw, quotes = "r" in self._string["prefix"].lower(), self._string["quotes"]
            content = content if is_raw else content.replace("\\", "\\\\")
            content = content.replace(quotes, "'''" if '"' in quotes else '"""')
        return Line(self.margin if content else self.margin.rstrip(), content)

    def edits(self, new: list[Line]) -> list[Edit]:
        """Return the edits that leave the doc with these lines, and touch no line that stays."""
        if new == self.lines:
            return []
        if self._is_block and len(self.lines) == 1 < len(new):
            lines = self._language.delimit([line.content for line in new], 0)
            return [Edit(self._doc.span, f"\n{self._indent}".join(lines))]
        offsets = [self._doc.lines[0].start, *self._starts[1:], self._doc.lines[-1].end]
        old_texts, new_texts = self._texts(self.lines), self._texts(self._closed(new))
        return [
            Edit(Span(offsets[i], offsets[i_end]), "".join(new_texts[j:j_end]))
            for tag, i, i_end, j, j_end in SequenceMatcher(None, old_texts, new_texts).get_opcodes()
            if tag != "equal"
        ]

    def _closed(self, lines: list[Line]) -> list[Line]:
        """Put the closing quotes where they are safe, and where formatters want them."""
        if not self._string or not self.can_grow:
            return lines
        if len(lines) == 2 and lines[1].is_blank:
            lines = lines[:1]
        is_safe = not lines[-1].content.endswith(('"', "'", "\\"))
        return lines if is_safe else [*lines, Line(self._indent, "")]

    def _texts(self, lines: list[Line]) -> list[str]:
        texts = [self._after_opener + lines[0].content, *("".join(line) for line in lines[1:])]
        return [*(f"{text}\n" for text in texts[:-1]), texts[-1] + self._before_closer]

    def _text(self, span: Span) -> str:
        return self._source.code[span.start : span.end].decode(errors="surrogateescape")
