"""The languages that sitdoc reads. Each is loaded when a file first needs it."""

from enum import StrEnum, auto
from importlib import import_module
from pathlib import PurePath

from sitdoc.syntax.language import Language

# The module in this package, and its `Language`, for each suffix.
_BY_SUFFIX = {
    ".py": "python:PYTHON",
    ".js": "javascript:JAVASCRIPT",
    ".jsx": "javascript:JAVASCRIPT",
    ".mjs": "javascript:JAVASCRIPT",
    ".cjs": "javascript:JAVASCRIPT",
    ".ts": "typescript:TYPESCRIPT",
    ".mts": "typescript:TYPESCRIPT",
    ".cts": "typescript:TYPESCRIPT",
    ".tsx": "typescript:TSX",
    ".java": "java:JAVA",
    ".go": "go:GO",
    ".rs": "rust:RUST",
    ".rb": "ruby:RUBY",
    ".php": "php:PHP",
}
SUFFIXES = tuple(_BY_SUFFIX)
NAMES = tuple(dict.fromkeys(entry.partition(":")[0] for entry in _BY_SUFFIX.values()))


class PythonStyle(StrEnum):
    """Python's conventions, the default first. Settings name them before any grammar is loaded."""

    GOOGLE = auto()
    NUMPY = auto()
    SPHINX = auto()


def is_source(path: PurePath) -> bool:
    """Tell whether a file's suffix, in any case, is one of `SUFFIXES`."""
    return path.suffix.lower() in _BY_SUFFIX


def language_of(path: PurePath) -> Language:
    """Return the language of a file that `is_source`."""
    return _load(_BY_SUFFIX[path.suffix.lower()])


def language_named(name: str) -> Language:
    """Return the language for one of `NAMES`."""
    return _load(f"{name}:{name.upper()}")


def _load(entry: str) -> Language:
    module, _, attribute = entry.partition(":")
    language: Language = getattr(import_module(f"{__name__}.{module}"), attribute)
    return language
