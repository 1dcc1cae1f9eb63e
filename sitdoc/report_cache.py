"""Keeps each file's findings for as long as all that they rest on stays the same.

A report rests on sitdoc's own code, on the settings, and on every look at the disk that it took.
Contents are compared, never times. A cache that cannot be used costs time and nothing else.
"""

import hashlib
import json
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from sitdoc.config import Settings
from sitdoc.file_cache import FileCache
from sitdoc.findings import Coverage, FileReport, Finding, Rule
from sitdoc.results import Outcome, Status
from sitdoc.syntax.neighbours import Look

_PARSERS = ("tree_sitter", "libcst")
_RULES = {rule.value: rule for rule in Rule}

# For each file's name and settings: the looks that its report took, and the report.
_Shelf = dict[str, tuple[list[Look], Any]]


class ReportCache:
    """One file in `home` holds the reports on one folder's files, which share many looks."""

    def __init__(self, home: Path) -> None:
        self._files = FileCache(home, _version())
        self._shelf = cache(self._load)
        self._holds = cache(Look.still_holds)
        self._changed: set[str] = set()

    def get(self, path: Path, settings: Settings) -> FileReport | None:
        folder, key = _address(path, settings)
        looks, packed = self._shelf(folder).get(key, ((), None))
        return _unpacked(path, *packed) if packed and all(map(self._holds, looks)) else None

    def put(self, report: FileReport, settings: Settings, looks: set[Look]) -> None:
        # An error may be the machine's, and not the file's.
        if not report.error:
            folder, key = _address(report.path, settings)
            self._shelf(folder)[key] = (list(looks), _packed(report))
            self._changed.add(folder)

    def save(self) -> None:
        for folder in self._changed:
            with suppress(OSError):
                self._store(folder)

    def _store(self, folder: str) -> None:
        names = set(os.listdir(folder))  # noqa: PTH208
        numbers: dict[Look, int] = {}
        rows = {
            key: ([numbers.setdefault(look, len(numbers)) for look in looks], packed)
            for key, (looks, packed) in self._shelf(folder).items()
            if key.partition("/")[0] in names
        }
        body = json.dumps([list(numbers), rows], separators=(",", ":")).encode()
        self._files.put(folder, body)

    def _load(self, folder: str) -> _Shelf:
        listed, rows = json.loads(body) if (body := self._files.get(folder)) else ([], {})
        looks = list(map(Look._make, listed))
        return {key: ([looks[n] for n in row[0]], row[1]) for key, row in rows.items()}


def _address(path: Path, settings: Settings) -> tuple[str, str]:
    folder, name = os.path.split(path.absolute())
    return folder, f"{name}/{settings.all} {sorted(skip.name for skip in settings.document)}"


def _version() -> bytes:
    """Digest the interpreter's version, the parsers' and sitdoc's code, which may be edited."""
    digest = hashlib.sha256(sys.version.encode())
    for entry in sys.path:
        with suppress(OSError):
            # An installed package's version is in a name there; importlib.metadata is slow.
            names = sorted(name for name in os.listdir(entry) if name.startswith(_PARSERS))  # noqa: PTH208
            digest.update(os.fsencode("".join(names)))
    for folder, folders, names in os.walk(Path(__file__).parent):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith((".py", ".scm"))):
            digest.update(Path(folder, name).read_bytes())
    return digest.digest()


def _packed(report: FileReport) -> tuple[object, ...]:
    return (
        (report.coverage.documented, report.coverage.total),
        [(each.line, each.name, each.rule, each.message) for each in report.findings],
        report.unparsed_lines,
        [(each.name, each.line, each.reason) for each in report.skipped],
    )


def _unpacked(path: Path, counts: Any, findings: Any, unparsed: Any, skipped: Any) -> FileReport:
    return FileReport(
        path,
        Coverage(*counts),
        tuple(Finding(line, name, _RULES[rule], text) for line, name, rule, text in findings),
        unparsed_lines=tuple(unparsed),
        skipped=tuple(Outcome(name, line, Status.SKIPPED, why) for name, line, why in skipped),
    )
