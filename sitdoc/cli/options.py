"""The options that commands share, and what they select."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from sitdoc.cli import console, hook
from sitdoc.config import Settings, load_settings
from sitdoc.discover import Discovery, discover
from sitdoc.errors import SitdocError
from sitdoc.folders import cache_folder
from sitdoc.languages import SUFFIXES
from sitdoc.selection import EVERYTHING, Changed, Named, Selection
from sitdoc.summarize.request import Model

_TARGET = re.compile(rf"(.+?(?:{'|'.join(map(re.escape, SUFFIXES))})):(.+)", re.IGNORECASE)

Paths = Annotated[
    list[Path] | None,
    typer.Argument(help="Files and folders.", show_default="the current folder"),
]
Targets = Annotated[
    list[Path] | None,
    typer.Argument(
        help="Files and folders; FILE:NAME or FILE:LINE for one definition.",
        show_default="the current folder",
    ),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(metavar="PATTERN", help="Leave out what matches, as in .gitignore. Repeatable."),
]
Since = Annotated[
    str | None,
    typer.Option(metavar="REF", help="Only definitions changed since the merge base with REF."),
]
Staged = Annotated[bool, typer.Option("--staged", help="Only definitions changed in the index.")]
All = Annotated[
    bool | None, typer.Option("--all/--no-all", help="Cover private and nested definitions too.")
]
ModelName = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME|FOLDER|HUB_ID", help="The checkpoint that writes."),
]
Device = Annotated[
    str | None,
    typer.Option(help="A torch device: cpu, cuda, cuda:1, mps.", show_default="the fastest"),
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")]
MinConfidence = Annotated[
    float | None,
    typer.Option(
        min=0,
        max=1,
        help="Withhold drafts under this confidence. 0 also turns the fact checks off.",
        show_default="the model's own",
    ),
]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Give each skip and its reason.")]
Quiet = Annotated[
    bool,
    typer.Option("--quiet", "-q", callback=console.set_quiet, help="Say nothing but errors."),
]
Hook = Annotated[
    bool,
    typer.Option("--hook", help="Run under pre-commit: with no download, and a time limit."),
]


def settings_for(paths: list[Path] | None, **flags: Any) -> Settings:
    """Read the settings nearest to the paths, with the flags over them."""
    resolved = [path.resolve() for path in paths or [Path()]]
    # Paths on different drives have no folder in common.
    start = os.path.commonpath([path for path in resolved if path.drive == resolved[0].drive])
    return load_settings(Path(start), **flags)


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


def model_for(
    name: str | None, device: str | None, cached: bool, seconds: float | None = None
) -> Model:
    """Return a model that loads, and downloads, only when it is first asked for a draft."""
    from sitdoc.nn.lazy import LazyModel
    from sitdoc.summarize.cache import CachedModel
    from sitdoc.summarize.deadline import TimedModel

    model: Model = LazyModel(name, device, on_download=console.say)
    if seconds is not None:
        model = TimedModel(model, seconds)
    return CachedModel(model, cache_folder() / "drafts.sqlite", console.say) if cached else model
