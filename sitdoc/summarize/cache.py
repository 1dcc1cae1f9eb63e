"""Keeps drafts, withheld ones too, so that a rerun resumes and repeats itself exactly."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any

from sitdoc.summarize.request import Draft, Model, Relay, Request


class CachedModel(Relay):
    """A model that asks another only what it has not asked before.

    A cache that cannot be read or written costs time and nothing else.
    """

    def __init__(self, model: Model, file: Path) -> None:
        super().__init__(model)
        self._file = file

    def draft(self, requests: Sequence[Request]) -> Iterator[tuple[int, list[Draft]]]:
        # Only a hash of the code is stored.
        keys = [hashlib.sha256(repr((self.identity, r)).encode()).digest() for r in requests]
        unknown: dict[bytes, list[int]] = {}
        with closing(self._open()) as database:
            for index, key in enumerate(keys):
                if drafts := _read(database, key):
                    yield index, drafts
                else:
                    unknown.setdefault(key, []).append(index)

            groups = list(unknown.values())
            for position, drafts in self._model.draft([requests[group[0]] for group in groups]):
                row = (keys[groups[position][0]], json.dumps([astuple(draft) for draft in drafts]))
                with suppress(sqlite3.Error):
                    database.execute("INSERT OR REPLACE INTO drafts VALUES (?, ?)", row)
                yield from ((index, drafts) for index in groups[position])

    def _open(self) -> sqlite3.Connection:
        with suppress(OSError, sqlite3.Error):
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                return _connect(self._file)
            except sqlite3.OperationalError:
                raise  # locked or read-only, but sound
            except sqlite3.DatabaseError:
                self._file.unlink()
                return _connect(self._file)
        return _connect(":memory:")


def _connect(file: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(file, isolation_level=None)
    try:
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE IF NOT EXISTS drafts (key BLOB PRIMARY KEY, drafts TEXT)")
    except sqlite3.Error:
        database.close()
        raise
    return database


def _read(database: sqlite3.Connection, key: bytes) -> list[Draft] | None:
    with suppress(sqlite3.Error, ValueError, TypeError):
        for (stored,) in database.execute("SELECT drafts FROM drafts WHERE key = ?", (key,)):
            return [_draft(*each) for each in json.loads(stored)]
    return None


def _draft(text: str, confidence: float, shorter: list[Any]) -> Draft:
    return Draft(text, confidence, tuple(_draft(*each) for each in shorter))
