"""The options that commands share, and what they select."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from sitdoc.cli import console
from sitdoc.config import Settings, load_settings
from sitdoc.discover import Discovery, discover
from sitdoc.errors import SitdocError
from sitdoc.folders import cache_folder
from sitdoc.languages import SUFFIXES
from sitdoc.selection import EVERYTHING, Changed, Selection
from sitdoc.summarize.request import Model

Paths = Annotated[
    list[Path] | None,
    typer.Argument(help="Files and folders.", show_default="the current folder"),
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
All = Annotated[bool, typer.Option("--all", help="Cover private and nested definitions too.")]
ModelName = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME|FOLDER|HUB_ID", help="The checkpoint that writes."),
]
Device = Annotated[
    str | None,
    typer.Option(help="A torch device: cpu, cuda, cuda:1, mps.", show_default="the fastest"),
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor keep drafts.")]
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


def settings_for(paths: list[Path] | None, **flags: Any) -> Settings:
    """Read the settings nearest to the paths, with the flags over them."""
    start = os.path.commonpath([path.resolve() for path in paths or [Path()]])
    return load_settings(Path(start)).with_flags(**flags)


def selection_for(paths: list[Path] | None, since: str | None, staged: bool) -> Selection:
    if staged and since is not None:
        raise SitdocError("give --since or --staged, not both")
    return Changed(paths or [Path()], since) if staged or since is not None else EVERYTHING


def files_for(
    paths: list[Path] | None, settings: Settings, selection: Selection = EVERYTHING
) -> Discovery:
    """Find the files to work on, and say what was left out."""
    found = discover(paths or [Path()], settings.exclude, among=selection.files)
    for path, reason in found.passed_over.items():
        console.say(f"{console.place(path)}: passed over, because {reason}")
    for path, reason in found.unreadable.items():
        console.error(f"{console.place(path)}: {reason}")
    if not found.files and selection.files is not None:
        console.say("No file that sitdoc covers has changed.")
    elif not found.files:
        console.say(f"No supported file found. sitdoc reads {' '.join(SUFFIXES)}")
    return found


def model_for(name: str | None, device: str | None, cached: bool) -> Model:
    """Return a model that loads, and downloads, only when it is first asked for a draft."""
    from sitdoc.nn.lazy import LazyModel
    from sitdoc.summarize.cache import CachedModel

    model = LazyModel(name, device, on_download=console.say)
    return CachedModel(model, cache_folder() / "drafts.sqlite") if cached else model
