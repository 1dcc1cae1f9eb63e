"""`sitdoc fetch`"""

from pathlib import Path
from typing import Annotated

import typer

from sitdoc.cli import console, options


def fetch(
    to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write a folder that --model takes with no network."),
    ] = None,
    model: options.ModelName = None,
) -> None:
    """Download the model ahead of time."""
    from sitdoc.nn.checkpoint import Checkpoint

    checkpoint = Checkpoint.find(options.settings_for(None, model=model).model, console.say)
    checkpoint.verify(console.say)
    if to:
        checkpoint.copy_whole(to, console.say)
        console.say(f"Wrote {to}. Pass it to --model; it needs no network.")
    else:
        console.say("The model is on this machine. sitdoc needs no network from now on.")
