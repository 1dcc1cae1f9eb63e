"""`annotate`: from paths to definitions, drafts, docs and edits."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from sitdoc.config import Settings
from sitdoc.docstrings.drift import Drift
from sitdoc.docstrings.render import Style, doc_edits, summary_room
from sitdoc.docstrings.replace import replace_file
from sitdoc.docstrings.splice import verified
from sitdoc.docstrings.sync import obstacle_to, repair
from sitdoc.errors import FileError
from sitdoc.folders import project_root
from sitdoc.house_style import style_for
from sitdoc.pipeline.reading import compared, parse
from sitdoc.results import Change, FileResult, Outcome, Status
from sitdoc.selection import EVERYTHING, Selection
from sitdoc.summarize.doubt import Doubt, Judged
from sitdoc.summarize.request import Draft, Field, Model, Part, Request, fields_of, request_for
from sitdoc.syntax.definition import Definition, Slot
from sitdoc.syntax.extract import ParsedFile
from sitdoc.syntax.source import Edit

# Files are drafted together until they hold this many definitions, so that batches fill up.
_GROUP_SIZE = 128


def annotate(
    paths: Iterable[Path],
    settings: Settings,
    model: Model,
    *,
    selection: Selection = EVERYTHING,
    inplace: bool = False,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Iterator[FileResult]:
    """Yield each file's result as soon as it is known, having written it if `inplace`."""

    def plan(path: Path) -> _Job | FileResult:
        job = _plan(path, settings, selection)
        if isinstance(job, _Job) and not job.wanted:
            return _finish(job, [], settings, model, inplace)
        return job

    # A first pass sizes the job. It keeps only paths, so that memory stays flat.
    pending: dict[Path, int] = {}
    for path in paths:
        job = plan(path)
        if isinstance(job, _Job):
            pending[path] = len(job.wanted)
        else:
            yield job

    if pending:
        model.prepare()
    done, total = 0, sum(pending.values())
    for group in _groups(pending):
        on_progress(done, total)
        planned = [plan(path) for path in group]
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
    # What the model is to write: a new doc for its slot, or the parameters that a doc lacks.
    wanted: list[tuple[Definition, Slot | Drift]]
    result: FileResult
    # Docs that can be brought into step without it.
    drifts: list[Drift]


@dataclass(frozen=True)
class _Task:
    definition: Definition
    place: Slot | Drift
    request: Request


class _Step(NamedTuple):
    """What became of one definition's doc."""

    definition: Definition
    outcomes: list[Outcome]
    edits: list[Edit]


def _plan(path: Path, settings: Settings, selection: Selection) -> _Job | FileResult:
    try:
        parsed = parse(path)
        covers = selection.within(parsed, settings)
    except FileError as error:
        return FileResult(path, error=error)
    wanted: list[tuple[Definition, Slot | Drift]] = []
    comparison, skipped, drifts = compared(parsed), [], []
    for drift in comparison.drifts(
        lambda d: settings.sync and not settings.skip_for(d) and covers(d)
    ):
        if drift.missing and not obstacle_to(parsed, drift):
            wanted.append((drift.function, drift))
        else:
            drifts.append(drift)
    for definition in parsed.definitions:
        if comparison.is_documented(definition) or not covers(definition):
            continue
        if skip := settings.skip_for(definition):
            skipped.append(
                Outcome(definition.qualified_name, definition.line, Status.SKIPPED, skip)
            )
        elif definition.slot:
            wanted.append((definition, definition.slot))
    result = FileResult(path, tuple(skipped), unparsed_lines=parsed.unparsed_lines)
    return _Job(parsed, wanted, result, drifts) if wanted or drifts else result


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
    for definition, place in job.wanted:
        if isinstance(place, Drift):
            fields = tuple(Field(Part.PARAMETER, parameter.name) for parameter in place.missing)
        else:
            fields = (*map(Field, model.voices), *(fields_of(definition) if wants_fields else ()))
        yield _Task(definition, place, request_for(job.parsed, definition, path, fields))


def _finish(
    job: _Job,
    answered: list[tuple[_Task, list[Draft]]],
    settings: Settings,
    model: Model,
    inplace: bool,
) -> FileResult:
    parsed, path = job.parsed, job.result.path
    style = style_for(path, parsed.language, settings)
    steps = [_repair(parsed, drift, {}, style) for drift in job.drifts]
    for task, drafts in answered:
        given = settings.min_confidence
        threshold = model.default_confidence if given is None else given
        doubt = Doubt(task.request, task.definition, parsed.language.voice, threshold)
        if isinstance(task.place, Drift):
            pairs = zip(task.request.fields, drafts, strict=True)
            judged = {field.name: doubt.judge(field, draft) for field, draft in pairs}
            steps.append(_repair(parsed, task.place, judged, style))
        else:
            steps.append(_document(parsed, task.place, doubt, drafts, style))
    outcomes = [*job.result.outcomes, *(outcome for step in steps for outcome in step.outcomes)]
    edits = [edit for step in steps for edit in step.edits]
    edited = [step.definition for step in steps if step.edits]

    try:
        change = Change(parsed.source, edits, verified(parsed, edits, edited)) if edits else None
        if change and inplace:
            replace_file(path, parsed.source.saved(), change.new)
    except FileError as error:
        return replace(job.result, error=error)
    outcomes.sort(key=lambda outcome: outcome.line)
    return replace(job.result, outcomes=tuple(outcomes), change=change)


def _document(
    parsed: ParsedFile, slot: Slot, doubt: Doubt, drafts: list[Draft], style: Style
) -> _Step:
    definition, room = doubt.definition, summary_room(parsed.language, style, slot)
    summary, prose = replace(doubt, room=room).decide(drafts)
    outcome = Outcome(
        definition.qualified_name,
        definition.line,
        Status.WRITTEN if prose else Status.WITHHELD,
        f"the draft {summary.doubt}" if summary.doubt else "",
        summary.text,
        summary.confidence,
    )
    edits = doc_edits(parsed, definition, slot, prose, style) if prose else []
    return _Step(definition, [outcome], edits)


def _repair(parsed: ParsedFile, drift: Drift, judged: dict[str, Judged], style: Style) -> _Step:
    texts = {name: each.text for name, each in judged.items() if not each.doubt}
    done, holder = repair(parsed, drift, texts, style), drift.holder
    withheld = Outcome(holder.qualified_name, holder.line, Status.WITHHELD)
    reasons = [f"the draft for `{name}` {j.doubt}" for name, j in judged.items() if j.doubt]
    if done.obstacle:
        reasons.append(f"its doc looks out of date, but is left alone because {done.obstacle}")
    outcomes = [replace(withheld, reason="; ".join(reasons))] if reasons else []
    if done.edits:
        outcomes.append(replace(withheld, status=Status.WRITTEN, dropped=done.dropped))
    return _Step(holder, outcomes, done.edits)
