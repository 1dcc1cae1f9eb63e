"""The line length that a project's tools enforce."""

import configparser
from contextlib import suppress
from functools import cache
from pathlib import Path

from sitdoc.tool_settings import ruff_tables, tables_in, value_at


@cache
def python_line_length(folder: Path) -> int | None:
    """Return the strictest limit set in the nearest folder that sets one."""
    for each in (folder, *folder.parents):
        tools = tables_in(each / "pyproject.toml").get("tool", {})
        limits = [value_at(tools, "black", "line-length"), value_at(tools, "black", "line_length")]
        for ruff in ruff_tables(each):
            limits.append(ruff.get("line-length"))
            for key in ("max-doc-length", "max-line-length"):
                limits.append(value_at(ruff, "lint", "pycodestyle", key))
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


def editorconfig_line_length(path: Path) -> int | None:
    import editorconfig

    with suppress(editorconfig.EditorConfigError, KeyError, ValueError):
        return int(editorconfig.get_properties(str(path))["max_line_length"])
    return None
