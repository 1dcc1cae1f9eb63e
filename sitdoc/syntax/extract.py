"""From a file's bytes to its definitions, in the same way for every language."""

import codecs
import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sitdoc.errors import FileError
from sitdoc.syntax import marks
from sitdoc.syntax.definition import Definition, Skip
from sitdoc.syntax.language import Language
from sitdoc.syntax.limits import check_bytes
from sitdoc.syntax.reader import Reader
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Source, Span, with_plain_breaks
from sitdoc.syntax.tree import errors

_CONFLICT_START = re.compile(rb"^<{7}(?: |$)", re.MULTILINE)
_CONFLICT_END = re.compile(rb"^>{7}(?: |$)", re.MULTILINE)
_MINIFIED_LINE_BYTES = 500


@dataclass(frozen=True)
class ParsedFile:
    reader: Reader
    definitions: tuple[Definition, ...]
    # Where the grammar lost its way in code that may well be valid.
    unparsed_lines: tuple[int, ...]

    @property
    def source(self) -> Source:
        return self.reader.source

    @property
    def language(self) -> Language:
        return self.reader.language

    def inside(self, outer: Definition) -> tuple[Definition, ...]:
        """Return a definition and all those nested in it."""
        first, last = (bisect_left(self._starts, offset) for offset in outer.span)
        return self.definitions[first:last]

    def named(self, qualified_name: str) -> list[Definition]:
        return self._by_name.get(qualified_name, [])

    @cached_property
    def _by_name(self) -> dict[str, list[Definition]]:
        by_name = defaultdict(list)
        for definition in self.definitions:
            by_name[definition.qualified_name].append(definition)
        return by_name

    @cached_property
    def _starts(self) -> list[int]:
        return [definition.span.start for definition in self.definitions]


def decode(path: Path, saved: bytes, language: Language) -> Source:
    _refuse_non_code(saved)
    return Source.decode(path, saved, language.reader.encoding(saved))


def extract(path: Path, saved: bytes, language: Language) -> ParsedFile:
    """Parse a file's bytes; raise `FileError` if they are not code that can be edited."""
    reader = language.reader(language, decode(path, saved, language))
    reader.validate()
    unparsed = [Span.of(node) for node in errors(reader.root)]
    sites = [site for site in reader.sites if site.role in (Role.FUNCTION, Role.TYPE)]
    file_skip = _file_skip(reader, sites[0]) if sites else None
    definitions = tuple(_define(reader, site, unparsed, file_skip) for site in sites)
    lines = dict.fromkeys(reader.source.line_number(span.start) for span in unparsed)
    return ParsedFile(reader, definitions, tuple(lines))


def _refuse_non_code(saved: bytes) -> None:
    check_bytes(saved)
    if b"<<<<<<<" not in saved:
        return
    plain = with_plain_breaks(saved.removeprefix(codecs.BOM_UTF8))
    start = _CONFLICT_START.search(plain)
    if start and _CONFLICT_END.search(plain, start.end()):
        raise FileError("has merge conflict markers", plain.count(b"\n", 0, start.start()) + 1)


def _define(reader: Reader, site: Site, unparsed: list[Span], file_skip: Skip | None) -> Definition:
    span = Span(reader.anchor(site).start_byte, site.node.end_byte)
    body = reader.body(site)
    header = Span(span.start, body.start_byte if body else span.end)
    doc = reader.doc(site)
    slot = None if doc else reader.slot(site)
    if _touches(unparsed, header if site.role is Role.TYPE else span):
        skip: Skip | None = Skip.UNPARSED
    elif any(_is_marked(reader, marked) for marked in (site, *site.ancestors())):
        skip = Skip.MARKED
    elif not doc and not slot:
        skip = Skip.CROWDED
    else:
        skip = reader.skip(site)
    return Definition(
        kind=reader.kind(site),
        name=reader.name(site),
        scope=reader.scope(site),
        line=reader.source.line_number((site.name or site.node).start_byte),
        span=span,
        body=Span.of(body) if body else None,
        owner=reader.owner(site),
        public=reader.is_public(site),
        signature=reader.signature(site),
        doc=doc,
        slot=slot,
        skip=file_skip or skip,
        node=reader.outermost(site),
    )


def _touches(unparsed: list[Span], span: Span) -> bool:
    # A missing token has no width, so meeting at an edge counts.
    nearest = bisect_left(unparsed, span.start, key=lambda error: error.end)
    return nearest < len(unparsed) and unparsed[nearest].start <= span.end


def _is_marked(reader: Reader, site: Site) -> bool:
    if not reader.mentions_sitdoc or not site.name:
        return False
    comments = reader.header_comments(site)
    return any(marks.SKIP_DEFINITION.search(reader.text(comment)) for comment in comments)


def _file_skip(reader: Reader, first: Site) -> Skip | None:
    if reader.mentions_sitdoc:
        comments = reader.captures["comment"]
        # Above all code and set apart from the first definition, a plain mark means the file.
        opening = reader.opening_comments()
        apart = set(opening) - set(reader.comments_touching(reader.anchor(first).start_byte))
        if any(marks.SKIP_FILE.search(reader.text(comment)) for comment in comments) or any(
            marks.SKIP_DEFINITION.search(reader.text(comment)) for comment in apart
        ):
            return Skip.MARKED
    preamble = map(reader.text, reader.preamble(first))
    is_generated = _is_minified(reader) or any(map(marks.GENERATED.search, preamble))
    return Skip.GENERATED if is_generated else None


def _is_minified(reader: Reader) -> bool:
    """Tell whether the lines are very long, and not just those that hold data."""
    source = reader.source
    starts = (site.node.start_byte for site in reader.sites if site.name)
    if len(source.code) <= _MINIFIED_LINE_BYTES * (source.code.count(source.newline) + 4):
        return False
    return any(source.next_line(at) - source.line_start(at) > _MINIFIED_LINE_BYTES for at in starts)
