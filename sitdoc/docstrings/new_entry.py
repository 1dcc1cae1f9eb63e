"""Lays out a parameter that is added to an existing doc, in the manner of its neighbours."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sitdoc.docstrings.entries import Entry, ReadDoc
from sitdoc.docstrings.render import wrapped
from sitdoc.summarize.request import Part
from sitdoc.syntax.definition import Parameter

_STEP = " " * 4
_JSDOC_LANGUAGES = ("javascript", "typescript")
_TAG = re.compile(r"\s*([:@]\w+)")
_DASH = re.compile(r"[\w$.\]]+\s+-\s")


@dataclass(frozen=True)
class Layout:
    doc: ReadDoc
    # The doc's own lines.
    lines: Sequence[str]
    language_name: str
    width: int

    def heading(self) -> list[str]:
        """Return the title of a new list of parameters, where the convention has one."""
        titles = {"google": ["Args:"], "numpy": ["Parameters", "----------"]}
        return titles.get(self.doc.convention, [])

    def entry(self, parameter: Parameter, text: str) -> list[str]:
        lead, hang, convention = self._lead, self._hang, self.doc.convention
        if convention == "numpy":
            type_ = parameter.type + ", optional" * bool(parameter.type and parameter.optional)
            head = " : ".join(filter(None, [parameter.label, type_]))
            return [lead + head, *wrapped(text, self.width, hang, hang)]
        type_ = parameter.type if any(entry.type for entry in self._listed) else ""
        if convention == "google":
            words = [parameter.label, type_ and f"({type_})"]
        elif convention == "sphinx":
            words = [self._tag or ":param", type_, parameter.name]
        else:
            words = [self._tag or "@param", *self._after_tag(parameter, type_)]
        head = " ".join(filter(None, words)) + ":" * (convention != "tags")
        lines = wrapped(text, self.width, f"{lead}{head} ", hang)
        if convention == "sphinx" and parameter.type and any(a.name_at for a in self.doc.annexes):
            lines.append(f"{lead}:type {parameter.name}: {parameter.type}")
        return lines

    def _after_tag(self, parameter: Parameter, type_: str) -> list[str]:
        is_jsdoc = self.language_name in _JSDOC_LANGUAGES
        dashes = (_DASH.search(self.lines[entry.lines.start]) for entry in self._listed)
        dash = "-" * (all(dashes) if self._listed else is_jsdoc)
        if self.language_name == "php":
            return [parameter.type, parameter.label, dash]
        is_optional = parameter.optional and self.language_name == "javascript"
        name = f"[{parameter.name}]" if is_optional else parameter.name
        return [f"{{{type_}}}" if is_jsdoc and type_ else "", name, dash]

    @cached_property
    def _listed(self) -> list[Entry]:
        return [entry for entry in self.doc.of(Part.PARAMETER) if entry.text]

    @property
    def _models(self) -> Sequence[Entry]:
        """The entries whose indentation a new one copies."""
        return self._listed or self.doc.entries or self.doc.annexes

    @property
    def _tag(self) -> str:
        main = (entry for entry in self._listed if not entry.is_keyword)
        found = next((_TAG.match(self.lines[entry.lines.start]) for entry in main), None)
        return found[1] if found else ""

    @property
    def _lead(self) -> str:
        lead = _leading_space(self.lines[self._models[0].lines.start])
        return lead or _STEP * (self.doc.convention == "google")

    @property
    def _hang(self) -> str:
        """How the doc indents an entry's further lines, unless it aligns them with the text."""
        lead = self._lead
        for entry in self._models:
            space = _leading_space(self.lines[entry.lines[:2][-1]])
            if len(lead) < len(space) <= len(lead) + len(_STEP):
                return space
        step = "  " if self.language_name in (*_JSDOC_LANGUAGES, "ruby") else _STEP
        return lead + ("\t" if "\t" in lead else step)


def _leading_space(line: str) -> str:
    return line.removesuffix(line.lstrip())
