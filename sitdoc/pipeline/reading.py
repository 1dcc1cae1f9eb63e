"""The first stages, which every command shares."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sitdoc.docstrings.drift import Comparison
from sitdoc.errors import FileError
from sitdoc.git import committed
from sitdoc.languages import language_of
from sitdoc.syntax.extract import ParsedFile, definitions_in, extract, read_code
from sitdoc.syntax.reader import Reader


def parse(path: Path, read: Callable[[Path], bytes] = Path.read_bytes) -> ParsedFile:
    return definitions_in(reader_for(path, read))


def reader_for(path: Path, read: Callable[[Path], bytes] = Path.read_bytes) -> Reader:
    try:
        return read_code(path, read(path), language_of(path))
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}") from error


def compared(parsed: ParsedFile) -> Comparison:
    def as_committed() -> ParsedFile | None:
        with suppress(FileError):
            if saved := committed(parsed.source.path):
                return extract(parsed.source.path, saved, parsed.language)
        return None

    return Comparison(parsed, as_committed)
