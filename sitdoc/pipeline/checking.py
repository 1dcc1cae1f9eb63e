"""`check`: from paths to findings."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

from sitdoc.config import Settings
from sitdoc.errors import FileError
from sitdoc.findings import FileReport, report
from sitdoc.pipeline.parallel import in_order
from sitdoc.pipeline.reading import compared, parse
from sitdoc.report_cache import ReportCache
from sitdoc.results import Outcome, Status
from sitdoc.selection import EVERYTHING, Selection
from sitdoc.syntax import neighbours
from sitdoc.syntax.limits import read_capped

_read = neighbours.watched(read_capped)


def check(
    paths: Iterable[Path],
    settings: Settings,
    selection: Selection = EVERYTHING,
    *,
    cache_in: Path | None = None,
    cores: int = 1,
) -> Iterator[FileReport]:
    """Yield each file's report, in the order of the paths."""
    coverage_in = cache(lambda folder: settings.at(folder).coverage)
    tasks = [(path, coverage_in(path.parent)) for path in paths]
    if selection is EVERYTHING:
        return _check_whole(tasks, ReportCache(cache_in) if cache_in else None, cores)
    # What a selection covers depends on git and on other files, and is seldom much.
    return (_check(path, coverage, selection) for path, coverage in tasks)


def _check_whole(
    tasks: list[tuple[Path, Settings]], kept: ReportCache | None, cores: int
) -> Iterator[FileReport]:
    known = [kept.get(*task) if kept else None for task in tasks]
    unknown = [task for task, found in zip(tasks, known, strict=True) if not found]
    with closing(in_order(_check_watched, unknown, cores)) as fresh:
        for (_, settings), found in zip(tasks, known, strict=True):
            if not found:
                found, looks = next(fresh)
                if kept:
                    kept.put(found, settings, looks)
            yield found
    if kept:
        kept.save()


def _check_watched(task: tuple[Path, Settings]) -> tuple[FileReport, set[neighbours.Look]]:
    with neighbours.watching() as looks:
        return _check(*task, EVERYTHING), looks


def _check(path: Path, settings: Settings, selection: Selection) -> FileReport:
    try:
        parsed = parse(path, _read)
        covers = selection.within(parsed, settings)
        comparison = compared(parsed)
        found = report(comparison, lambda each: not settings.skip_for(each) and covers(each))
        skipped = tuple(
            Outcome.of(each, Status.SKIPPED, skip)
            for each in parsed.definitions
            if (skip := settings.skip_for(each))
            and not comparison.is_documented(each)
            and covers(each)
        )
    except FileError as error:
        return FileReport(path, error=error)
    return replace(found, skipped=skipped)
