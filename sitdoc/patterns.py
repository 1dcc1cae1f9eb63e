"""Matches paths against lines in the syntax of .gitignore."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern


@dataclass(frozen=True)
class Patterns:
    """Lines in the syntax of .gitignore, and the folder that they are relative to."""

    base: Path
    # Last line first, each with whether it is for folders only.
    rules: tuple[tuple["GitIgnoreSpecPattern", bool], ...]

    @classmethod
    def of(cls, base: Path, lines: Iterable[str]) -> "Patterns":
        rules = []
        for line in (line for line in lines if line and not line.startswith("#")):
            # Slow to import, and a new repository's `info/exclude` holds only comments.
            from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

            for_folders = line.rstrip().endswith("/")
            # git passes over a malformed line.
            with suppress(ValueError):
                pattern = GitIgnoreSpecPattern(line.rstrip()[:-1] if for_folders else line)
                rules.append((pattern, for_folders))
        return cls(base, tuple(reversed(rules)))

    @classmethod
    def typed(cls, base: Path, patterns: Iterable[str]) -> "Patterns":
        """Read a user's patterns, among which may be paths as a shell completes them."""
        anchors = ("./", f"{base.as_posix()}/")
        return cls.of(base, (_anchored(pattern, anchors) for pattern in patterns))

    def verdict(self, path: Path, is_folder: bool) -> bool | None:
        """Return whether the path is excluded, or None if no line speaks of the path itself."""
        if not self.rules or path == self.base:
            return None
        relative = f"{_way_to(path.parent, self.base)}{path.name}"
        for pattern, for_folders in self.rules:
            found = pattern.match_file(relative) if is_folder or not for_folders else None
            # A named group marks a match on a folder above, which had its own verdict.
            if found and not found.match.lastgroup:
                return pattern.include
        return None

    def covers(self, folder: Path) -> bool:
        """Tell whether a folder, or one above it that does not hold the base, is excluded."""
        steps = (each for each in (folder, *folder.parents) if not self.base.is_relative_to(each))
        return any(self.verdict(step, True) for step in steps)


@lru_cache(maxsize=256)
def _way_to(folder: Path, base: Path) -> str:
    """Return what leads the name of a folder's entry, seen from `base` or else from the root."""
    start = base if folder.is_relative_to(base) else folder.anchor
    return "".join(f"{step}/" for step in folder.relative_to(start).parts)


def _anchored(pattern: str, anchors: tuple[str, ...]) -> str:
    return next((f"/{pattern[len(a) :]}" for a in anchors if pattern.startswith(a)), pattern)
