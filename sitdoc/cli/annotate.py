"""`sitdoc annotate`"""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from sitdoc.cli import console, hook, options, scope, stdin
from sitdoc.cli.report import Tally, claim
from sitdoc.errors import SitdocError
from sitdoc.languages import PythonStyle
from sitdoc.results import Change, Status
from sitdoc.review import Reviewer
from sitdoc.selection import Named
from sitdoc.syntax.limits import read_capped


def annotate(
    paths: options.Targets = None,
    inplace: Annotated[bool, typer.Option("--inplace", help="Write the files.")] = False,
    review: Annotated[
        bool, typer.Option("--review", help="Ask about each doc, and write those accepted.")
    ] = False,
    style: Annotated[
        PythonStyle | None,
        typer.Option(help="Python's convention.", show_default="the project's own, else google"),
    ] = None,
    summary_only: Annotated[
        bool | None,
        typer.Option("--summary-only/--fields", help="Write no parameters, returns or raises."),
    ] = None,
    sync: Annotated[
        bool | None,
        typer.Option("--sync/--no-sync", help="Also repair docs that disagree with the code."),
    ] = None,
    since: options.Since = None,
    staged: options.Staged = False,
    all: options.All = None,
    exclude: options.Exclude = None,
    stdin_filename: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With `-` as the path: the file that stdin stands for."),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save each outcome as JSON, least confident first."),
    ] = None,
    model: options.ModelName = None,
    device: options.Device = None,
    no_cache: options.NoCache = False,
    min_confidence: options.MinConfidence = None,
    is_hook: options.Hook = False,
    verbose: options.Verbose = False,
    quiet: options.Quiet = False,
) -> None:
    """Write the docs that are missing, as a diff or into the files."""
    from sitdoc import pipeline

    with ExitStack() as stack:
        buffer = None
        if stdin_filename or stdin.PATH in (paths or ()):
            buffer = stack.enter_context(stdin.buffer()) if paths == [stdin.PATH] else None
            if not buffer or not stdin_filename:
                raise SitdocError("to read stdin, give `-` as the only path, and --stdin-filename")
            if inplace or review or staged or since is not None:
                raise SitdocError("`-` goes with none of --inplace, --review, --since and --staged")
            paths = [stdin_filename]
        reviewer = _reviewer() if review else None
        paths, selection = scope.scope_of(paths, since, staged, is_hook)
        settings = options.settings_for(
            None if is_hook else paths,
            style=style,
            summary_only=summary_only,
            sync=sync,
            all=all,
            exclude=exclude,
            model=model,
            min_confidence=min_confidence,
        )
        if buffer:
            found = stdin.discover(paths[0], settings)
        else:
            found = scope.files_for(paths, settings, selection, is_hook)
        if is_hook:
            stack.enter_context(hook.offline(settings))
        seconds = settings.hook_seconds if is_hook else None
        writer = options.model_for(settings.model, device, cached=not no_cache, seconds=seconds)

        told = _told(verbose or isinstance(selection, Named), is_hook)
        tally = Tally(told, failures=len(found.unreadable))
        if report:
            claim(report)
            stack.callback(tally.save, report)
        is_diff = not (inplace or review or buffer)
        with (
            console.closing(lambda: _closing(tally, is_diff, is_hook) if found.files else ""),
            console.progress("Writing docs", shown=not review) as on_progress,
        ):
            for result in pipeline.annotate(
                found.files,
                settings,
                writer,
                selection=selection,
                inplace=inplace or review,
                reviewer=reviewer,
                read=buffer.read if buffer else read_capped,
                on_progress=on_progress,
            ):
                tally.add(result)
                if result.change and buffer:
                    buffer.source = result.change.new
                elif result.change and is_diff:
                    _show(result.change)

    for step in tally.next_steps() if is_hook else ():
        console.say(step)
    has_diff = is_diff and tally.totals[Status.WRITTEN]
    raise typer.Exit(console.ERROR if tally.failures else console.FINDINGS if has_diff else 0)


def _reviewer() -> Reviewer:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise SitdocError("--review needs a terminal; without one, use --inplace and --report")
    from sitdoc.cli.review import ask

    return ask


def _told(verbose: bool, is_hook: bool) -> set[Status]:
    """Return the outcomes that are named one by one."""
    told = {Status.WITHHELD, Status.WRITTEN, Status.LEFT} if is_hook else {Status.WITHHELD}
    return told | {Status.SKIPPED, Status.LEFT} if verbose else told


def _show(change: Change) -> None:
    from sitdoc.docstrings.patch import name_in_patch, patch

    name = name_in_patch(change.source.path)
    console.show_patch(patch(name, change.source, change.edits, change.new))


def _closing(tally: Tally, is_diff: bool, is_hook: bool) -> str:
    if is_hook and not tally.failures and tally.totals.total() == tally.totals[Status.SKIPPED]:
        return ""
    if is_diff and tally.totals[Status.WRITTEN]:
        return f"{tally.closing_count()} No file was changed: --inplace writes this diff."
    return tally.closing_count()
