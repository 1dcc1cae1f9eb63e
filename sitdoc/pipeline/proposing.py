"""From the model's drafts to the edits that are proposed for each definition."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sitdoc.docstrings.drift import Drift
from sitdoc.docstrings.render import Style, doc_edits, summary_room
from sitdoc.docstrings.sync import repair
from sitdoc.house_style import style_for
from sitdoc.pipeline.planning import Answer, Job
from sitdoc.results import Outcome, Proposal, Status
from sitdoc.summarize.doubt import Doubt, Judged, Prose
from sitdoc.summarize.request import Draft, Model, Request
from sitdoc.syntax.definition import Definition, Slot
from sitdoc.syntax.extract import ParsedFile


def propose(
    job: Job, answers: Iterable[Answer], model: Model, with_doubtful: bool
) -> Iterator[Proposal]:
    """`with_doubtful` also lays out the drafts that are withheld, for a reviewer to judge."""
    parsed = job.parsed
    style = style_for(parsed.source.path, parsed.language, job.settings)
    for drift in job.drifts:
        yield _repair(parsed, drift, {}, style)
    for (definition, place), request, drafts in answers:
        doubt = doubt_for(job, definition, request, model, style)
        if isinstance(place, Drift):
            pairs = zip(request.fields, drafts, strict=True)
            judged = {field.name: doubt.judge(field, draft) for field, draft in pairs}
            proposal = _repair(parsed, place, judged, style)
            if with_doubtful and any(each.text and each.doubt for each in judged.values()):
                texts = {name: each.text for name, each in judged.items() if each.text}
                proposal = replace(proposal, doubtful=repair(parsed, place, texts, style).edits)
            yield proposal
        else:
            yield _document(parsed, place, doubt, drafts, style, with_doubtful)


def doubt_for(
    job: Job, definition: Definition, request: Request, model: Model, style: Style
) -> Doubt:
    language, trust = job.parsed.language, model.trust.at(job.settings.min_confidence)
    room = summary_room(language, style, definition.slot) if definition.slot else None
    return Doubt(request, definition, language.voice, trust, room, style.may_wrap_summary)


def _document(
    parsed: ParsedFile,
    slot: Slot,
    doubt: Doubt,
    drafts: list[Draft],
    style: Style,
    with_doubtful: bool,
) -> Proposal:
    definition = doubt.definition
    summary, prose = doubt.decide(drafts)
    written = Outcome.of(definition, Status.WRITTEN)
    written = replace(written, draft=summary.text, confidence=summary.confidence)
    if prose:
        return Proposal(definition, [written], doc_edits(parsed, definition, slot, prose, style))
    withheld = replace(written, status=Status.WITHHELD, reason=f"the draft {summary.doubt}")
    if with_doubtful and summary.text:
        edits = doc_edits(parsed, definition, slot, Prose(summary.text, {}), style)
        return Proposal(definition, [withheld], doubtful=edits)
    return Proposal(definition, [withheld])


def _repair(parsed: ParsedFile, drift: Drift, judged: dict[str, Judged], style: Style) -> Proposal:
    texts = {name: each.text for name, each in judged.items() if not each.doubt}
    done, holder = repair(parsed, drift, texts, style), drift.holder
    confidence = min((each.confidence for each in judged.values()), default=None)
    withheld = replace(Outcome.of(holder, Status.WITHHELD), confidence=confidence)
    reasons = [f"the draft for `{name}` {j.doubt}" for name, j in judged.items() if j.doubt]
    if done.obstacle:
        reasons.append(f"its doc looks out of date, but is left alone because {done.obstacle}")
    outcomes = [replace(withheld, reason="; ".join(reasons))] if reasons else []
    if done.edits:
        outcomes.append(replace(withheld, status=Status.WRITTEN, dropped=done.dropped))
    return Proposal(holder, outcomes, done.edits)
