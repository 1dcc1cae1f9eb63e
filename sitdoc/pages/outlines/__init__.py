"""Reads what a file offers to its users. Each language's module is loaded when it is needed."""

import re
from importlib import import_module
from pathlib import Path

from sitdoc.pages.api import Module
from sitdoc.pages.outlines.base import root_of
from sitdoc.syntax.reader import Reader

# Tests, examples and build scripts: nobody imports them.
_NOT_API = re.compile(
    r"^(test|spec|benches|benchmarks|examples?)/"
    r"|(^|/)(tests|__tests__|__mocks__|src/test)/"
    r"|(^|/)(test_[^/]*\.(py|rb)|[^/]*_(test|spec)\.(py|go|rb)|conftest\.py|tests\.rs)$"
    r"|\.(test|spec|cy|stories|config|min)\.[cm]?[jt]sx?$"
    r"|^(setup\.py|noxfile\.py|docs?/(source/)?conf\.py|build\.rs)$"
)


def is_api(path: Path) -> bool:
    return not _NOT_API.search(path.relative_to(root_of(path.parent)).as_posix())


def outline(reader: Reader, nested: bool) -> list[Module]:
    """Return a file's modules; `nested` adds the definitions inside functions."""
    name = "javascript" if reader.language.name == "typescript" else reader.language.name
    modules: list[Module] = import_module(f"{__name__}.{name}").Outliner(reader, nested).read()
    return modules
