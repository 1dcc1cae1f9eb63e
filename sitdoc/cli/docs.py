"""`sitdoc docs`"""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sitdoc.cli import console, hook, options, scope
from sitdoc.selection import EVERYTHING, Tracked

if TYPE_CHECKING:
    from sitdoc.pipeline.publishing import Publication


def docs(
    paths: options.Paths = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the pages.")] = Path(
        "docs/api"
    ),
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if the pages are out of date.")
    ] = False,
    no_model: Annotated[
        bool, typer.Option("--no-model", help="Generate no new summaries for missing docs.")
    ] = False,
    since: options.Since = None,
    staged: options.Staged = False,
    all: options.All = None,
    exclude: options.Exclude = None,
    model: options.ModelName = None,
    device: options.Device = None,
    no_cache: options.NoCache = False,
    min_confidence: options.MinConfidence = None,
    quiet: options.Quiet = False,
    is_hook: options.Hook = False,
) -> None:
    """Write an API reference in Markdown."""
    from sitdoc import pipeline

    settings = options.settings_for(
        paths, all=all, exclude=exclude, model=model, min_confidence=min_confidence
    )
    changed = scope.selection_for(paths, since, staged)
    selection = Tracked() if is_hook and changed is EVERYTHING else changed
    found = scope.files_for(paths, settings, selection, is_hook)
    uses_model = not (check or no_model)
    seconds = settings.hook_seconds if is_hook else None
    writer = (
        options.model_for(settings.model, device, not no_cache, seconds) if uses_model else None
    )
    with (
        hook.offline(settings) if is_hook else nullcontext(),
        console.progress("Writing summaries") as on_progress,
    ):
        result = pipeline.docs(
            found.files,
            settings,
            out,
            writer,
            check=check,
            # What is unchanged, or lies in a folder that cannot be read, is not known to be gone.
            searched=[] if found.unreadable or changed is not EVERYTHING else paths or [Path()],
            on_progress=on_progress,
        )

    _report(result, check)
    if result.pages or result.removed:
        console.say(_closing_count(result, out, check))
    elif found.files and not result.errors:
        console.say("No public API found; --all covers private definitions too.")
    # pre-commit would not notice a page that is new, so a hook fails by itself.
    is_stale = (check or is_hook) and (result.written or result.removed)
    has_failed = result.errors or found.unreadable
    raise typer.Exit(console.ERROR if has_failed else console.FINDINGS if is_stale else 0)


def _report(result: "Publication", check: bool) -> None:
    for path, error in result.errors.items():
        console.report_faults(path, error, ())
    for path, line in result.unparsed.items():
        console.report_faults(path, None, [line])
    for theirs, ours in result.displaced.items():
        console.say(
            f"{console.place(theirs)}: left alone, because sitdoc did not write it or it has been "
            f"edited; the page is {ours.name}"
        )
    for path in result.written if check else ():
        print(console.printable(f"{console.place(path)}: out of date"))
    for path in result.removed:
        print(console.printable(f"{console.place(path)}: {'obsolete' if check else 'removed'}"))


def _closing_count(result: "Publication", out: Path, check: bool) -> str:
    pages = f"{console.counted(result.pages, 'page')} and an index in {console.place(out)}"
    if check:
        is_stale = result.written or result.removed
        return f"{pages}: {'out of date; run `sitdoc docs`' if is_stale else 'up to date'}."
    summaries = f" Summaries: {result.generated} generated, {result.withheld} withheld."
    files = console.counted(len(result.written), "file")
    return f"{pages}; {files} written.{summaries if result.generated or result.withheld else ''}"
