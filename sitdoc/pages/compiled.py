"""Keeps compiled templates, since compiling takes longer than rendering a small project."""

from pathlib import Path

from jinja2.bccache import Bucket, BytecodeCache

from sitdoc.file_cache import FileCache


class CompiledTemplates(BytecodeCache):
    """Unlike Jinja's own cache, it runs no damaged code, and a full disk does not fail it."""

    def __init__(self, folder: Path) -> None:
        self._files = FileCache(folder)

    def load_bytecode(self, bucket: Bucket) -> None:
        if code := self._files.get(bucket.key):
            bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._files.put(bucket.key, bucket.bytecode_to_string())
