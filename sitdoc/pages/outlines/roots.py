"""Where a file stands in its project, which is what its module is named by."""

import re
from functools import cache
from pathlib import Path

from sitdoc.folders import is_project, project_root
from sitdoc.pages.api import Key

# Tests, examples and build scripts: nobody imports them.
_NOT_API = re.compile(
    r"^(test|spec|benches|benchmarks|examples?)/"
    r"|(^|/)([Tt]ests|__tests__|__mocks__|src/test)/"
    r"|(^|/)(test_[^/]*\.(py|rb)|[^/]*_(test|spec)\.(py|go|rb)|conftest\.py|tests\.rs)$"
    r"|\.(test|spec|cy|stories|config|min)\.[cm]?[jt]sx?$"
    r"|^(setup\.py|noxfile\.py|docs?/(source/)?conf\.py|build\.rs)$"
)
_SOURCE_FOLDERS = ("src", "lib", "python", "source")


def is_api(path: Path) -> bool:
    return not _NOT_API.search(path.relative_to(root_of(path.parent)).as_posix())


@cache
def root_of(folder: Path) -> Path:
    """Return the folder that modules are named from, even where no project marks one."""
    root = project_root(folder)
    if is_project(root) or root != folder:
        return root
    if sources := next((f for f in (root, *root.parents[:4]) if f.name in ("src", "lib")), None):
        return sources.parent
    return Path.cwd() if root.is_relative_to(Path.cwd()) else root


@cache
def python_package(folder: Path) -> Key:
    """Return the name by which a folder is imported; it need not hold an `__init__.py`."""
    root = root_of(folder)
    if not is_project(root):
        # With no project to go by, look just far enough for a `src` or for a package above.
        near = (root, *root.parents[:2]) if _has_init(folder) else (folder, *folder.parents[:2])
        if package := next(filter(_has_init, near), None):
            root = project_root(package)
        root = next((each for each in near if each.name == "src"), root)
    elif _has_init(root):
        root = root.parent
    steps: list[str] = []
    while folder != root and folder.name.isidentifier():
        if folder.name in _SOURCE_FOLDERS and not (_has_init(folder) or _has_init(folder.parent)):
            break
        steps.append(folder.name)
        folder = folder.parent
    return tuple(reversed(steps))


def _has_init(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()
