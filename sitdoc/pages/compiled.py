"""Keeps compiled templates, since compiling takes longer than rendering a small project."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from jinja2.bccache import Bucket, BytecodeCache

from sitdoc.atomic import clear_leftovers, temporary_in


class CompiledTemplates(BytecodeCache):
    """Unlike Jinja's own cache, it runs no damaged code, and a full disk does not fail it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            seal, _, code = (self._folder / bucket.key).read_bytes().partition(b"\n")
            if seal == _seal(code):
                bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        code = bucket.bytecode_to_string()
        with suppress(OSError):
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(exist_ok=True)
            clear_leftovers(self._folder)
            with temporary_in(self._folder) as temporary:
                temporary.write_bytes(_seal(code) + b"\n" + code)
                temporary.replace(self._folder / bucket.key)


def _seal(code: bytes) -> bytes:
    return sha256(code).hexdigest().encode()
