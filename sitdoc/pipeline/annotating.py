"""`annotate`: from paths to definitions, drafts, docs and edits."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sitdoc.atomic import clear_leftovers
from sitdoc.config import Settings
from sitdoc.docstrings.replace import replace_file
from sitdoc.docstrings.splice import verified
from sitdoc.errors import FileError, Stopped
from sitdoc.pipeline.planning import Answer, Job, plan
from sitdoc.pipeline.reading import parse
from sitdoc.results import Change, FileResult, Outcome, Proposal, Status
from sitdoc.review import Offer, Reviewer
from sitdoc.selection import EVERYTHING, Selection
from sitdoc.summarize.request import GROUP_SIZE, Model
from sitdoc.syntax.definition import Definition
from sitdoc.syntax.limits import read_capped


def annotate(
    paths: Iterable[Path],
    settings: Settings,
    model: Model,
    *,
    selection: Selection = EVERYTHING,
    inplace: bool = False,
    reviewer: Reviewer | None = None,
    read: Callable[[Path], bytes] = read_capped,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Iterator[FileResult]:
    """Yield each file's result as soon as it is known, having written it if `inplace`.

    If the model or the reviewer stops, what is finished is kept and the rest is reported as left.
    """
    paths = list(paths)
    for folder in {path.parent for path in paths} if inplace else ():
        clear_leftovers(folder)
    return _Run(settings, model, selection, inplace, reviewer, read, on_progress).over(paths)


@dataclass
class _Run:
    settings: Settings
    model: Model
    selection: Selection
    inplace: bool
    reviewer: Reviewer | None
    read: Callable[[Path], bytes]
    on_progress: Callable[[int, int], None]
    stop: Stopped | None = None
    has_quit: bool = False
    done: int = 0
    total: int = 0

    def over(self, paths: Iterable[Path]) -> Iterator[FileResult]:
        # A first pass sizes the job. It keeps only paths, so that memory stays flat.
        pending: dict[Path, int] = {}
        for path in paths:
            job = self._plan(path)
            if isinstance(job, Job) and job.wanted:
                pending[path] = len(job.wanted)
            else:
                yield self._finish(job, []) if isinstance(job, Job) else job

        if pending and not self.stop:
            self.model.prepare()
        self.total = sum(pending.values())
        for group in _groups(pending):
            planned = [self._plan(path) for path in group]
            yield from (result for result in planned if isinstance(result, FileResult))
            for job, answers in self._drafted([job for job in planned if isinstance(job, Job)]):
                yield self._finish(job, answers)

    def _plan(self, path: Path) -> Job | FileResult:
        try:
            return plan(parse(path, self.read), self.settings.at(path.parent), self.selection)
        except FileError as error:
            return FileResult(path, error=error)

    def _drafted(self, jobs: list[Job]) -> Iterator[tuple[Job, list[Answer]]]:
        """Yield each job once it has all its answers or, after a stop, with those that it has."""
        answers: dict[int, list[Answer]] = {number: [] for number in range(len(jobs))}
        if not self.stop:
            self.on_progress(self.done, self.total)
            tasks = [
                (number, want, request)
                for number, job in enumerate(jobs)
                for want, request in zip(job.wanted, job.requests(self.model.voices), strict=True)
            ]
            try:
                for index, drafts in self.model.draft([request for *_, request in tasks]):
                    number, want, request = tasks[index]
                    answers[number].append(Answer(want, request, drafts))
                    self.done += 1
                    self.on_progress(self.done, self.total)
                    if len(answers[number]) == len(jobs[number].wanted):
                        yield jobs[number], answers.pop(number)
                    if self.stop:
                        break
            except Stopped as stop:
                self.stop = stop
        yield from ((jobs[number], answered) for number, answered in answers.items())

    def _finish(self, job: Job, answers: list[Answer]) -> FileResult:
        parsed, source = job.parsed, job.parsed.source
        proposals = []
        if answers or job.drifts:
            # Slow to import, so a hook with nothing to write does not.
            from sitdoc.pipeline.proposing import propose

            proposed = propose(job, answers, self.model, with_doubtful=bool(self.reviewer))
            in_order = sorted(proposed, key=lambda proposal: proposal.definition.line)
            proposals = [self._reviewed(job, proposal) for proposal in in_order]
        answered = {answer.want.definition for answer in answers}
        proposals += [self._left(each) for each, _ in job.wanted if each not in answered]

        outcomes = [*job.skipped, *(outcome for each in proposals for outcome in each.outcomes)]
        edits = [edit for proposal in proposals for edit in proposal.edits]
        documented = [proposal.definition for proposal in proposals if proposal.is_written]
        try:
            change = Change(source, edits, verified(parsed, edits, documented)) if edits else None
            if change and self.inplace:
                replace_file(source.path, source.saved(), change.new)
        except FileError as error:
            return FileResult(source.path, tuple(job.skipped), None, error, parsed.unparsed_lines)
        outcomes.sort(key=lambda outcome: outcome.line)
        return FileResult(source.path, tuple(outcomes), change, None, parsed.unparsed_lines)

    def _reviewed(self, job: Job, proposal: Proposal) -> Proposal:
        if not self.reviewer or not (proposal.edits or proposal.doubtful):
            return proposal
        if not self.has_quit:
            try:
                return self.reviewer(Offer(job.parsed, proposal))
            except Stopped as stop:
                self.stop, self.has_quit = stop, True
        return self._left(proposal.definition)

    def _left(self, definition: Definition) -> Proposal:
        return Proposal(definition, [Outcome.of(definition, Status.LEFT, str(self.stop))])


def _groups(sizes: dict[Path, int]) -> Iterator[list[Path]]:
    group: list[Path] = []
    size = 0
    for path, count in sizes.items():
        group.append(path)
        size += count
        if size >= GROUP_SIZE:
            yield group
            group, size = [], 0
    if group:
        yield group
