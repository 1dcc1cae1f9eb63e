"""The first stages, which every command shares."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sitdoc.docstrings.drift import Comparison
from sitdoc.errors import FileError
from sitdoc.git import committed
from sitdoc.languages import language_of
from sitdoc.syntax import neighbours
from sitdoc.syntax.extract import ParsedFile, decode, extract
from sitdoc.syntax.limits import read_capped
from sitdoc.syntax.source import Source

_committed = neighbours.watched(committed)


def parse(path: Path, read: Callable[[Path], bytes] = read_capped) -> ParsedFile:
    return extract(path, _saved(path, read), language_of(path))


def source_of(path: Path) -> Source:
    return decode(path, _saved(path, read_capped), language_of(path))


def _saved(path: Path, read: Callable[[Path], bytes]) -> bytes:
    try:
        return read(path)
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}") from error


def compared(parsed: ParsedFile) -> Comparison:
    def as_committed() -> ParsedFile | None:
        with suppress(FileError):
            if saved := _committed(parsed.source.path):
                return extract(parsed.source.path, saved, parsed.language)
        return None

    return Comparison(parsed, as_committed)
