"""Which names of a module such as `_impl.py` its package offers to others."""

import re
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from sitdoc.syntax import neighbours
from sitdoc.syntax.limits import read_capped

_PASSED_ON = re.compile(r"""["'](\w+)["']|\b(\w++)(?: as \2\b| import \*)""")


def is_withheld(module: Path, name: str) -> bool:
    """Tell whether a module is private, and nothing around it passes on the module or the name."""
    if not module.stem.startswith("_") or module.stem.startswith("__"):
        return False
    offers = _offers_around(module.absolute().parent)
    return bool(offers) and all(each.isdisjoint((module.stem, name)) for each in offers)


@neighbours.remembered
def _offers_around(folder: Path) -> list[frozenset[str]]:
    return [_offered(package) for package in takewhile(_is_package, (folder, *folder.parents))]


@neighbours.remembered
def _offered(package: Path) -> frozenset[str]:
    """Return the words in a package's `__init__.py`, and what its public modules re-export."""
    words = re.findall(r"\w+", neighbours.text(package / "__init__.py") or "")
    passed_on = _PASSED_ON.findall(_public_code(package).decode(errors="replace"))
    return frozenset((*words, *map("".join, passed_on)))


@neighbours.watched
def _public_code(package: Path) -> bytes:
    modules = []
    for file in sorted(package.glob("[!_]*.py")):
        with suppress(OSError):
            if file.is_file():  # reading a named pipe would never end
                modules.append(read_capped(file))
    return b"\n".join(modules)


def _is_package(folder: Path) -> bool:
    return neighbours.is_file(folder / "__init__.py")
