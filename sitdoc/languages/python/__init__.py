"""Python."""

import tree_sitter_python

from sitdoc.languages import PythonStyle
from sitdoc.languages.python.reader import PythonReader
from sitdoc.syntax.language import Language, Voice

_QUOTES = '"""'


def _escape(prose: str) -> str:
    # doctest takes a line that starts like this for an example.
    return f"`>>>`{prose[3:]}" if prose.startswith(">>>") else prose


def _quote(lines: list[str], width: int) -> list[str]:
    text = "\n".join(lines) + ("\n" if len(lines) > 1 else "")
    prefix = ""
    if _QUOTES in text or text.startswith('"') or text.endswith(('"', "\\")):
        text = text.replace("\\", "\\\\").replace('"', '\\"')
    elif "\\" in text:
        prefix = "r"
    return f"{prefix}{_QUOTES}{text}{_QUOTES}".split("\n")


PYTHON = Language(
    name="python",
    load_grammar=tree_sitter_python.language,
    query_files=("python.scm",),
    reader=PythonReader,
    conventions=tuple(PythonStyle),
    voice=Voice.IMPERATIVE,
    line_length=88,
    escape=_escape,
    delimit=_quote,
    margin=0,
    skip_comment="# sitdoc: skip",
    summary_margin=2 * len(_QUOTES),
)
