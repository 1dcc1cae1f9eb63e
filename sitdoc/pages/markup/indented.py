"""Reads the markups that nest by indentation: reStructuredText, RDoc and Go's comments.

Authors mix Markdown into all three, so its fences, headings, quotes and tables are read too.
"""

import re
from collections.abc import Iterator

from sitdoc.pages.markup.blocks import (
    FENCE,
    MAX_DEPTH,
    Block,
    Bullets,
    Code,
    Heading,
    Note,
    Paragraph,
    Table,
    code_block,
    dedented,
    hanging,
)

_BULLET = re.compile(r"(?:[-*+•]|(\d{1,3}|#(?=\.))[.)]|\((\d{1,3})\)) +(?=\S)")
_HEADING = re.compile(r"(?:#{1,6} |={1,6} ?)(?=[^\s=])(.*)")
_RULE = re.compile(r"""([-=~^*#+"_])\1{2,}$""")
_TABLE_RULE = re.compile(r"\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?$")
_DRAWN_TABLE = re.compile(r"\+[-=]+\+[-=+]*$|=+(?: +=+)+$")
# RDoc's `[label] text` and `label:: text`.
_LABEL = re.compile(r"\[([^\[\]]{1,80})\](?: +|$)|(\S{1,80})::(?: +|$)")


class IndentedReader:
    def __init__(self, lines: list[str], language: str, depth: int = 0) -> None:
        self.lines, self.language, self.depth = lines, language, depth
        self.at = 0

    def blocks(self) -> list[Block]:
        if self.depth > MAX_DEPTH:
            return [code_block(self.lines, "text")]
        found: list[Block] = []
        while self.skip_blank_lines():
            found += self.block(self.lines[self.at])
        return found

    def block(self, line: str) -> list[Block]:
        if FENCE.match(line) and not line.startswith("~~~~"):
            return [self._fenced()]
        if line.startswith(" "):
            return self.indented(self.take_indented())
        if _BULLET.match(line):
            return [self._bullets()]
        if _DRAWN_TABLE.match(line):
            return [code_block(self.take_paragraph(), "text")]
        if "|" in line and _TABLE_RULE.match(self.peek(1)):
            header, _, *rows = self.take_paragraph()
            return [Table([cells_of(row) for row in (header, *rows)])]
        if _RULE.match(line):
            self.at += 1
            return []
        if _RULE.match(self.peek(1)):
            self.at += 2
            return self.section(line)
        if heading := _HEADING.match(line):
            self.at += 1
            return [Heading(heading[1].rstrip("#= "))]
        if line.startswith("> "):
            return [Note("", self.nested([each[2:] for each in self.take_paragraph()]))]
        if self.language == "ruby" and _LABEL.match(line):
            return [Bullets(list(self._labelled()))]
        return self.paragraph()

    def indented(self, lines: list[str]) -> list[Block]:
        return self.nested(lines) if _BULLET.match(lines[0]) else [code_block(lines, self.language)]

    def section(self, title: str) -> list[Block]:
        return [Heading(title)]

    def paragraph(self) -> list[Block]:
        return [Paragraph(" ".join(" ".join(self.take_prose()).split()))]

    def interrupts(self, line: str, previous: str) -> bool:
        """Tell whether a line starts a block even with no blank line before it."""
        if line.startswith(" ") or FENCE.match(line):
            return True
        bullet = _BULLET.match(line)
        return bullet is not None and (previous.endswith((":", ".")) or bullet[1] in (None, "1"))

    def nested(self, lines: list[str]) -> list[Block]:
        return type(self)(lines, self.language, self.depth + 1).blocks()

    def peek(self, ahead: int = 0) -> str:
        return self.lines[self.at + ahead] if self.at + ahead < len(self.lines) else ""

    def skip_blank_lines(self) -> bool:
        """Move to the next line with text, and tell whether there is one."""
        while self.at < len(self.lines) and not self.lines[self.at]:
            self.at += 1
        return self.at < len(self.lines)

    def take_paragraph(self) -> list[str]:
        start = self.at
        while self.peek():
            self.at += 1
        return self.lines[start : self.at]

    def take_prose(self) -> list[str]:
        start = self.at
        self.at += 1
        while (line := self.peek()) and not self.interrupts(line, self.peek(-1)):
            self.at += 1
        return self.lines[start : self.at]

    def take_indented(self) -> list[str]:
        start = self.at
        while self.at < len(self.lines) and self.peek()[:1] in ("", " "):
            self.at += 1
        return dedented(self.lines[start : self.at])

    def take_under(self, label_end: int) -> list[str]:
        """Take the rest of a line after its label, and the lines that are indented under it."""
        first = self.peek()[label_end:]
        self.at += 1
        return hanging([first, *self.take_indented()])

    def _fenced(self) -> Code:
        opening, start = self.peek().strip(), self.at + 1
        marks = opening[: len(opening) - len(opening.lstrip(opening[0]))]
        ends = (i for i in range(start, len(self.lines)) if self.lines[i].strip().startswith(marks))
        end = next(ends, len(self.lines))
        self.at = end + 1
        return code_block(self.lines[start:end], opening[len(marks) :].strip() or self.language)

    def _bullets(self) -> Bullets:
        items: list[list[Block]] = []
        is_numbered = self.peek()[0] not in "-*+•"
        while bullet := _BULLET.match(self.peek()):
            if is_numbered == (bullet[0][0] in "-*+•"):
                break
            start = self.at
            self.at += 1
            # An item's first paragraph may go on without indentation.
            while (line := self.peek()) and line[0].islower():
                self.at += 1
            lazy, rest = self.lines[start + 1 : self.at], self.take_indented()
            items.append(self.nested([self.lines[start][bullet.end() :], *lazy, *rest]))
        return Bullets(items, is_numbered)

    def _labelled(self) -> Iterator[list[Block]]:
        while label := _LABEL.match(self.peek()):
            first, *rest = self.take_under(label.end())
            yield self.nested([f"{label[1] or label[2]}: {first}", *rest])


def cells_of(row: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row.strip(" |"))]
