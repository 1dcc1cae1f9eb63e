"""Takes an existing doc apart into its description, its fields and the rest."""

import re
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from sitdoc.docstrings.read import read_doc
from sitdoc.docstrings.tags import TAG_LANGUAGES
from sitdoc.pages.api import Module, Named
from sitdoc.pages.markup.blocks import (
    DEPRECATED,
    Block,
    Described,
    Note,
    Paragraph,
    dedented,
    hanging,
)
from sitdoc.pages.markup.indented import IndentedReader
from sitdoc.pages.markup.rst import DocstringReader
from sitdoc.pages.markup.tags import read_tagged
from sitdoc.pages.markup.text import printable
from sitdoc.syntax.definition import Doc
from sitdoc.syntax.source import Span

# `.. _label: address` and `[label]: address`.
_TARGET = re.compile(
    r"""^ *(?:\.\. +_`?([^:`\n]+)`?:\s+(?=https?:)|\[([^\]\n]+)\]:\s+)(\S+)(?: +["(].*)?$""",
    re.MULTILINE,
)
_MAY_HOLD_FIELDS = re.compile(r"^ *(?:[:@]\w|[A-Z][\w ]+:|---|===)", re.MULTILINE)
_RDOC_DIRECTIVE = re.compile(r"^--\n.*?(?:^\+\+$|\Z)|^ *(?::[a-z_-]+:|rubocop:)[^\n]*", re.M | re.S)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)\.(?= [A-Z])")


@dataclass
class Parts:
    description: list[Block] = field(default_factory=list)
    described: list[Described] = field(default_factory=list)
    # What follows the first field: examples, notes, versions.
    rest: list[Block] = field(default_factory=list)
    targets: dict[str, str] = field(default_factory=dict)

    def of(self, part: str) -> list[Described]:
        return [each for each in self.described if each.part == part]

    @property
    def summary(self) -> str:
        """The first sentence."""
        text = next((each.text for each in self.description if isinstance(each, Paragraph)), "")
        for end in _SENTENCE_END.finditer(text, 0, 1000):
            head = text[: end.end()]
            if not head.count("`") % 2 and all(
                head.count(a) == head.count(b) for a, b in ("[]", "{}")
            ):
                return head
        return text[:-1] + "." if text.endswith(":") else text

    @property
    def is_deprecated(self) -> bool:
        notes = (block for block in self.description + self.rest if isinstance(block, Note))
        return any(note.title.startswith(DEPRECATED) for note in notes)


def parts_of(named: Named) -> Parts:
    if isinstance(named, Module):
        return _take_apart(named.doc, named.language)
    parts = _take_apart("" if named.inherits_doc else named.doc, named.module.language)
    if named.deprecation is not None and not parts.is_deprecated:
        message: list[Block] = [Paragraph(printable(named.deprecation))]
        parts.description.insert(0, Note(DEPRECATED, message if named.deprecation else []))
    return parts


def _take_apart(text: str, language: str) -> Parts:
    if not text:
        return Parts()
    text = printable(text).expandtabs(4)
    parts = Parts(targets={(a or b).lower(): to for a, b, to in _TARGET.findall(text)})
    text = _TARGET.sub("", text) if parts.targets else text
    text = _RDOC_DIRECTIVE.sub("", text) if language == "ruby" else text
    lines = dedented(text.split("\n"))
    taken = _take_fields(lines, language, parts) if _MAY_HOLD_FIELDS.search(text) else set()

    for is_taken, group in groupby(range(len(lines)), taken.__contains__):
        indices = list(group)
        into = parts.rest if indices[0] else parts.description
        for block in () if is_taken else _read_body([lines[i] for i in indices], language):
            if isinstance(block, Described):
                parts.described.append(block)
            else:
                into.append(block)
    return parts


def _take_fields(lines: list[str], language: str, parts: Parts) -> set[int]:
    """Add what the doc says of parameters and results; return the lines that say it."""
    read = read_doc(Doc(Span(0, 0), (), "\n".join(lines)), language)
    types = {annex.field: annex.type for annex in read.annexes if not annex.text}
    options = [annex for annex in read.annexes if "@option" in lines[annex.lines.start]]
    for entry in sorted([*read.entries, *options], key=lambda each: each.lines.start):
        name, type_ = entry.field.name, entry.type or types.pop(entry.field, "")
        first, *rest = hanging(entry.text_in(lines))
        if entry in options:
            option, _, first = first.partition(" ")
            name = f"{name}[{option}]"
        body = _read([first, *rest], language)
        parts.described.append(Described(entry.field.part, name, type_, body))
    listed = {(each.part, each.name) for each in parts.described}
    parts.described += [Described(*f, type_, []) for f, type_ in types.items() if f not in listed]
    return {i for each in read.entries + read.annexes for i in (*each.heading, *each.lines)}


def _read_body(lines: list[str], language: str) -> list[Block]:
    if language in TAG_LANGUAGES:
        return read_tagged(lines, language, partial(_read, language=language))
    return _read(lines, language)


def _read(lines: list[str], language: str) -> list[Block]:
    if not any(lines):
        return []
    if language == "python":
        return DocstringReader(lines, language).blocks()
    if language == "ruby":
        return IndentedReader(lines, language).blocks()
    if language == "go":
        return list(map(_as_go_means_it, IndentedReader(lines, language).blocks()))
    from sitdoc.pages.markup.commonmark import read_commonmark  # slow to import

    return read_commonmark(lines, language)


def _as_go_means_it(block: Block) -> Block:
    if isinstance(block, Paragraph) and block.text.startswith("Deprecated: "):
        return Note(DEPRECATED, [Paragraph(block.text.removeprefix("Deprecated: "))])
    return block
