"""The order of the stages: from paths to definitions, drafts, docs and edits."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from sitdoc.config import Settings
from sitdoc.docstrings.render import Style, doc_edits, summary_room
from sitdoc.docstrings.replace import replace_file
from sitdoc.docstrings.splice import verified
from sitdoc.errors import FileError
from sitdoc.folders import project_root
from sitdoc.house_style import style_for
from sitdoc.languages import language_of
from sitdoc.results import Change, FileResult, Outcome, Status
from sitdoc.summarize.doubt import Doubt
from sitdoc.summarize.request import Draft, Field, Model, Request, fields_of, request_for
from sitdoc.syntax.definition import Definition, Slot
from sitdoc.syntax.extract import ParsedFile, extract
from sitdoc.syntax.source import Edit

# Files are drafted together until they hold this many definitions, so that batches fill up.
_GROUP_SIZE = 128


def parse(path: Path) -> ParsedFile:
    try:
        return extract(path, path.read_bytes(), language_of(path))
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}") from error


def annotate(
    paths: Iterable[Path],
    settings: Settings,
    model: Model,
    *,
    inplace: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Iterator[FileResult]:
    """Yield each file's result as soon as it is known, having written it if `inplace`."""
    # A first pass sizes the job. It keeps only paths, so that memory stays flat.
    pending: dict[Path, int] = {}
    for path in paths:
        job = _plan(path, settings)
        if isinstance(job, _Job):
            pending[path] = len(job.wanted)
        else:
            yield job

    done, total = 0, sum(pending.values())
    for group in _groups(pending):
        on_progress(done, total)
        planned = [_plan(path, settings) for path in group]
        yield from (result for result in planned if isinstance(result, FileResult))
        jobs = [job for job in planned if isinstance(job, _Job)]
        tasks = [(job, task) for job in jobs for task in _tasks(job, settings, model)]
        answers: dict[Path, list[tuple[_Task, list[Draft]]]] = {job.result.path: [] for job in jobs}
        for index, drafts in model.draft([task.request for _, task in tasks]):
            job, task = tasks[index]
            answered = answers[job.result.path]
            answered.append((task, drafts))
            on_progress(done := done + 1, total)
            if len(answered) == len(job.wanted):
                yield _finish(job, answered, settings, model, inplace)


@dataclass(frozen=True)
class _Job:
    """A file with definitions to document, and its result so far."""

    parsed: ParsedFile
    wanted: list[tuple[Definition, Slot]]
    result: FileResult


@dataclass(frozen=True)
class _Task:
    definition: Definition
    slot: Slot
    request: Request


def _plan(path: Path, settings: Settings) -> _Job | FileResult:
    try:
        parsed = parse(path)
    except FileError as error:
        return FileResult(path, error=error)
    wanted, skipped = [], []
    for definition in parsed.definitions:
        if definition.doc or not settings.covers(definition):
            continue
        if skip := settings.skip_for(definition):
            skipped.append(
                Outcome(definition.qualified_name, definition.line, Status.SKIPPED, skip)
            )
        elif definition.slot:
            wanted.append((definition, definition.slot))
    result = FileResult(path, tuple(skipped), unparsed_lines=parsed.unparsed_lines)
    return _Job(parsed, wanted, result) if wanted else result


def _groups(sizes: dict[Path, int]) -> Iterator[list[Path]]:
    group: list[Path] = []
    size = 0
    for path, count in sizes.items():
        group.append(path)
        size += count
        if size >= _GROUP_SIZE:
            yield group
            group, size = [], 0
    if group:
        yield group


def _tasks(job: _Job, settings: Settings, model: Model) -> Iterator[_Task]:
    path = job.result.path.relative_to(project_root(job.result.path.parent))
    wants_fields = job.parsed.language.has_fields and not settings.summary_only
    for definition, slot in job.wanted:
        fields = (*map(Field, model.voices), *(fields_of(definition) if wants_fields else ()))
        yield _Task(definition, slot, request_for(job.parsed, definition, path, fields))


def _finish(
    job: _Job,
    answered: list[tuple[_Task, list[Draft]]],
    settings: Settings,
    model: Model,
    inplace: bool,
) -> FileResult:
    parsed, path = job.parsed, job.result.path
    style = style_for(path, parsed.language, settings)
    threshold = (
        model.default_confidence if settings.min_confidence is None else settings.min_confidence
    )
    outcomes, edits, edited = list(job.result.outcomes), [], []
    for task, drafts in answered:
        outcome, own_edits = _document(parsed, task, drafts, style, threshold)
        outcomes.append(outcome)
        edits += own_edits
        edited += [task.definition] if own_edits else []

    try:
        change = Change(parsed.source, edits, verified(parsed, edits, edited)) if edits else None
        if change and inplace:
            replace_file(path, parsed.source.saved(), change.new)
    except FileError as error:
        return replace(job.result, error=error)
    outcomes.sort(key=lambda outcome: outcome.line)
    return replace(job.result, outcomes=tuple(outcomes), change=change)


def _document(
    parsed: ParsedFile, task: _Task, drafts: list[Draft], style: Style, min_confidence: float
) -> tuple[Outcome, list[Edit]]:
    definition, language = task.definition, parsed.language
    room = summary_room(language, style, task.slot)
    summary, prose = Doubt(task.request, definition, language.voice, min_confidence, room).decide(
        drafts
    )
    outcome = Outcome(
        definition.qualified_name,
        definition.line,
        Status.WRITTEN if prose else Status.WITHHELD,
        f"the draft {summary.doubt}" if summary.doubt else "",
        summary.text,
        summary.confidence,
    )
    return outcome, doc_edits(parsed, definition, task.slot, prose, style) if prose else []
