"""`docs`: from source files to outlines, summaries and pages."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sitdoc.atomic import clear_leftovers
from sitdoc.config import Settings
from sitdoc.discover import IGNORED, discover
from sitdoc.errors import FileError
from sitdoc.folders import project_root, repository_root
from sitdoc.pages.api import Module
from sitdoc.pages.folder import Folder, sealed
from sitdoc.pages.links import Links
from sitdoc.pages.outlines import outline
from sitdoc.pages.outlines.roots import is_api
from sitdoc.pages.record import RECORD_NAME, Listed, Record
from sitdoc.pages.render import render_index, render_page, source_link
from sitdoc.pages.site import Site, order_of
from sitdoc.pages.view import Viewer
from sitdoc.pipeline.reading import parse, source_of
from sitdoc.summarize.request import Model
from sitdoc.syntax.extract import ParsedFile


@dataclass
class Publication:
    """What a run of `docs` did, or under `check` would do."""

    pages: int = 0
    written: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)
    # A file that is not sitdoc's, and the page that would have had its name.
    displaced: dict[Path, Path] = field(default_factory=dict)
    errors: dict[Path, FileError] = field(default_factory=dict)
    # The first line in a file that the grammar cannot read.
    unparsed: dict[Path, int] = field(default_factory=dict)
    generated: int = 0
    withheld: int = 0


def docs(
    files: Iterable[Path],
    settings: Settings,
    out: Path,
    model: Model | None,
    *,
    check: bool = False,
    searched: Sequence[Path] = (),
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Publication:
    """Bring the pages in `out` up to date. `searched` are the paths where `files` were found.

    The sources of earlier runs are read too, so that narrower paths lose no page and no link.
    """
    folder, result = Folder(out), Publication()
    if not check:
        clear_leftovers(folder.path)
    given = set(files)
    paths = _with_earlier_sources(given, folder.record, settings, searched)
    for path in _out_of_reach(paths, given, folder.path):
        message = (
            f"is listed in {RECORD_NAME} but lies outside the project; name it to have it read"
        )
        result.errors[path] = FileError(message)
    readable = [path for path in paths if path not in result.errors]
    reading = _Reading(result)
    site = Site([m for path in readable for m in reading.outline(path, settings)], settings.all)

    record = Record(min_confidence=folder.record.min_confidence)
    kept = folder.record.summaries
    if model and settings.min_confidence not in (None, record.min_confidence):
        record.min_confidence, kept = settings.min_confidence, {}
    wanted = site.undocumented() if model or kept else []
    if model and (unknown := [item for item in wanted if item.digest not in kept]):
        from sitdoc.pipeline.summarizing import summarize

        kept |= summarize(unknown, reading.parse_again, settings, model, on_progress)
    frozen = _frozen(site, folder, set(paths), result)
    # What a broken file hands on from others is out of sight too, and will be wanted again.
    earlier = folder.record.sources if result.errors or frozen else {}
    record.sources = {path: dict(earlier.get(path, {})) for path in paths}
    for item in wanted:
        if item.digest in kept:
            record.sources[item.module.path][item.digest] = kept[item.digest]

    texts = _render(site, folder, record, frozen, settings)
    result.pages, result.generated = len(record.pages), sum(map(bool, record.summaries.values()))
    result.withheld = len(record.summaries) - result.generated
    if record.pages or folder.record.pages:
        _save(texts, folder, record, result, check)
    return result


def _with_earlier_sources(
    files: set[Path], record: Record, settings: Settings, searched: Sequence[Path]
) -> list[Path]:
    tops = {path.resolve() for path in searched}
    beyond = [p for p in record.sources.keys() - files if tops.isdisjoint(p.parents)]
    found = discover(filter(os.path.isfile, beyond), settings.excludes_in)
    # An earlier run may have named a folder that git ignores.
    ignored = (path for path, reason in found.passed_over.items() if reason == IGNORED)
    return sorted(filter(is_api, {*files, *found.files, *ignored}), key=lambda path: path.parts)


def _out_of_reach(paths: list[Path], given: set[Path], out: Path) -> list[Path]:
    """A cloned project's record must not have the user's other files read into its pages."""
    if not (earlier := [path for path in paths if path not in given]):
        return []
    starts = {Path.cwd(), out, *(file.parent for file in given)}
    homes = {repository_root(start) or project_root(start) for start in starts}
    return [path for path in earlier if homes.isdisjoint(path.resolve().parents)]


@dataclass
class _Reading:
    """Reads source files, and notes their faults in `result`."""

    result: Publication
    _hashes: dict[Path, int] = field(default_factory=dict)

    def outline(self, path: Path, settings: Settings) -> list[Module]:
        try:
            modules = outline(source := source_of(path), nested=settings.all)
        except FileError as error:
            self.result.errors[path] = error
            return []
        self._hashes[path] = hash(source.code)
        if line := modules[0].unparsed_line:
            self.result.unparsed[path] = line
        return modules

    def parse_again(self, path: Path) -> ParsedFile | None:
        try:
            if hash((parsed := parse(path)).source.code) != self._hashes[path]:
                raise FileError("changed while its summaries were being written; run again")
        except FileError as error:
            self.result.errors[path] = error
            return None
        return parsed


def _frozen(site: Site, folder: Folder, paths: set[Path], result: Publication) -> list[Listed]:
    """Return the earlier pages that stay as they are, because a file could not be read."""
    present = {page.identity for page in site.pages}

    def stays(page: Listed) -> bool:
        if (page.title, page.language) in present:
            return not page.sources.isdisjoint(result.errors)
        # Any broken file may be the one that handed on what the page showed.
        return not page.sources.isdisjoint(paths if result.errors else result.unparsed)

    return [page for page in folder.record.pages if page.file in folder.own and stays(page)]


def _render(
    site: Site, folder: Folder, record: Record, frozen: list[Listed], settings: Settings
) -> dict[str, str]:
    """Return the text of each page by its file's name, and list the pages in `record`."""
    index = record.index = folder.index_name()
    for listed in frozen:
        folder.reserve(listed.file)
    earlier = {(listed.title, listed.language): listed.file for listed in frozen}
    held = {page: earlier[page.identity] for page in site.pages if page.identity in earlier}
    files = {page: held.get(page) or folder.page_name(page.title) for page in site.pages}

    links = Links(site, files, held)
    viewer = Viewer(site, links, record.summaries, partial(source_link, settings.source_url))
    texts, record.pages = {}, list(frozen)
    for page in (page for page in site.pages if page not in held):
        texts[files[page]] = render_page(viewer.view(page), index, settings.templates)
        summary, sources = viewer.summary(page), frozenset(site.sources(page))
        record.pages.append(Listed(files[page], *page.identity, summary, sources))
    record.pages.sort(key=lambda page: order_of(page.title))
    texts[index] = render_index(record.pages, any(record.summaries.values()), settings.templates)
    return {file: sealed(file, text) for file, text in texts.items()}


def _save(
    texts: dict[str, str], folder: Folder, record: Record, result: Publication, check: bool
) -> None:
    listed = {page.file for page in record.pages} | texts.keys() | {RECORD_NAME}
    former = {page.file for page in folder.record.pages} | {folder.record.index}
    obsolete = sorted(former & folder.own.keys() - listed)
    stale = [file for file, text in texts.items() if not folder.is_current(file, text)]
    result.displaced = {folder.path / a: folder.path / b for a, b in folder.displaced.items()}

    def attempt(change: Callable[[], None], file: str, done: list[Path]) -> None:
        try:
            if not check:
                change()
            done.append(folder.path / file)
        except FileError as error:
            result.errors[folder.path / file] = error

    # Removals come first, since a new name may differ from an old one only by case.
    for file in obsolete:
        attempt(partial(folder.remove, file), file, result.removed)
    for file in stale:
        attempt(partial(folder.write, file, texts[file]), file, result.written)
    if any(folder.path / file in result.errors for file in obsolete):
        return  # only the old record tells the next run to remove it
    # A withheld summary shows on no page, but the code that replaced it has not been asked about.
    is_news = record.summaries != folder.record.summaries
    if not folder.is_current(RECORD_NAME, text := record.written(folder.path)):
        attempt(
            partial(folder.write, RECORD_NAME, text),
            RECORD_NAME,
            result.written if is_news and check else [],
        )
