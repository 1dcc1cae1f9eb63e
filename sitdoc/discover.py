"""Finds the source files that are the project's own."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from sitdoc.errors import SitdocError
from sitdoc.folders import has_manifest, is_junction, repository_root
from sitdoc.languages import is_source
from sitdoc.patterns import Patterns

IGNORED = "an ignore file names it"

_NEVER_OURS = frozenset(
    """.git .hg .svn .bzr .direnv .eggs .nox .tox .venv .pyenv .pants.d .ipynb_checkpoints
    .mypy_cache .ruff_cache .pytest_cache .yarn .next .nuxt .gradle .bundle __pycache__
    __pypackages__ site-packages dist-packages node_modules bower_components buck-out _build
    vendor _vendor vendored _vendored third_party third-party thirdparty testdata""".split()
)
# These are also ordinary names for a package, so they count only at the top of a project.
_BUILD_OUTPUT = frozenset({"build", "dist", "target", "out", "venv", "coverage", "htmlcov"})
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


@dataclass
class Discovery:
    files: list[Path] = field(default_factory=list)
    # Paths that were asked for or linked to, each with why it is left out.
    passed_over: dict[Path, str] = field(default_factory=dict)
    unreadable: dict[Path, str] = field(default_factory=dict)


# Gives the patterns that hold for the entries of a folder.
Excludes = Callable[[Path], Iterable[Patterns]]


def discover(
    paths: Iterable[Path],
    excludes: Excludes = lambda folder: (),
    among: Iterable[Path] | None = None,
) -> Discovery:
    """Return the files as real, absolute paths, each once. Excludes hold for named paths too.

    With `among`, only those files are looked for, and only their folders are entered.
    """
    walk = _Walk(excludes, among)
    for path in paths:
        if not path.exists():
            raise SitdocError(f"{path}: no such file or folder")
        walk.named(path)
    walk.found.files = list(dict.fromkeys(walk.found.files))
    return walk.found


def why_passed_over(file: Path, excludes: Excludes) -> str | None:
    """Return why a file, which need not exist, would be left out if it were named."""
    walk = _Walk(excludes, None)
    walk.named(file)
    return next(iter(walk.found.passed_over.values()), None)


class _Walk:
    def __init__(self, excludes: Excludes, among: Iterable[Path] | None) -> None:
        self.excludes = cache(excludes)
        self._route = None if among is None else {p for f in among for p in (f, *f.parents)}
        self.found = Discovery()
        self._ignores: dict[tuple[Path, Path], tuple[Patterns, ...]] = {}

    def named(self, given: Path) -> None:
        is_folder = given.is_dir()
        path = given.resolve() if is_folder else given.parent.resolve() / given.name
        folder = path if is_folder else path.parent
        top = repository_root(folder) or (Path.cwd() if path.is_relative_to(Path.cwd()) else folder)
        steps = [step for step in (path, *path.parents) if top in step.parents]
        if any(patterns.covers(top) for patterns in self.excludes(top)) or any(
            self._is_excluded(step, step != path or is_folder, top) for step in steps
        ):
            self.found.passed_over[path] = "it is excluded"
            return
        is_ignored = any(self._is_ignored(step, step != path or is_folder, top) for step in steps)
        if is_folder:
            # As with ruff, naming an ignored folder lifts the rules above it.
            for file in self._files_under(path, path if is_ignored else top):
                self._add(file, top)
        elif is_ignored:
            self.found.passed_over[path] = IGNORED
        elif not is_source(path) or (path.exists() and not path.is_file()):
            self.found.passed_over[path] = "it is not in a language that sitdoc reads"
        else:
            self._add(path, top)

    def _add(self, file: Path, top: Path) -> None:
        if not file.is_symlink():
            self.found.files += [file] if self._is_on_route(file) else []
        elif (target := file.resolve()).is_relative_to(top):
            self.named(target)
        else:
            self.found.passed_over[file] = "it links out of the project"

    def _files_under(self, start: Path, top: Path) -> Iterator[Path]:
        def unreadable(error: OSError) -> None:
            self.found.unreadable[Path(error.filename)] = error.strerror or "cannot be read"

        def is_wanted(path: Path, is_folder: bool) -> bool:
            return self._is_on_route(path) and not (
                self._is_excluded(path, is_folder, top) or self._is_ignored(path, is_folder, top)
            )

        # os.walk does not follow links to folders, so it cannot loop.
        for parent, folders, names in os.walk(start, onerror=unreadable):
            wanted = (name for name in folders if is_wanted(Path(parent, name), True))
            folders[:] = sorted(name for name in wanted if not is_junction(Path(parent, name)))
            files = (Path(parent, name) for name in sorted(names))
            yield from (f for f in files if is_source(f) and is_wanted(f, False) and f.is_file())

    def _is_on_route(self, path: Path) -> bool:
        return self._route is None or path in self._route

    def _is_excluded(self, path: Path, is_folder: bool, top: Path) -> bool:
        if any(patterns.verdict(path, is_folder) for patterns in self.excludes(path.parent)):
            return True
        if not is_folder:
            return False
        if path.name in _BUILD_OUTPUT and (path.parent == top or has_manifest(path.parent)):
            return not os.path.exists(path / "__init__.py")  # noqa: PTH110
        # A `.git` below the top is a submodule, or another project's clone.
        marks = (".git", *_ENVIRONMENT_MARKS)
        return path.name in _NEVER_OURS or any(os.path.lexists(path / mark) for mark in marks)

    def _is_ignored(self, path: Path, is_folder: bool, top: Path) -> bool:
        for patterns in self._ignores_in(path.parent, top):
            if (verdict := patterns.verdict(path, is_folder)) is not None:
                return verdict
        return False

    def _ignores_in(self, folder: Path, top: Path) -> tuple[Patterns, ...]:
        """Return the rules that hold for a folder's entries, the strongest first."""
        if (folder, top) not in self._ignores:
            files = [folder / ".ignore", folder / ".gitignore"]
            if os.path.isdir(folder / ".git"):  # noqa: PTH112
                user_config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
                files += [folder / ".git/info/exclude", user_config / "git/ignore"]
            own = tuple(
                Patterns.of(folder, file.read_text("utf-8-sig", "surrogateescape").splitlines())
                for file in files
                if os.access(file, os.R_OK) and file.is_file()
            )
            above = () if folder in (top, folder.parent) else self._ignores_in(folder.parent, top)
            self._ignores[folder, top] = own + above
        return self._ignores[folder, top]
