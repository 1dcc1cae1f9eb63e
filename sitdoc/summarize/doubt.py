"""Decides what of the model's drafts is written, since a wrong doc is worse than none."""

from collections.abc import Mapping
from dataclasses import dataclass

from sitdoc.summarize.checks import fault_in
from sitdoc.summarize.request import Draft, Field, Request, Trust
from sitdoc.summarize.sentence import first_sentence, in_voice
from sitdoc.syntax.definition import Definition
from sitdoc.syntax.language import Voice


@dataclass(frozen=True)
class Judged:
    """One sentence as it would be written."""

    text: str
    confidence: float
    # Why it is not to be written, to follow "it".
    doubt: str | None


@dataclass(frozen=True)
class Prose:
    """The words of one doc: a sentence for the summary, and one for each field or for none."""

    summary: str
    fields: Mapping[Field, str]


@dataclass(frozen=True)
class Doubt:
    """The rule for one definition."""

    request: Request
    definition: Definition
    voice: Voice
    trust: Trust
    # The length that the summary should keep within, if any.
    room: int | None = None
    may_wrap: bool = True

    def decide(self, drafts: list[Draft]) -> tuple[Judged, Prose | None]:
        """Return the best summary, and the prose to write unless that summary is in doubt.

        The first voice that passes is taken. Fields are written all or none, since linters
        and readers take a list that has gaps for a wrong one.
        """
        judged = {f: self.judge(f, d) for f, d in zip(self.request.fields, drafts, strict=True)}
        summaries = [each for field, each in judged.items() if field.is_summary]
        summary = next((each for each in summaries if not each.doubt), summaries[0])
        if summary.doubt:
            return summary, None
        fields = {field: each for field, each in judged.items() if not field.is_summary}
        trusted = not any(each.doubt for each in fields.values())
        return summary, Prose(summary.text, {f: each.text for f, each in fields.items() if trusted})

    def judge(self, field: Field, draft: Draft) -> Judged:
        if self._is_too_long(field, draft):
            fitting = (d for d in draft.shorter if not self._is_too_long(field, d))
            draft = max(fitting, key=lambda each: each.confidence, default=draft)
        text, confidence = self._worded(field, draft), self.trust.confidence(field.part, draft)
        return Judged(
            text, confidence, self._doubt(field, draft, confidence) if text else "is empty"
        )

    def _is_too_long(self, field: Field, draft: Draft) -> bool:
        room = self.room if field.is_summary else None
        return room is not None and len(self._worded(field, draft)) > room

    def _worded(self, field: Field, draft: Draft) -> str:
        sentence = first_sentence(draft.text)
        if sentence and field.is_summary:
            return in_voice(sentence, self.voice, self.definition.name, self.definition.kind)
        return sentence

    def _doubt(self, field: Field, draft: Draft, confidence: float) -> str | None:
        if not self.trust.threshold:
            return None
        if fault := fault_in(draft.text.strip(), field, self.request, self.definition):
            return fault
        # On validation a third of such fields were false, more than the head expects.
        if " or " in draft.text and not field.is_summary:
            return "names alternatives, which the model often invents"
        # The second voice mostly repeats the name, which is worth about half the risk.
        is_fallback = field.is_summary and field != self.request.fields[0]
        needed = self.trust.threshold ** (0.5 if is_fallback else 1)
        if confidence < needed:
            return f"has confidence {int(confidence * 100) / 100:.2f}, under {round(needed, 3):g}"
        if not self.may_wrap and self._is_too_long(field, draft):
            return "is too long for one line, which ruff's D205 demands"
        return None
