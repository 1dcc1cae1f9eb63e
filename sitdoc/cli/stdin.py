"""`annotate -`: an editor's unsaved text comes in on stdin, and goes back on stdout."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sitdoc.cli import console
from sitdoc.config import Settings
from sitdoc.discover import Discovery, why_passed_over

PATH = Path("-")


@dataclass
class Buffer:
    source: bytes

    def read(self, path: Path) -> bytes:
        return self.source


@contextmanager
def buffer() -> Iterator[Buffer]:
    """Read the source, and print it whatever happens, since the output replaces the user's text."""
    held = Buffer(sys.stdin.buffer.read())
    try:
        yield held
    finally:
        sys.stdout.buffer.write(held.source)
        sys.stdout.buffer.flush()


def discover(file: Path, settings: Settings) -> Discovery:
    if reason := why_passed_over(file, settings.excludes_in):
        console.say(f"{console.place(file)}: passed over, because {reason}")
    return Discovery([] if reason else [file.resolve()])
