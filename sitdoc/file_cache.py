"""Keeps bytes in a folder. If it is damaged or cannot be written, that only costs time."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from sitdoc.atomic import clear_leftovers, temporary_in
from sitdoc.folders import make_private


class FileCache:
    """One file for each key. What another `version` has kept counts as absent."""

    def __init__(self, folder: Path, version: bytes = b"") -> None:
        self._folder = folder
        self._version = version
        self._is_ready = False

    def get(self, key: str) -> bytes | None:
        with suppress(OSError):
            seal, _, body = self._file(key).read_bytes().partition(b"\n")
            if seal == self._seal(key, body):
                return body
        return None

    def put(self, key: str, body: bytes) -> None:
        with suppress(OSError):
            if not self._is_ready:
                make_private(self._folder)
                clear_leftovers(self._folder)
                self._is_ready = True
            with temporary_in(self._folder) as temporary:
                temporary.write_bytes(self._seal(key, body) + b"\n" + body)
                temporary.replace(self._file(key))

    def _file(self, key: str) -> Path:
        return self._folder / sha256(os.fsencode(key)).hexdigest()[:32]

    def _seal(self, key: str, body: bytes) -> bytes:
        return sha256(self._version + os.fsencode(key) + body).hexdigest().encode()
