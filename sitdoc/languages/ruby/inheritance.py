"""What a Ruby class inherits from other files, which by custom are named after their classes."""

import re
from functools import lru_cache
from pathlib import Path

_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_METHOD = re.compile(r"^[ \t]*def ((?:self\.)?\w+[?!=]?)", re.MULTILINE)


def file_stem(constant: str) -> str:
    """Return `net/http_server` for `Net::HTTPServer`."""
    return _WORD_START.sub("_", constant).lower().replace("::", "/").strip("/")


def methods_of(superclass: str, heir: Path, depth: int) -> frozenset[str]:
    """Return the methods in a superclass's file, looking up to `depth` folders above the heir."""
    if re.fullmatch(r"[\w:]+", superclass):
        for folder in heir.absolute().parents[: depth + 1]:
            file = folder / f"{file_stem(superclass)}.rb"
            try:
                if file != heir.absolute():
                    return _methods_in(file, file.stat().st_mtime_ns)
            except OSError:
                continue
    return frozenset()


@lru_cache(maxsize=1024)
def _methods_in(file: Path, modified: int) -> frozenset[str]:
    return frozenset(_METHOD.findall(file.read_text("utf-8", errors="replace")))
