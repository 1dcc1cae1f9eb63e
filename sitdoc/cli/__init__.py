"""The command line: the only place that prints or exits."""

import gc
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from sitdoc.cli import console, halting
from sitdoc.errors import SitdocError

app = typer.Typer(
    help="Write the docstrings a repository lacks, with a model that runs on your own machine.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
# The module and the function of each command. Only the one that runs is loaded.
_COMMANDS = {
    "annotate": ("annotate", "annotate"),
    "check": ("check", "check"),
    "docs": ("docs", "docs"),
    "explain": ("explain", "explain"),
    "fetch": ("fetch", "fetch"),
    "eval": ("evaluate", "evaluate"),
    "corpus": ("train", "corpus"),
    "train": ("train", "train"),
}


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"sitdoc {version('sitdoc')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def _load_commands() -> None:
    for name in _COMMANDS.keys() & sys.argv[1:2] or _COMMANDS:
        module, function = _COMMANDS[name]
        app.command(name)(getattr(import_module(f"{__name__}.{module}"), function))


def main() -> None:
    # torch's threads spin as they wait for each other, which is ruinous when a core is busy.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    # Syntax trees are many objects with few cycles: looking for those takes a fifth of a run.
    # But a tree is freed only then, so looking more seldom still would cost memory.
    gc.set_threshold(30_000)
    try:
        with console.closing(), halting.until_finished():
            halting.install()
            console.set_up()
            _load_commands()
            # Expanded, the pattern in `--exclude "*.js"` would become a list of files to work on.
            app(prog_name="sitdoc", windows_expand_args=False)
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        console.error("the model needs torch, which is not installed; run `pip install torch`")
        sys.exit(console.ERROR)
    except (SitdocError, OSError) as error:
        console.error(str(error))
        sys.exit(console.ERROR)
    finally:
        halting.release_signals()
        gc.freeze()  # or the interpreter looks once more as it exits
