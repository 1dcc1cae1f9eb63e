"""The command line: the only place that prints or exits."""

import os
import signal
import sys
from typing import Annotated

import typer

from sitdoc.cli import annotate, check, console, docs, evaluate, explain, fetch, train
from sitdoc.errors import SitdocError

app = typer.Typer(
    help="Write the docstrings a repository lacks, with a model that runs on your own machine.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.command()(annotate.annotate)
app.command()(check.check)
app.command()(docs.docs)
app.command()(explain.explain)
app.command()(fetch.fetch)
app.command("eval")(evaluate.evaluate)
app.command()(train.corpus)
app.command()(train.train)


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


def main() -> None:
    # torch's threads spin as they wait for each other, which is ruinous when a core is busy.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    # As an exception, so that a half-written temporary file is cleared away.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        app(prog_name="sitdoc")
    except (SitdocError, OSError) as error:
        console.error(str(error))
        sys.exit(console.ERROR)
