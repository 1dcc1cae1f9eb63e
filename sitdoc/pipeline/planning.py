"""What `annotate` has to do in one file, and what it asks of the model for that."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sitdoc.config import Settings
from sitdoc.docstrings.drift import Drift
from sitdoc.folders import path_in_project
from sitdoc.pipeline.reading import compared
from sitdoc.results import Outcome, Status
from sitdoc.selection import Selection
from sitdoc.summarize.request import MAX_FIELDS, Draft, Field, Part, Request, fields_of, request_for
from sitdoc.syntax.definition import Definition, Slot
from sitdoc.syntax.extract import ParsedFile


class Want(NamedTuple):
    """Text for the model to write: a new doc for its slot, or the parameters that a doc lacks."""

    definition: Definition
    place: Slot | Drift


class Answer(NamedTuple):
    want: Want
    request: Request
    drafts: list[Draft]


@dataclass(frozen=True)
class Job:
    parsed: ParsedFile
    settings: Settings
    wanted: list[Want]
    # Docs that can be brought into step without the model.
    drifts: list[Drift]
    skipped: list[Outcome]

    def requests(self, voices: tuple[Part, ...]) -> Iterator[Request]:
        """Yield a request for each of `wanted`."""
        return (self.request(definition, place, voices) for definition, place in self.wanted)

    def request(
        self, definition: Definition, place: Slot | Drift | None, voices: tuple[Part, ...]
    ) -> Request:
        path = path_in_project(self.parsed.source.path)
        wants_fields = self.parsed.language.has_fields and not self.settings.summary_only
        if isinstance(place, Drift):
            fields = tuple(Field(Part.PARAMETER, each.name) for each in place.missing[:MAX_FIELDS])
        else:
            fields = (*map(Field, voices), *(fields_of(definition) if wants_fields else ()))
        return request_for(self.parsed, definition, path, fields)


def plan(parsed: ParsedFile, settings: Settings, selection: Selection) -> Job:
    job = Job(parsed, settings, wanted=[], drifts=[], skipped=[])
    comparison, covers = compared(parsed), selection.within(parsed, settings)
    if settings.sync:
        from sitdoc.docstrings.sync import obstacle_to  # slow to import

        for drift in comparison.drifts(lambda each: not settings.skip_for(each) and covers(each)):
            if drift.missing and not obstacle_to(parsed, drift):
                job.wanted.append(Want(drift.function, drift))
            else:
                job.drifts.append(drift)
    for definition in parsed.definitions:
        if comparison.is_documented(definition) or not covers(definition):
            continue
        if skip := settings.skip_for(definition):
            job.skipped.append(Outcome.of(definition, Status.SKIPPED, skip))
        elif definition.slot:
            job.wanted.append(Want(definition, definition.slot))
    return job
