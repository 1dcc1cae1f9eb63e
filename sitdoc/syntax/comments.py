"""Readers for the languages whose docs are comments above the definition."""

import re
from typing import ClassVar

from tree_sitter import Node

from sitdoc.syntax.definition import Doc, Slot
from sitdoc.syntax.reader import Reader
from sitdoc.syntax.sites import Site
from sitdoc.syntax.source import Span
from sitdoc.syntax.tree import extent

_BLOCK_OPENING = re.compile(rb"/\*[*!]?[ \t]?")
_INDENT = re.compile(rb"[ \t]*")
_BLOCK_MARGIN = re.compile(rb"[ \t]*(\*(?!/)[ \t]?)?")


class CommentReader(Reader):
    # Comments that act on the next line, so that the doc has to go above them.
    directive: ClassVar[re.Pattern[str]]

    def slot(self, site: Site) -> Slot | None:
        start = self.anchor(site).start_byte
        if not self.source.starts_line(start) and not self.comments_above(start):
            return None
        indent = self.source.indent(start)
        for comment in reversed(self.comments_touching(start)):
            if self.source.starts_line(start) and not self.directive.match(self.text(comment)):
                break
            start = comment.start_byte
        line = self.source.line_start(start)
        return Slot(Span(line, line), indent)

    def comments_before_name(self, site: Site) -> list[Node]:
        """Return the comments above a definition and among its decorators."""
        start = self.anchor(site).start_byte
        end = (site.name or site.node).start_byte
        return self.comments_above(start) + self.comments_in(Span(start, end))

    def block_doc(self, comment: Node) -> Doc:
        """Read a `/** ... */` comment."""
        span = Span.of(comment)
        first, *rest = self.source.lines(Span(span.start, span.end - len("*/")))
        lines = [self._after(_BLOCK_OPENING, first)]
        lines += [self._after(_BLOCK_MARGIN, line) for line in rest]
        if rest and not self.source.text(lines[-1]).strip("*"):
            # A banner's closing row of stars is all marker.
            end = self._after(_INDENT, rest[-1]).start
            lines[-1] = Span(end, end)
        return self.doc_from(span, lines)

    def line_doc(self, comments: list[Node], marker: re.Pattern[bytes]) -> Doc:
        """Read a run of comments that each start with `marker`."""
        lines = [line for comment in comments for line in self.source.lines(extent(comment))]
        span = Span(lines[0].start, lines[-1].end)
        return self.doc_from(span, (self._after(marker, line) for line in lines))

    def _after(self, marker: re.Pattern[bytes], line: Span) -> Span:
        found = marker.match(self.source.code, line.start, line.end)
        return Span(found.end(), line.end) if found else line


class BlockCommentReader(CommentReader):
    """For JSDoc, TSDoc, Javadoc and PHPDoc."""

    def doc(self, site: Site) -> Doc | None:
        docs = [comment for comment in self.comments_before_name(site) if self.is_doc(comment)]
        return self.block_doc(docs[-1]) if docs else None

    def is_doc(self, comment: Node) -> bool:
        text = self.text(comment)
        return text.startswith("/**") and not text.startswith(("/***", "/**/"))


def block_comment(lines: list[str], width: int) -> list[str]:
    # Types and names come from the code, and a string among them can hold the closing marker.
    lines = list(map(without_block_end, lines))
    if len(lines) == 1 and len(one_line := f"/** {lines[0]} */") <= width:
        return [one_line]
    return ["/**", *line_comments(" *", lines), " */"]


def without_block_end(text: str) -> str:
    return text.replace("*/", "*&#47;")


def line_comments(marker: str, lines: list[str]) -> list[str]:
    return [f"{marker} {line}".rstrip() for line in lines]
