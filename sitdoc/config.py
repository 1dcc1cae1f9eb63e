"""Settings: from `sitdoc.toml` or `[tool.sitdoc]`, and then from flags."""

import os
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from sitdoc.errors import SitdocError, suggestion
from sitdoc.folders import repository_root
from sitdoc.languages import PythonStyle
from sitdoc.patterns import Patterns
from sitdoc.syntax.definition import Definition, Skip

PYTHON_STYLES = tuple(PythonStyle)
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
    hook_seconds: float = 30
    line_length: int | None = None
    min_confidence: float | None = None
    model: str | None = None
    source_url: str | None = None
    style: str | None = None
    summary_only: bool = False
    sync: bool = False
    templates: Path | None = None
    # What the flags gave, if these settings were read from a project.
    flags: Mapping[str, Any] | None = field(default=None, compare=False)

    def at(self, folder: Path) -> "Settings":
        """Return the settings for the files in a folder: the nearest, under the same flags."""
        if self.flags is None:
            return self
        nearest = _nearest(folder)
        exclude = nearest.exclude + self.flags.get("exclude", ())
        return replace(nearest, **{**self.flags, "exclude": exclude}, flags=self.flags)

    def excludes_in(self, folder: Path) -> tuple[Patterns, ...]:
        # A project that one is working in is not hidden by the settings of a project around it.
        here = Path.cwd()
        return self.at(here if here.is_relative_to(folder) else folder).exclude

    @property
    def coverage(self) -> "Settings":
        """Only the settings that decide which definitions count."""
        return Settings(all=self.all, document=self.document)

    def covers(self, definition: Definition) -> bool:
        return self.all or definition.public

    def skip_for(self, definition: Definition) -> Skip | None:
        return None if definition.skip in self.document else definition.skip

    def wants(self, definition: Definition) -> bool:
        return self.covers(definition) and not self.skip_for(definition)


def load_settings(folder: Path, exclude: list[str] | None = None, **flags: Any) -> Settings:
    """Read the nearest settings, under the flags that are not None. Excludes add up."""
    given = {name: value for name, value in flags.items() if value is not None}
    if exclude:
        patterns = (pattern.replace(os.sep, "/") for pattern in exclude)
        given["exclude"] = (Patterns.typed(Path.cwd(), patterns),)
    return Settings(flags=given).at(folder)


@cache
def _nearest(folder: Path) -> Settings:
    own, shared = folder / "sitdoc.toml", folder / "pyproject.toml"
    # A file that does not name sitdoc need not be valid: it may be a project template's.
    with suppress(OSError):  # a folder that cannot be entered is reported with its files
        if own.is_file():
            return _parse(read_toml(own), own)
        if shared.is_file() and b"sitdoc" in shared.read_bytes():
            tools = read_toml(shared).get("tool")
            if isinstance(tools, dict) and "sitdoc" in tools:
                return _parse(tools["sitdoc"], shared)
    return Settings() if folder == folder.parent else _nearest(folder.parent)


@cache
def read_toml(file: Path) -> dict[str, Any]:
    """Return a file's tables, or none if it does not exist."""
    try:
        return tomllib.loads(file.read_text("utf-8-sig")) if file.is_file() else {}
    except UnicodeError as error:
        raise SitdocError(f"{file} is not UTF-8: {error}") from error
    except RecursionError as error:
        raise SitdocError(f"{file}: its values nest too deeply") from error
    except (OSError, ValueError) as error:
        raise SitdocError(f"{file}: {error}") from error


def _parse(table: Any, file: Path) -> Settings:
    if not isinstance(table, dict):
        raise SitdocError(f"{file}: `tool.sitdoc` must be a table, not {table!r}")
    folder = file.parent
    # For each key: what it must be, the test for that, and how it becomes a setting.
    keys: dict[str, tuple[str, Callable[[Any], bool], Callable[[Any], Any]]] = {
        "all": ("true or false", _is(bool), bool),
        "document": (
            f"a list of {', '.join(_OPT_INS)}",
            lambda value: _is_texts(value) and set(value) <= set(_OPT_INS),
            lambda value: frozenset(_OPT_INS[name] for name in value),
        ),
        "exclude": ("a list of patterns", _is_texts, lambda v: (Patterns.typed(folder, v),)),
        "hook-seconds": ("a number, 0 or more", lambda v: _is(int, float)(v) and v >= 0, float),
        "line-length": ("a whole number above 0", lambda v: _is(int)(v) and v > 0, int),
        "min-confidence": ("from 0 to 1", lambda v: _is(int, float)(v) and 0 <= v <= 1, float),
        "model": ("a name, folder or Hub id", _is(str), lambda value: _model(value, folder)),
        "source-url": (
            "an address that starts with http:// or https://",
            lambda value: _is(str)(value) and value.startswith(("http://", "https://")),
            str,
        ),
        "style": (f"one of {', '.join(PYTHON_STYLES)}", lambda v: v in PYTHON_STYLES, str),
        "summary-only": ("true or false", _is(bool), bool),
        "sync": ("true or false", _is(bool), bool),
        "templates": (
            "a folder inside the project",
            lambda value: _is(str)(value) and _is_own_folder(folder / value, folder),
            lambda value: (folder / value).resolve(),
        ),
    }
    values = {}
    for key, value in table.items():
        if key not in keys:
            raise SitdocError(f"{file}: unknown setting `{key}`{suggestion(key, keys, likeness=0)}")
        expected, is_valid, convert = keys[key]
        if not is_valid(value):
            choices = {"document": _OPT_INS, "style": PYTHON_STYLES}.get(key, ())
            given = value if isinstance(value, list) else [value]
            wrong = next((str(each) for each in given if str(each) not in choices), "")
            hint = suggestion(wrong, choices)
            raise SitdocError(f"{file}: `{key}` must be {expected}, not {value!r}{hint}")
        values[key.replace("-", "_")] = convert(value)
    return Settings(**values)


def _model(value: str, folder: Path) -> str:
    # A package of the project may well be called `base` too.
    is_folder = value.startswith(".") or os.path.isfile(folder / value / "config.json")  # noqa: PTH113
    return str(folder / value) if is_folder else value


def _is_own_folder(path: Path, folder: Path) -> bool:
    """A cloned project's settings must not reach the user's other files."""
    top = repository_root(folder) or folder
    return os.path.isdir(path) and path.resolve().is_relative_to(top)  # noqa: PTH112


def _is(*types: type) -> Callable[[Any], bool]:
    return lambda value: type(value) in types


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
