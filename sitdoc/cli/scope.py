"""From a command's arguments to the files and definitions that it covers."""

import os
import re
from pathlib import Path

from sitdoc.cli import console, hook
from sitdoc.config import Settings
from sitdoc.discover import Discovery, discover
from sitdoc.errors import SitdocError
from sitdoc.languages import SUFFIXES
from sitdoc.selection import EVERYTHING, Changed, Named, Selection

_TARGET = re.compile(rf"(.+?(?:{'|'.join(map(re.escape, SUFFIXES))})):(.+)", re.IGNORECASE)


def scope_of(
    arguments: list[Path] | None, since: str | None, staged: bool, is_hook: bool = False
) -> tuple[list[Path], Selection]:
    """Return the paths that the arguments name, and which of their definitions are meant."""
    pairs = [split_target(argument) for argument in arguments or ()]
    paths, is_git = [path for path, _ in pairs], staged or since is not None
    if targets := [(path, target) for path, target in pairs if target]:
        if is_git:
            raise SitdocError("FILE:NAME and FILE:LINE go with neither --since nor --staged")
        return paths, Named(targets, whole=[path for path, target in pairs if not target])
    if is_hook and not is_git:
        return paths, hook.selection_for(paths)
    return paths, selection_for(paths, since, staged)


def split_target(argument: Path) -> tuple[Path, str]:
    """Part FILE from its :NAME or :LINE, unless a file really has that whole name."""
    found = None if os.path.lexists(argument) else _TARGET.fullmatch(str(argument))
    return (Path(found[1]), found[2]) if found else (argument, "")


def selection_for(paths: list[Path] | None, since: str | None, staged: bool) -> Selection:
    if staged and since is not None:
        raise SitdocError("give --since or --staged, not both")
    return Changed(paths or [Path()], since) if staged or since is not None else EVERYTHING


def files_for(
    paths: list[Path] | None,
    settings: Settings,
    selection: Selection = EVERYTHING,
    is_hook: bool = False,
) -> Discovery:
    """Find the files to work on, and say what was left out."""
    found = discover(paths or [Path()], settings.excludes_in, among=selection.files)
    for path, reason in found.unreadable.items():
        console.error(f"{console.place(path)}: {reason}")
    if is_hook:  # pre-commit names every file of a commit, so leaving some out is no news
        return found
    for path, reason in found.passed_over.items():
        console.say(f"{console.place(path)}: passed over, because {reason}")
    if not found.files and selection.files is not None:
        console.say("No file that sitdoc covers has changed.")
    elif not found.files:
        console.say(f"No supported file found. sitdoc reads {' '.join(SUFFIXES)}")
    return found
