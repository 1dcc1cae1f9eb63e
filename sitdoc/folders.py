"""The folders that sitdoc works from: a file's project, and the user's cache."""

import os
import stat
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

_MANIFESTS = (
    "pyproject.toml",
    "setup.py",
    "sitdoc.toml",
    "package.json",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "go.mod",
    "Cargo.toml",
    "Gemfile",
    "composer.json",
)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("sitdoc", appauthor=False)


def make_private(folder: Path) -> None:
    """Make a folder, and those above it that are missing, for the user alone."""
    if not os.path.lexists(folder.parent) and folder.parent != folder:
        make_private(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)


def repository_root(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def has_manifest(folder: Path) -> bool:
    return any((folder / name).is_file() for name in _MANIFESTS)


def is_project(folder: Path) -> bool:
    return has_manifest(folder) or (folder / ".git").exists()


def is_junction(folder: Path) -> bool:
    """Tell whether it is the kind of Windows link that Python takes for a plain folder."""
    if sys.platform == "win32":
        with suppress(OSError):
            return folder.lstat().st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


@cache
def project_root(folder: Path) -> Path:
    """Return the nearest folder with a manifest or a repository, else the one above a package."""
    for each in (folder, *folder.parents):
        if is_project(each):
            return each
    return next((f for f in (folder, *folder.parents) if not (f / "__init__.py").exists()), folder)


def path_in_project(file: Path) -> Path:
    """Return a file's path as the model reads it, which is the same on every machine."""
    return file.relative_to(project_root(file.parent))


def relative_name(path: Path, start: Path) -> str:
    """Spell the way from a folder to a path, with forward slashes on every system."""
    with suppress(ValueError):  # no such way leads to another drive
        path = Path(os.path.relpath(path, start))
    return path.as_posix()
