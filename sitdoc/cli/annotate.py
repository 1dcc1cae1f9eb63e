"""`sitdoc annotate`"""

import os
from collections import Counter
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from sitdoc.cli import console, options
from sitdoc.folders import repository_root
from sitdoc.results import Change, FileResult, Status
from sitdoc.syntax.definition import Skip


class PythonStyle(StrEnum):
    GOOGLE = auto()
    NUMPY = auto()
    SPHINX = auto()


def annotate(
    paths: options.Paths = None,
    inplace: Annotated[bool, typer.Option("--inplace", help="Write the files.")] = False,
    style: Annotated[
        PythonStyle | None,
        typer.Option(help="Python's convention.", show_default="the project's own, else google"),
    ] = None,
    summary_only: Annotated[
        bool, typer.Option("--summary-only", help="Write no parameters, returns or raises.")
    ] = False,
    sync: Annotated[
        bool, typer.Option("--sync", help="Also repair docs that disagree with their signature.")
    ] = False,
    since: options.Since = None,
    staged: options.Staged = False,
    all: options.All = False,
    exclude: options.Exclude = None,
    model: options.ModelName = None,
    device: options.Device = None,
    no_cache: options.NoCache = False,
    min_confidence: options.MinConfidence = None,
    verbose: options.Verbose = False,
) -> None:
    """Write the docs that are missing, as a diff or into the files."""
    from sitdoc import pipeline

    settings = options.settings_for(
        paths,
        style=style,
        summary_only=summary_only,
        sync=sync,
        all=all,
        exclude=exclude,
        model=model,
        min_confidence=min_confidence,
    )
    selection = options.selection_for(paths, since, staged)
    found = options.files_for(paths, settings, selection)
    writer = options.model_for(settings.model, device, cached=not no_cache)

    totals: Counter[Status] = Counter()
    failures = len(found.unreadable)
    with console.progress("Writing docs") as on_progress:
        for result in pipeline.annotate(
            found.files,
            settings,
            writer,
            selection=selection,
            inplace=inplace,
            on_progress=on_progress,
        ):
            _report(result, verbose)
            if result.change and not inplace:
                _show(result.change)
            totals.update(outcome.status for outcome in result.outcomes)
            failures += bool(result.error)

    if found.files:
        console.say(_closing_count(totals, failures, inplace))
    has_diff = totals[Status.WRITTEN] and not inplace
    raise typer.Exit(console.ERROR if failures else console.FINDINGS if has_diff else 0)


def _report(result: FileResult, verbose: bool) -> None:
    console.report_faults(
        result.path, result.error, result.unparsed_lines[: None if verbose else 1]
    )
    for outcome in result.outcomes:
        for text in outcome.dropped:
            place = console.place(result.path, outcome.line)
            console.say(f"{place}: dropped from {outcome.name}: {text}")
        if outcome.reason and (
            verbose or outcome.status is Status.WITHHELD or outcome.reason == Skip.UNPARSED
        ):
            place = console.place(result.path, outcome.line)
            console.say(f"{place}: {outcome.status} {outcome.name}: {outcome.reason}")


def _show(change: Change) -> None:
    from sitdoc.docstrings.patch import patch

    # git reads these names from the repository's root, whichever folder it is run in.
    path = change.source.path
    root = repository_root(path.parent) or Path.cwd()
    name = Path(os.path.relpath(path, root)).as_posix()
    console.show_patch(patch(name, change.source, change.edits, change.new))


def _closing_count(totals: Counter[Status], failures: int, inplace: bool) -> str:
    count = ", ".join(f"{totals[status]} {status}" for status in Status)
    if failures:
        count += f"; {console.counted(failures, 'file')} left alone after an error"
    if totals[Status.WRITTEN] and not inplace:
        return f"{count}. No file was changed: --inplace writes this diff."
    return f"{count}."
