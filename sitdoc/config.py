"""Settings: from `sitdoc.toml` or `[tool.sitdoc]`, and then from flags."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from sitdoc.discover import Patterns
from sitdoc.errors import SitdocError
from sitdoc.syntax.definition import Definition, Skip

PYTHON_STYLES = ("google", "numpy", "sphinx")
# The others are the user's own wish, or places where no doc can safely go.
_OPT_INS = {
    skip.name.lower(): skip
    for skip in Skip
    if skip not in (Skip.MARKED, Skip.CROWDED, Skip.UNPARSED)
}


@dataclass(frozen=True)
class Settings:
    """None stands for a value that is taken from the project or from the model."""

    all: bool = False
    document: frozenset[Skip] = frozenset()
    exclude: tuple[Patterns, ...] = ()
    line_length: int | None = None
    min_confidence: float | None = None
    model: str | None = None
    style: str | None = None
    summary_only: bool = False
    sync: bool = False
    templates: Path | None = None

    def covers(self, definition: Definition) -> bool:
        return self.all or definition.public

    def skip_for(self, definition: Definition) -> Skip | None:
        return None if definition.skip in self.document else definition.skip

    def wants(self, definition: Definition) -> bool:
        return self.covers(definition) and not self.skip_for(definition)

    def with_flags(self, exclude: list[str] | None = None, **flags: Any) -> "Settings":
        """Apply the flags that were given; excludes add to those in the file."""
        given = {name: value for name, value in flags.items() if value not in (None, False)}
        if flags.get("min_confidence") is not None:
            given["min_confidence"] = flags["min_confidence"]
        more = (
            (Patterns.of(Path.cwd(), (p.removeprefix("./") for p in exclude)),) if exclude else ()
        )
        return replace(self, exclude=self.exclude + more, **given)


def load_settings(folder: Path) -> Settings:
    """Read the nearest settings at or above a folder."""
    for each in (folder, *folder.parents):
        if (file := each / "sitdoc.toml").is_file():
            return _parse(read_toml(file), file)
        file = each / "pyproject.toml"
        if (table := read_toml(file).get("tool", {}).get("sitdoc")) is not None:
            return _parse(table, file)
    return Settings()


@cache
def read_toml(file: Path) -> dict[str, Any]:
    """Return a file's tables, or none if it does not exist."""
    try:
        return tomllib.loads(file.read_text("utf-8-sig")) if file.is_file() else {}
    except (OSError, ValueError) as error:
        raise SitdocError(f"{file}: {error}") from error


def _parse(table: dict[str, Any], file: Path) -> Settings:
    # For each key: what it must be, the test for that, and how it becomes a setting.
    keys: dict[str, tuple[str, Callable[[Any], bool], Callable[[Any], Any]]] = {
        "all": ("true or false", _is(bool), bool),
        "document": (
            f"a list of {', '.join(_OPT_INS)}",
            lambda value: _is_texts(value) and set(value) <= set(_OPT_INS),
            lambda value: frozenset(_OPT_INS[name] for name in value),
        ),
        "exclude": ("a list of patterns", _is_texts, lambda v: (Patterns.of(file.parent, v),)),
        "line-length": ("a whole number above 0", lambda v: _is(int)(v) and v > 0, int),
        "min-confidence": ("from 0 to 1", lambda v: _is(int, float)(v) and 0 <= v <= 1, float),
        "model": (
            "a name, folder or Hub id",
            _is(str),
            lambda value: str(file.parent / value) if (file.parent / value).is_dir() else value,
        ),
        "style": (f"one of {', '.join(PYTHON_STYLES)}", lambda v: v in PYTHON_STYLES, str),
        "summary-only": ("true or false", _is(bool), bool),
        "templates": (
            "a folder that exists",
            lambda value: _is(str)(value) and (file.parent / value).is_dir(),
            lambda value: file.parent / value,
        ),
    }
    values = {}
    for key, value in table.items():
        if key not in keys:
            nearest = get_close_matches(key, keys, n=1, cutoff=0)[0]
            raise SitdocError(f"{file}: unknown setting `{key}`; did you mean `{nearest}`?")
        expected, is_valid, convert = keys[key]
        if not is_valid(value):
            raise SitdocError(f"{file}: `{key}` must be {expected}, not {value!r}")
        values[key.replace("-", "_")] = convert(value)
    return Settings(**values)


def _is(*types: type) -> Callable[[Any], bool]:
    return lambda value: type(value) in types


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
