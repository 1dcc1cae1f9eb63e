"""Reads the settings of a project's other tools, which may hold anything."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from sitdoc.config import read_toml
from sitdoc.errors import SitdocError


def ruff_tables(folder: Path) -> Iterator[dict[str, Any]]:
    """Yield the ruff settings in a folder, and then those that they extend."""
    files = [folder / name for name in (".ruff.toml", "ruff.toml", "pyproject.toml")]
    for file in files:
        table = tables_in(file)
        ruff = value_at(table, "tool", "ruff") if file.name == "pyproject.toml" else table
        if ruff and isinstance(ruff, dict):
            yield ruff
            extended = (file.parent / Path(str(ruff.get("extend", file))).expanduser()).resolve()
            files += [] if extended in files else [extended]


def tables_in(file: Path) -> dict[str, Any]:
    # A template's or a fixture's settings need not be TOML, and must not end the run.
    with suppress(SitdocError):
        return read_toml(file)
    return {}


def value_at(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table
