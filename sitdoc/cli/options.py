"""The options that commands share, and the settings and the model that they choose."""

import math
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from sitdoc.cli import console
from sitdoc.config import Settings, load_settings
from sitdoc.folders import cache_folder
from sitdoc.summarize.request import Model


def refuse_nan(value: float | None) -> float | None:
    """NaN passes an option's `min` and `max`, since it is neither under nor over them."""
    if value is not None and math.isnan(value):
        raise typer.BadParameter("nan is not a number")
    return value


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
        callback=refuse_nan,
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
