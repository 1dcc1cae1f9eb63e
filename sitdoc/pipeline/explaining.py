"""`explain`: the stages of `annotate` for one definition, keeping what each of them saw."""

from dataclasses import dataclass, replace

from sitdoc.config import Settings
from sitdoc.docstrings.splice import verified
from sitdoc.house_style import style_for
from sitdoc.pipeline.planning import Answer, plan
from sitdoc.pipeline.proposing import doubt_for, propose
from sitdoc.results import Outcome, Status
from sitdoc.selection import Filter, Selection
from sitdoc.summarize.doubt import Judged
from sitdoc.summarize.request import Field, Model
from sitdoc.syntax.definition import Definition
from sitdoc.syntax.extract import ParsedFile
from sitdoc.syntax.source import Edit


@dataclass(frozen=True)
class Explanation:
    judged: dict[Field, Judged]
    min_confidence: float
    outcome: Outcome
    edits: list[Edit]


class Case:
    """One definition. Its request needs no drafting, so it can be shown before the model loads."""

    def __init__(
        self, parsed: ParsedFile, definition: Definition, settings: Settings, model: Model
    ) -> None:
        self._definition = definition
        self._model = model
        self._job = plan(parsed, replace(settings, sync=False), _Only(definition))
        self.request = self._job.request(definition, definition.slot, model.voices)

    def explain(self) -> Explanation:
        """Draft the doc, even where `annotate` would not, and tell what `annotate` would do."""
        job, definition = self._job, self._definition
        ((_, drafts),) = self._model.draft([self.request])
        style = style_for(job.parsed.source.path, job.parsed.language, job.settings)
        doubt = doubt_for(job, definition, self.request, self._model, style)
        judged = {f: doubt.judge(f, d) for f, d in zip(self.request.fields, drafts, strict=True)}
        if not job.wanted:
            reason = "it already has a doc" if definition.doc else "its class's doc describes it"
            outcome = next(iter(job.skipped), Outcome.of(definition, Status.SKIPPED, reason))
            return Explanation(judged, doubt.trust.threshold, outcome, [])

        answer = Answer(job.wanted[0], self.request, drafts)
        (proposal,) = propose(job, [answer], self._model, with_doubtful=False)
        if proposal.edits:
            verified(job.parsed, proposal.edits, [definition])
        return Explanation(judged, doubt.trust.threshold, proposal.outcomes[0], proposal.edits)


class _Only(Selection):
    def __init__(self, definition: Definition) -> None:
        self._definition = definition

    def within(self, parsed: ParsedFile, settings: Settings) -> Filter:
        return lambda each: each is self._definition
