"""Asks the model for the summaries that the pages lack."""

from collections.abc import Callable, Iterator
from itertools import groupby, islice
from operator import attrgetter
from pathlib import Path

from sitdoc.config import Settings
from sitdoc.folders import path_in_project
from sitdoc.pages.api import Item
from sitdoc.summarize.doubt import Doubt
from sitdoc.summarize.request import GROUP_SIZE, Field, Model, request_for
from sitdoc.syntax.definition import Skip
from sitdoc.syntax.extract import ParsedFile

# The other skips guard against a doc that acts on the program, which a page cannot.
_SKIPS = (Skip.MARKED, Skip.UNPARSED, Skip.GENERATED, Skip.OVERRIDE, Skip.NAMESPACE)


def summarize(
    items: list[Item],
    parse: Callable[[Path], ParsedFile | None],
    settings: Settings,
    model: Model,
    on_progress: Callable[[int, int], None],
) -> dict[str, str]:
    """Return a summary for the hash of each item's code; it is empty if it is withheld.

    The items of a file that `parse` does not give are left for another run.
    """
    summaries: dict[str, str] = {}

    def all_questions() -> Iterator[tuple[str, Doubt]]:
        file_of = attrgetter("module.path")
        for path, (*in_file,) in groupby(sorted(items, key=file_of), file_of):
            if parsed := parse(path):
                for item in in_file:
                    summaries.setdefault(item.digest, "")
                yield from _questions(parsed, in_file, settings, model)

    questions, done = all_questions(), 0
    while group := list(islice(questions, GROUP_SIZE)):
        on_progress(done, len(items))
        for index, drafts in model.draft([doubt.request for _, doubt in group]):
            digest, doubt = group[index]
            _, prose = doubt.decide(drafts)
            summaries[digest] = prose.summary if prose else ""
            on_progress(done := done + 1, len(items))
    return summaries


def _questions(
    parsed: ParsedFile, items: list[Item], settings: Settings, model: Model
) -> Iterator[tuple[str, Doubt]]:
    relative, trust = path_in_project(parsed.source.path), model.trust.at(settings.min_confidence)
    by_line = {line: list(each) for line, each in groupby(parsed.definitions, attrgetter("line"))}
    code = parsed.source.code
    for item in items:
        on_line = by_line.get(item.line, ())
        around = (d for d in on_line if item.code in code[slice(*d.node.byte_range)])
        definition = min(around, key=lambda each: each.span.end - each.span.start, default=None)
        if definition and settings.skip_for(definition) not in _SKIPS:
            request = request_for(parsed, definition, relative, tuple(map(Field, model.voices)))
            yield item.digest, Doubt(request, definition, parsed.language.voice, trust)
