"""The style of doc that a project's settings, linter and existing docs call for."""

import re
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

from sitdoc.config import PYTHON_STYLES, Settings
from sitdoc.discover import discover
from sitdoc.docstrings.render import Style
from sitdoc.folders import project_root
from sitdoc.languages import PythonStyle
from sitdoc.line_length import editorconfig_line_length, python_line_length
from sitdoc.syntax.language import Language
from sitdoc.syntax.limits import read_capped
from sitdoc.tool_settings import ruff_tables, value_at

_STYLE_SIGNS = {
    PythonStyle.GOOGLE: re.compile(
        rb"\n[ \t]+(?:Args|Arguments|Returns|Yields|Raises):[ \t]*\r?\n"
    ),
    PythonStyle.NUMPY: re.compile(rb"\n[ \t]+(?:Parameters|Returns|Yields|Raises)\r?\n[ \t]+---"),
    PythonStyle.SPHINX: re.compile(rb"\n[ \t]+:(?:param |returns?:|raises? )"),
}
_SAMPLED_FILES = 300
# The ways to name that rule of ruff's. A later one overrides an earlier one.
_D205 = ("ALL", "D", "D2", "D20", "D205")


def style_for(path: Path, language: Language, settings: Settings) -> Style:
    folder = path.parent
    if language.name == "python":
        convention = settings.style or _linted_style(folder) or _usual_style(project_root(folder))
        line_length = settings.line_length or python_line_length(folder)
    else:
        convention, line_length = language.conventions[0], settings.line_length
    line_length = line_length or editorconfig_line_length(path) or language.line_length
    may_wrap = language.summary_margin is None or not _lints_summary_line(folder)
    return Style(convention, line_length, settings.templates, may_wrap)


@cache
def _linted_style(folder: Path) -> str | None:
    for each in (folder, *folder.parents):
        for ruff in ruff_tables(each):
            convention = value_at(ruff.get("lint", ruff), "pydocstyle", "convention")
            if convention in PYTHON_STYLES:
                return str(convention)
    return None


@cache
def _lints_summary_line(folder: Path) -> bool:
    """Tell whether the nearest ruff settings turn on D205, which a wrapped summary fails."""
    found = (list(ruff_tables(each)) for each in (folder, *folder.parents))
    tables = [ruff.get("lint", ruff) for ruff in next(filter(None, found), ())]

    def precision(key: str) -> int:
        lists = [value_at(table, name) for table in tables for name in (key, f"extend-{key}")]
        rules = [rule for each in lists if isinstance(each, list) for rule in each]
        return max((_D205.index(rule) for rule in rules if rule in _D205), default=-1)

    return precision("select") > precision("ignore")


@cache
def _usual_style(root: Path) -> str:
    files = [file for file in discover([root]).files if file.suffix.lower() == ".py"]
    votes = Counter({PYTHON_STYLES[0]: 0})
    for file in files[:: len(files) // _SAMPLED_FILES + 1]:
        with suppress(OSError):
            code = read_capped(file)
            votes.update({style: len(sign.findall(code)) for style, sign in _STYLE_SIGNS.items()})
    return votes.most_common(1)[0][0]
