"""Reads Python's docstrings: reStructuredText, with the sections of Google and NumPy."""

import re
from collections.abc import Iterator

from sitdoc.docstrings.sections import scan_google, scan_numpy
from sitdoc.pages.markup.blocks import (
    ATTRIBUTE,
    DEPRECATED,
    Block,
    Bullets,
    Described,
    Heading,
    Note,
    Paragraph,
    code_block,
    hanging,
)
from sitdoc.pages.markup.indented import IndentedReader

_DIRECTIVE = re.compile(r"\.\. +([\w:-]+?) ?::(?: +|$)")
_FOOTNOTE = re.compile(r"\.\. +\[([^\]]+)\] *")
_FIELD = re.compile(r":(\w[\w-]*)(?: +([^:`]+))?:(?: +|$)")
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?) +(\w+)(?: +"?([^"]*)"?)?$')
_VERSIONS = {
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "versionremoved": "Removed in version",
    "deprecated": f"{DEPRECATED} since version",
}
_CODE = frozenset({"code", "code-block", "sourcecode", "doctest", "testcode", "ipython"})
_VERBATIM = frozenset({"math", "testoutput", "parsed-literal", "list-table", "csv-table", "table"})
_UNSHOWN = re.compile(
    r"auto\w+|\w*module|highlight|image|index|include|literalinclude|raw|test(setup|cleanup)|toctree"
)
_NOTES = "attention caution danger deprecated hint important note notes tip todo warning warnings"
_SECTIONS = "attributes example examples methods references usage warns"
_TITLE = re.compile(
    rf"({'|'.join([*_NOTES.split(), *_SECTIONS.split(), 'see also'])})::?(?: +|$)", re.IGNORECASE
)
_REFERENCES = re.compile(r"(\w[\w.]*(?:, ?\w[\w.]*)*)(?: ?:(?: |$)|,?$)")
_VARIABLE_FIELDS = ("ivar", "cvar", "var", "vartype")
_LOOKS_LIKE_CODE = re.compile(
    r"[$@#{\[<]|(?:from \S+ )?import \w|(?:async )?(?:def|class|with|for|if) .*:$"
    r"|[\w.\[\], ]+ [+|]?= \S|[\w.]+\(.*[(),]?$|(?:pip|python3?) "
)
_MAX_TERM_WORDS = 4


class DocstringReader(IndentedReader):
    def block(self, line: str) -> list[Block]:
        if line.startswith(">>>"):
            return [code_block(self._doctest(), "pycon")]
        if directive := _DIRECTIVE.match(line):
            return self._directive(directive[1].lower(), self.take_under(directive.end()))
        if footnote := _FOOTNOTE.match(line):
            first, *rest = self.take_under(footnote.end())
            return self.nested([f"\\[{footnote[1].lstrip('#')}] {first}", *rest])
        if line.startswith(".. ") or line == "..":
            self.take_under(0)
            return []
        if field := _FIELD.match(line):
            return self._field(field[1], field[2] or "", self.take_under(field.end()))
        if admonition := _ADMONITION.match(line):
            title = admonition[2] or admonition[1].capitalize()
            return [Note(title, self.nested(self.take_under(len(line))))]
        if (title := _TITLE.match(line)) and line[0].isupper() and self._has_body(line, title):
            return self._titled(title[1], self.take_under(title.end()), "::" in title[0])
        if line.startswith("| ") and not line.endswith("|"):
            return [Paragraph(each.lstrip("| ")) for each in self.take_paragraph()]
        return super().block(line)

    def interrupts(self, line: str, previous: str) -> bool:
        starts_block = line.startswith((">>>", ".. ")) or _FIELD.match(line)
        return bool(starts_block or _TITLE.fullmatch(line)) or super().interrupts(line, previous)

    def indented(self, lines: list[str]) -> list[Block]:
        if _LOOKS_LIKE_CODE.match(lines[0]):
            return [code_block(lines, self.language)]
        return self.nested(lines)

    def section(self, title: str) -> list[Block]:
        if title.lower() == "see also":
            return [Heading(title), Bullets(list(self._references()))]
        if title.lower() != "attributes":
            return [Heading(title)]
        start = self.at
        while self.at < len(self.lines) and not self.peek(1).startswith("---"):
            self.at += 1
        lines = ["Parameters", "---", *self.lines[start : self.at]]
        return self._attributes(lines, is_google=False) or [Heading(title), *self.nested(lines[2:])]

    def paragraph(self) -> list[Block]:
        lines = self.take_prose()
        text = " ".join(" ".join(lines).split())
        if self.peek().startswith(" ") and not text.endswith(":"):
            if len(lines) == 1 and (" : " in text or len(text.split()) <= _MAX_TERM_WORDS):
                return self._definition(text)
            if not self.interrupts(self.peek().lstrip(), text):
                # Nothing but a sentence that goes on with a hanging indent.
                return self.nested([text, *self.take_indented()])
        if not text.endswith("::"):
            return [Paragraph(text)]
        lead = text[:-2].rstrip() + ":" * (text[-3:-2].strip() != "")
        literal = self.take_indented() if self.skip_blank_lines() else []
        return [*([Paragraph(lead)] if lead else []), *self._code(literal, self.language)]

    def _definition(self, term: str) -> list[Block]:
        body = self.take_indented()
        if self.interrupts(body[0], term) or _LOOKS_LIKE_CODE.match(body[0]):
            return [Paragraph(term), *self.indented(body)]
        return [Bullets([self.nested([f"{term}: {body[0]}", *body[1:]])])]

    def _references(self) -> Iterator[list[Block]]:
        """Read the entries of NumPy's See Also: names, and perhaps what they are."""
        while (entry := _REFERENCES.match(self.peek())) and not self.peek(1).startswith("---"):
            names = ", ".join(f":obj:`{name.strip()}`" for name in entry[1].split(","))
            first, *rest = self.take_under(entry.end())
            yield self.nested([f"{names}{':' * any([first, *rest])} {first}", *rest])
            self.skip_blank_lines()

    def _doctest(self) -> list[str]:
        """Take a session, with those that only blank lines part from it."""
        lines = self.take_paragraph()
        while self.skip_blank_lines() and self.peek().startswith(">>>"):
            lines += ["", *self.take_paragraph()]
        return lines

    def _code(self, lines: list[str], language: str) -> list[Block]:
        block = code_block(lines, language)
        block = block._replace(language="pycon") if block.text.startswith(">>>") else block
        return [block] if block.text else []

    def _directive(self, name: str, lines: list[str]) -> list[Block]:
        argument, *body = lines
        options = next((i for i, line in enumerate(body) if not _OPTION.match(line)), len(body))
        body = body[options:]
        if name in _CODE:
            return self._code(
                body,
                argument if name.startswith(("code", "source")) and argument else self.language,
            )
        if name in _VERBATIM:
            return self._code([argument, *body], "text")
        if _UNSHOWN.fullmatch(name):
            return []
        if name in _VERSIONS:
            version, _, rest = argument.partition(" ")
            title = f"{_VERSIONS[name]} {version}" if version else name.capitalize()
            return [Note(title, self.nested([rest.strip(), *body]))]
        kind = name.rpartition(":")[2]
        if kind == "attribute":
            return [Described(ATTRIBUTE, argument, "", self.nested(body))]
        if kind == "rubric":
            return [Heading(argument)]
        if kind in ("admonition", "topic"):
            return [Note(argument, self.nested(body))]
        title = "See also" if kind == "seealso" else kind.replace("-", " ").capitalize()
        return [Note(title, self.nested([argument, *body]))]

    def _field(self, name: str, argument: str, lines: list[str]) -> list[Block]:
        if name in _VARIABLE_FIELDS and argument:
            type_, _, variable = argument.rpartition(" ")
            if name == "vartype":
                return [Described(ATTRIBUTE, variable, " ".join(lines), [])]
            return [Described(ATTRIBUTE, variable, type_, self.nested(lines))]
        if name == "meta":
            return []
        if name.lower() == "deprecated":
            return [Note(DEPRECATED, self.nested(lines))]
        title = f"{name.capitalize()} {argument}".strip()
        return self.nested([f"**{title}:** {lines[0]}", *lines[1:]])

    def _has_body(self, line: str, title: re.Match[str]) -> bool:
        if title.end() == len(line):
            return True
        return self.peek(1)[:1] in ("", " ") and title[1].lower() in _NOTES.split()

    def _titled(self, title: str, lines: list[str], is_literal: bool) -> list[Block]:
        """Read one of Google's sections, other than those that `read_doc` has taken."""
        title = title.capitalize()
        if title == "Attributes":
            listed = self._attributes(["Args:", *(f"  {line}" for line in lines)], is_google=True)
            if listed:
                return listed
        first = next(filter(None, lines), "")
        if is_literal or (not lines[0] and _LOOKS_LIKE_CODE.match(first)):
            return [Heading(title), *self._code(lines, self.language)]
        body = self.nested(lines)
        return [Note(title, body)] if title.lower() in _NOTES.split() else [Heading(title), *body]

    def _attributes(self, lines: list[str], is_google: bool) -> list[Block]:
        """Read a list of attributes, given as if it were one of parameters."""
        scan = (scan_google if is_google else scan_numpy)(lines)
        if scan.doubt:
            return []
        return [
            Described(ATTRIBUTE, e.field.name, e.type, self.nested(hanging(e.text_in(lines))))
            for e in scan.entries
        ]
