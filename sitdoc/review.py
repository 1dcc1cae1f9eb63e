"""A proposed doc as a reviewer sees it, and what each of their answers does to it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from sitdoc.docstrings.splice import spliced, verified
from sitdoc.errors import FileError
from sitdoc.results import Outcome, Proposal, Status
from sitdoc.syntax.definition import Definition, Skip, Slot
from sitdoc.syntax.extract import ParsedFile, extract
from sitdoc.syntax.source import Edit, Span, with_plain_breaks


@dataclass(frozen=True)
class Offer:
    parsed: ParsedFile
    proposal: Proposal

    @property
    def definition(self) -> Definition:
        return self.proposal.definition

    @property
    def outcome(self) -> Outcome:
        """What would become of the doc with no review."""
        return self.proposal.outcomes[0]

    @property
    def doc(self) -> str:
        """The doc's lines as they would stand in the file, with their markers and indentation."""
        return self._layout[1]

    def accepted(self, doc: str) -> Proposal:
        """Take the doc as offered or as edited; raise `FileError` if it is more than a doc."""
        slot = self._layout[0]
        edits = [Edit(slot.span, slot.before + doc + slot.after), *slot.spacing]
        verified(self.parsed, edits, [self.definition])
        reason = f"it was {'accepted' if doc == self.doc else 'edited'} in review"
        written = replace(self.proposal.outcomes[-1], status=Status.WRITTEN, reason=reason)
        return Proposal(self.definition, [written], edits)

    def skipped(self) -> Proposal:
        outcome = replace(self.outcome, status=Status.SKIPPED, reason="it was skipped in review")
        return Proposal(self.definition, [replace(outcome, dropped=())])

    def marked(self) -> Proposal:
        """Put a skip comment in place of the doc; raise `FileError` if none can go there."""
        parsed, definition = self.parsed, self.definition
        comment, slot, start = parsed.language.skip_comment, definition.slot, definition.span.start
        if slot and slot.span.start <= start:
            # Where a doc would go, the comment parts no directive from its line.
            edit = Edit(slot.span, f"{slot.before}{slot.indent}{comment}\n")
        else:
            edit = Edit(Span(start, start), f"{comment}\n{parsed.source.indent(start)}")
        after = extract(parsed.source.path, verified(parsed, [edit], []), parsed.language)
        if after.definitions[parsed.definitions.index(definition)].skip is not Skip.MARKED:
            raise FileError(f"`{comment}` has no effect there; add it on the definition's line")
        (outcome,) = self.skipped().outcomes
        return Proposal(definition, [replace(outcome, reason=Skip.MARKED)], [edit])

    @cached_property
    def _layout(self) -> tuple[Slot, str]:
        """Where the doc goes, and its text."""
        edits = self.proposal.doubtful or self.proposal.edits
        slot, doc, source = self.definition.slot, self.definition.doc, self.parsed.source
        if slot:
            return slot, edits[0].text.removeprefix(slot.before).removesuffix(slot.after)

        # A repair is shown as the whole lines of the doc, with its edits made.
        spans = [edit.span for edit in edits] + ([doc.span] if doc else [])
        start = source.line_start(min(span.start for span in spans))
        end = source.next_line(max(span.end for span in spans) - 1)
        new = spliced(source, edits).code
        lines = with_plain_breaks(new[start : end + len(new) - len(source.code)])
        text = lines.decode(errors="surrogateescape")
        after = "\n" if text.endswith("\n") else ""
        return Slot(Span(start, end), "", after=after), text.removesuffix("\n")


# It raises `Stopped` to end the review.
Reviewer = Callable[[Offer], Proposal]
