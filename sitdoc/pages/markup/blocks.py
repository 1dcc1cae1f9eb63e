"""The structure of a doc, whatever its markup. Text in a block still holds its inline markup."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sitdoc.docstrings.entries import indent_of


class Paragraph(NamedTuple):
    text: str


class Heading(NamedTuple):
    text: str


class Code(NamedTuple):
    text: str
    language: str


class Bullets(NamedTuple):
    items: list[list["Block"]]
    is_numbered: bool = False


class Note(NamedTuple):
    """A passage that is set apart: a warning, a deprecation, or with no title a quotation."""

    title: str
    body: list["Block"]


class Table(NamedTuple):
    rows: list[list[str]]


class Described(NamedTuple):
    """What a doc says of one parameter, result, exception or attribute."""

    part: str
    name: str
    type: str
    body: list["Block"]


Block = Paragraph | Heading | Code | Bullets | Note | Table | Described

ATTRIBUTE = "attribute"
# What a tag says of the variable that its doc is on.
TYPE = "type"
DEPRECATED = "Deprecated"
FENCE = re.compile(r"\s*(`{3,}|~{3,})([^`]*)$")
# Deeper structure is kept as plain text, so that no doc can exhaust the stack.
MAX_DEPTH = 12


def dedented(lines: Sequence[str]) -> list[str]:
    margin = min([len(line) - len(text) for line in lines if (text := line.lstrip())], default=0)
    return [line[margin:].rstrip() for line in lines]


def hanging(lines: Sequence[str]) -> list[str]:
    """Line up text that starts after a label with the lines that are indented under the label."""
    first, *rest = lines
    rest = dedented(rest)
    # If the first line opens a literal block at once, that block has just lost its indentation.
    if first.rstrip().endswith("::") and rest[:1] == [""] and not any(map(indent_of, rest[:2])):
        rest = [f"  {line}".rstrip() for line in rest]
    return [first.strip(), *rest]


def code_block(lines: Sequence[str], language: str) -> Code:
    return Code("\n".join(dedented(lines)).strip("\n"), language)
