"""Keeps drafts, withheld ones too, so that a rerun resumes and repeats itself exactly."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any

from sitdoc.folders import make_private
from sitdoc.summarize.request import Draft, Model, Relay, Request

_TABLE = "CREATE TABLE IF NOT EXISTS drafts (key BLOB PRIMARY KEY, drafts TEXT)"


class CachedModel(Relay):
    """A model that asks another only what it has not asked before.

    A cache that cannot be read or written costs time and one message, and nothing else.
    """

    def __init__(
        self, model: Model, file: Path, notify: Callable[[str], None] = lambda message: None
    ) -> None:
        super().__init__(model)
        self._file = file
        self._notify = notify
        self._has_complained = False

    def draft(self, requests: Sequence[Request]) -> Iterator[tuple[int, list[Draft]]]:
        # Only a hash of the code is stored.
        keys = [hashlib.sha256(repr((self.identity, r)).encode()).digest() for r in requests]
        known = self._read(keys)
        unknown: dict[bytes, list[int]] = {}
        for index, key in enumerate(keys):
            if key in known and len(known[key]) == len(requests[index].fields):
                yield index, known[key]
            else:
                unknown.setdefault(key, []).append(index)

        groups, is_writable = list(unknown.values()), True
        for position, drafts in self._model.draft([requests[group[0]] for group in groups]):
            # Each try at a cache that stays locked takes seconds.
            is_writable = is_writable and self._write(keys[groups[position][0]], drafts)
            yield from ((index, drafts) for index in groups[position])

    def _read(self, keys: list[bytes]) -> dict[bytes, list[Draft]]:
        known, query = {}, "SELECT CAST(drafts AS BLOB) FROM drafts WHERE key = ?"
        with self._tolerated(), closing(self._connect()) as database:
            for key in keys:
                for (stored,) in database.execute(query, (key,)).fetchall():
                    with suppress(ValueError, TypeError):  # drafted again, and overwritten
                        known[key] = [_draft(*each) for each in json.loads(stored)]
        return known

    def _write(self, key: bytes, drafts: list[Draft]) -> bool:
        row = (key, json.dumps([astuple(draft) for draft in drafts]))
        with self._tolerated(), closing(self._connect()) as database:
            database.execute("INSERT OR REPLACE INTO drafts VALUES (?, ?)", row)
            return True
        return False

    def _connect(self) -> sqlite3.Connection:
        """Open it for one use, since another run may put a new file in its place."""
        make_private(self._file.parent)
        database = sqlite3.connect(self._file, isolation_level=None)
        try:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(_TABLE)
        except sqlite3.Error:
            database.close()
            raise
        return database

    @contextmanager
    def _tolerated(self) -> Iterator[None]:
        try:
            try:
                yield
            except sqlite3.OperationalError:
                raise  # locked, full or read-only, but sound
            except (sqlite3.DatabaseError, UnicodeDecodeError):  # its message may quote the damage
                self._file.unlink(missing_ok=True)
                self._complain("was damaged, and starts again empty")
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            self._complain(f"cannot keep this run's drafts: {cause}")

    def _complain(self, fault: str) -> None:
        if not self._has_complained:
            self._has_complained = True
            self._notify(f"The cache {self._file} {fault}.")


def _draft(text: object, confidence: float, shorter: list[Any], least_likely: float) -> Draft:
    if not isinstance(text, str):
        raise TypeError("a draft is text")
    return Draft(
        text, float(confidence), tuple(_draft(*each) for each in shorter), float(least_likely)
    )
