"""`check`: from paths to findings."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from sitdoc.config import Settings
from sitdoc.errors import FileError
from sitdoc.findings import FileReport, report
from sitdoc.pipeline.reading import compared, parse
from sitdoc.results import Outcome, Status
from sitdoc.selection import EVERYTHING, Selection


def check(
    paths: Iterable[Path], settings: Settings, selection: Selection = EVERYTHING
) -> Iterator[FileReport]:
    for path in paths:
        try:
            yield _check(path, settings.at(path.parent), selection)
        except FileError as error:
            yield FileReport(path, error=error)


def _check(path: Path, settings: Settings, selection: Selection) -> FileReport:
    parsed = parse(path)
    covers = selection.within(parsed, settings)
    comparison = compared(parsed)
    skipped = tuple(
        Outcome.of(each, Status.SKIPPED, skip)
        for each in parsed.definitions
        if (skip := settings.skip_for(each)) and not comparison.is_documented(each) and covers(each)
    )
    found = report(comparison, lambda each: not settings.skip_for(each) and covers(each))
    return replace(found, skipped=skipped)
