"""A project's habits: the line length that its tools enforce, and its style of docstring."""

import configparser
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from sitdoc.config import PYTHON_STYLES, Settings, read_toml
from sitdoc.discover import discover
from sitdoc.docstrings.render import Style
from sitdoc.errors import SitdocError
from sitdoc.folders import project_root
from sitdoc.languages import PythonStyle
from sitdoc.syntax.language import Language
from sitdoc.syntax.limits import read_capped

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
        line_length = settings.line_length or _python_line_length(folder)
    else:
        convention, line_length = language.conventions[0], settings.line_length
    line_length = line_length or _editorconfig_line_length(path) or language.line_length
    may_wrap = language.summary_margin is None or not _lints_summary_line(folder)
    return Style(convention, line_length, settings.templates, may_wrap)


@cache
def _python_line_length(folder: Path) -> int | None:
    """Return the strictest limit set in the nearest folder that sets one."""
    for each in (folder, *folder.parents):
        tools = _tables(each / "pyproject.toml").get("tool", {})
        limits = [_at(tools, "black", "line-length"), _at(tools, "black", "line_length")]
        for ruff in _ruff_tables(each):
            limits.append(ruff.get("line-length"))
            for key in ("max-doc-length", "max-line-length"):
                limits.append(_at(ruff, "lint", "pycodestyle", key))
        for name in ("setup.cfg", "tox.ini", ".flake8"):
            parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes="#")
            with suppress(configparser.Error, ValueError):
                parser.read(each / name, "utf-8-sig")
                for key in ("max-line-length", "max_line_length", "max-doc-length"):
                    limits.append(parser.getint("flake8", key, fallback=None))
        if numbers := [limit for limit in limits if isinstance(limit, int)]:
            return min(numbers)
        if (each / ".git").exists():
            break
    return None


def _editorconfig_line_length(path: Path) -> int | None:
    import editorconfig

    with suppress(editorconfig.EditorConfigError, KeyError, ValueError):
        return int(editorconfig.get_properties(str(path))["max_line_length"])
    return None


@cache
def _linted_style(folder: Path) -> str | None:
    for each in (folder, *folder.parents):
        for ruff in _ruff_tables(each):
            convention = _at(ruff.get("lint", ruff), "pydocstyle", "convention")
            if convention in PYTHON_STYLES:
                return str(convention)
    return None


@cache
def _lints_summary_line(folder: Path) -> bool:
    """Tell whether the nearest ruff settings turn on D205, which a wrapped summary fails."""
    found = (list(_ruff_tables(each)) for each in (folder, *folder.parents))
    tables = [ruff.get("lint", ruff) for ruff in next(filter(None, found), ())]

    def precision(key: str) -> int:
        lists = [_at(table, name) for table in tables for name in (key, f"extend-{key}")]
        rules = [rule for each in lists if isinstance(each, list) for rule in each]
        return max((_D205.index(rule) for rule in rules if rule in _D205), default=-1)

    return precision("select") > precision("ignore")


def _ruff_tables(folder: Path) -> Iterator[dict[str, Any]]:
    """Yield the ruff settings in a folder, and then those that they extend."""
    files = [folder / name for name in (".ruff.toml", "ruff.toml", "pyproject.toml")]
    for file in files:
        table = _tables(file)
        ruff = _at(table, "tool", "ruff") if file.name == "pyproject.toml" else table
        if ruff and isinstance(ruff, dict):
            yield ruff
            extended = (file.parent / Path(str(ruff.get("extend", file))).expanduser()).resolve()
            files += [] if extended in files else [extended]


@cache
def _usual_style(root: Path) -> str:
    files = [file for file in discover([root]).files if file.suffix.lower() == ".py"]
    votes = Counter({PYTHON_STYLES[0]: 0})
    for file in files[:: len(files) // _SAMPLED_FILES + 1]:
        with suppress(OSError):
            code = read_capped(file)
            votes.update({style: len(sign.findall(code)) for style, sign in _STYLE_SIGNS.items()})
    return votes.most_common(1)[0][0]


def _tables(file: Path) -> dict[str, Any]:
    # A template's or a fixture's settings need not be TOML, and must not end the run.
    with suppress(SitdocError):
        return read_toml(file)
    return {}


def _at(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table
