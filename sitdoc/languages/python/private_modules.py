"""Which names of a module such as `_impl.py` its package offers to others."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

_PASSED_ON = re.compile(r"""["'](\w+)["']|\b(\w+) as \2\b|\b(\w+) import \*""")


def is_withheld(module: Path, name: str) -> bool:
    """Tell whether a module is private, and nothing around it passes on the module or the name."""
    if not module.stem.startswith("_") or module.stem.startswith("__"):
        return False
    folder = module.absolute().parent
    return _is_package(folder) and _offered(folder).isdisjoint((module.stem, name))


@lru_cache(maxsize=256)
def _offered(folder: Path) -> frozenset[str]:
    """Return the words in each enclosing `__init__.py`, and what public modules re-export."""
    words: set[str] = set()
    for package in takewhile(_is_package, (folder, *folder.parents)):
        for file in package.glob("*.py"):
            with suppress(OSError):
                if file.stem == "__init__":
                    words.update(re.findall(r"\w+", _text(file)))
                elif not file.stem.startswith("_"):
                    words.update(map("".join, _PASSED_ON.findall(_text(file))))
    return frozenset(words)


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()


def _text(file: Path) -> str:
    return file.read_text("utf-8", errors="replace")
