"""Lays a doc's prose out by a convention's template."""

import re
import textwrap
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sitdoc.summarize.doubt import Prose
from sitdoc.summarize.request import Part
from sitdoc.syntax.definition import Definition, Signature, Slot
from sitdoc.syntax.extract import ParsedFile
from sitdoc.syntax.language import Language
from sitdoc.syntax.source import Edit
from sitdoc.templating import blaming, new_environment

if TYPE_CHECKING:
    from jinja2 import Environment
    from jinja2.runtime import Context

_MIN_WIDTH = 24
_MAX_DOC_LENGTH = 100_000
# Some compilers end a line, and with it a comment, at one of these.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]")
# At the start of a line, punctuation or a number can be a tag, directive, prompt or list.
_SPACE_BEFORE_MARKUP = re.compile(r" (?=[^\w\"'(]|\d+[.)]|Deprecated:)")
# A tag's type or name has to be on the tag's own line.
_SPACE_AFTER_TAG = re.compile(r"^(@\w+) ")
_UNBREAKABLE = "\0"
_LOOKALIKES = str.maketrans({"\u2018": "'", "\u2019": "'", "“": '"', "”": '"', "—": "-", "→": "to"})


@dataclass(frozen=True)
class Style:
    convention: str
    line_length: int
    # A project's own templates, which are searched before sitdoc's.
    templates: Path | None = None
    # False where the project's linter fails a summary of more than one line.
    may_wrap_summary: bool = True

    def width_at(self, indent: str) -> int:
        return max(self.line_length - len(indent.expandtabs(4)), _MIN_WIDTH)


def summary_room(language: Language, style: Style, slot: Slot) -> int | None:
    """Return how long a summary may be, where it has to stay on one line."""
    margin = language.summary_margin
    return None if margin is None else style.width_at(slot.indent) - margin


def doc_edits(
    parsed: ParsedFile, definition: Definition, slot: Slot, prose: Prose, style: Style
) -> list[Edit]:
    """Return the edits that put a new doc into its slot."""
    width = style.width_at(slot.indent)
    lines = parsed.language.delimit(render(parsed, definition, prose, style, width), width)
    text = "\n".join(slot.indent + line if line else "" for line in lines)
    edits = [Edit(slot.span, slot.before + text + slot.after), *slot.spacing]
    header = slot.joined_header
    if header and 0 <= style.line_length - len(header.text.expandtabs(4)) < len(" ..."):
        edits.append(header)
    return edits


def render(
    parsed: ParsedFile, definition: Definition, prose: Prose, style: Style, width: int
) -> list[str]:
    """Return a doc's lines, still without comment markers or quotes."""
    fields = prose.fields if _can_be_listed(definition.signature) else {}

    def entries(part: Part) -> dict[str, str]:
        return {
            field.name: safe_prose(text, parsed)
            for field, text in fields.items()
            if field.part is part
        }

    signature, described = definition.signature, entries(Part.PARAMETER)
    with blaming(f"{style.convention}.jinja"):
        text = (
            _environment(style.templates)
            .get_template(f"{style.convention}.jinja")
            .render(
                width=width - parsed.language.margin,
                name=definition.name,
                kind=definition.kind,
                signature=signature,
                summary=safe_prose(prose.summary, parsed),
                type_parameters=entries(Part.TYPE_PARAMETER),
                parameters={
                    p: described[p.name] for p in signature.parameters if p.name in described
                },
                returns=entries(Part.RETURNS).get(""),
                yields=entries(Part.YIELDS).get(""),
                raises=entries(Part.RAISES),
            )
        )
        _check_output(text)
    # Templates may leave a blank line for each section that is absent.
    return [line.rstrip() for line in re.sub(r"\n{3,}", "\n\n", text).strip().split("\n")]


def safe_prose(text: str, parsed: ParsedFile) -> str:
    """Return a sentence as it can stand in one of the file's docs."""
    return parsed.language.escape(_writable(text, parsed))


def wrapped(text: str, width: int, first_indent: str, later_indent: str) -> list[str]:
    """Break prose into lines, none of which starts with what could be read as markup."""
    lines = textwrap.wrap(
        _SPACE_BEFORE_MARKUP.sub(_UNBREAKABLE, text),
        width,
        initial_indent=first_indent,
        subsequent_indent=later_indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace(_UNBREAKABLE, " ") for line in lines]


def _writable(text: str, parsed: ParsedFile) -> str:
    """Replace what is not ASCII unless the file has it already, and so can surely hold it."""

    def ascii_form(character: str) -> str:
        if character.isascii() or character.encode() in parsed.source.code:
            return character
        decomposed = unicodedata.normalize("NFKD", character.translate(_LOOKALIKES))
        return decomposed.encode("ascii", "ignore").decode() or "?"

    return text if text.isascii() else "".join(map(ascii_form, text))


def _can_be_listed(signature: Signature) -> bool:
    """Names and types are copied from the code, where a literal may hold a control character."""
    copied = [parameter.name + parameter.type for parameter in signature.parameters]
    copied += [signature.return_type, signature.yield_type]
    return not any(map(_CONTROL.search, (*copied, *signature.type_parameters, *signature.raises)))


def _check_output(text: str) -> None:
    if not text.strip():
        raise ValueError("it writes nothing")
    if len(text) > _MAX_DOC_LENGTH:
        raise ValueError(f"it writes more than {_MAX_DOC_LENGTH} characters")
    if found := _CONTROL.search(text):
        raise ValueError(f"it writes the control character {found[0]!r}")


def _wrap(context: "Context", text: str, indent: int = 0, hang: int = 0, reserve: int = 0) -> str:
    text = _SPACE_AFTER_TAG.sub(rf"\1{_UNBREAKABLE}", text)
    return "\n".join(wrapped(text, context["width"] - reserve, " " * indent, " " * (indent + hang)))


def _first_fitting(context: "Context", choices: list[Any]) -> Any:
    return next((text for text in choices if len(text) <= context["width"]), choices[-1])


@cache
def _environment(own_templates: Path | None) -> "Environment":
    from jinja2 import pass_context

    environment = new_environment(own_templates)
    environment.filters |= {
        "wrap": pass_context(_wrap),
        "first_fitting": pass_context(_first_fitting),
    }
    return environment
