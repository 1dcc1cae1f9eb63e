"""A file's content, and places in it."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node

from sitdoc.errors import FileError

LINE_BREAK = re.compile(rb"\r\n|\r|\n")
# A form feed sets the column back to zero.
_INDENT = re.compile(rb"(?:[ \t]*\f)*([ \t]*)")
_VISIBLE = re.compile(rb"\S")


def with_plain_breaks(text: bytes) -> bytes:
    return LINE_BREAK.sub(b"\n", text)


class Span(NamedTuple):
    """A range of bytes in `Source.code`."""

    start: int
    end: int

    @classmethod
    def of(cls, node: Node) -> "Span":
        return cls(*node.byte_range)


Edge = tuple[Span, Span]


class Edit(NamedTuple):
    """Text to put in place of a span. Its lines end in LF, whatever the file uses."""

    span: Span
    text: str


@dataclass(frozen=True)
class Source:
    """A file as UTF-8 without a BOM, which is what every span refers to."""

    path: Path
    code: bytes
    encoding: str = "utf-8"

    @classmethod
    def decode(cls, path: Path, saved: bytes, encoding: str) -> "Source":
        """Read saved bytes; those that the encoding does not know pass through as they are."""
        source = cls(path, _recoded(saved, encoding, "utf-8"), encoding)
        if source.saved() != saved:
            raise FileError(f"cannot be written back byte for byte as {encoding}")
        return source

    def saved(self) -> bytes:
        """Return the bytes as they stand on disk."""
        return _recoded(self.code, "utf-8", self.encoding)

    def text(self, span: Span) -> str:
        return self.code[span.start : span.end].decode(errors="replace")

    @cached_property
    def newline(self) -> bytes:
        """The line ending that most of the file uses."""
        crlf = self.code.count(b"\r\n")
        counts = {b"\n": self.code.count(b"\n") - crlf, b"\r\n": crlf}
        if not any(counts.values()) and b"\r" in self.code:
            return b"\r"
        return max(counts, key=counts.__getitem__)

    @cached_property
    def _line_starts(self) -> list[int]:
        starts = [0, *accumulate(map(len, self.code.splitlines(keepends=True)))]
        return starts if self.code.endswith((b"\r", b"\n")) or not self.code else starts[:-1]

    def line_number(self, offset: int) -> int:
        """Return the line holding `offset`, counted from 1."""
        return bisect_right(self._line_starts, offset)

    def line_start(self, offset: int) -> int:
        return self._line_starts[self.line_number(offset) - 1]

    def next_line(self, offset: int) -> int:
        """Return where the line after the one holding `offset` starts."""
        starts, following = self._line_starts, self.line_number(offset)
        return starts[following] if following < len(starts) else len(self.code)

    def indent(self, offset: int) -> str:
        """Return the indentation of the line holding `offset`."""
        found = _INDENT.match(self.code, self.line_start(offset))
        return found[1].decode() if found else ""

    def starts_line(self, offset: int) -> bool:
        return self.is_blank(Span(self.line_start(offset), offset))

    def is_blank(self, span: Span) -> bool:
        return not _VISIBLE.search(self.code, *span)

    def lines(self, span: Span) -> list[Span]:
        """Split a span at line breaks, leaving them out."""
        start, lines = span.start, []
        for found in LINE_BREAK.finditer(self.code, span.start, span.end):
            lines.append(Span(start, found.start()))
            start = found.end()
        return [*lines, Span(start, span.end)]


def _recoded(content: bytes, old: str, new: str) -> bytes:
    try:
        return content.decode(old, "surrogateescape").encode(new, "surrogateescape")
    except UnicodeError as error:
        raise FileError(f"cannot be converted from {old} to {new}: {error}") from error
