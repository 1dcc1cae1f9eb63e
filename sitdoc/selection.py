"""Which definitions a run covers: all of them, those that changed, or those that are named."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from sitdoc.config import Settings
from sitdoc.errors import FileError, suggestion
from sitdoc.git import Difference, Repository
from sitdoc.languages import is_source, language_of
from sitdoc.syntax.definition import Definition
from sitdoc.syntax.extract import ParsedFile, extract
from sitdoc.syntax.source import Span, with_plain_breaks

Filter = Callable[[Definition], bool]
# A definition's qualified name, and a digest of its text.
_Fingerprint = tuple[str, bytes]


class Selection:
    """Every definition that the settings cover. Subclasses choose others."""

    @property
    def files(self) -> list[Path] | None:
        """The only files that can hold a selected definition, or None for any."""
        return None

    def within(self, parsed: ParsedFile, settings: Settings) -> Filter:
        return settings.covers


EVERYTHING = Selection()


class Tracked(Selection):
    """The files in the index, whole."""

    @cached_property
    def files(self) -> list[Path]:
        return Repository.around(Path.cwd()).files()


class Named(Selection):
    """Definitions given by name or line, public or not, and all that `whole` paths hold."""

    def __init__(self, targets: Iterable[tuple[Path, str]], whole: Iterable[Path]) -> None:
        self._whole = [path.resolve() for path in whole]
        self._targets: dict[Path, list[str]] = defaultdict(list)
        for path, target in targets:
            self._targets[path.resolve()].append(target)

    def within(self, parsed: ParsedFile, settings: Settings) -> Filter:
        path = parsed.source.path
        named = {each for target in self._targets[path] for each in find(parsed, target)}
        is_whole = any(map(path.is_relative_to, self._whole))
        return lambda each: each in named or (is_whole and settings.covers(each))


def find(parsed: ParsedFile, target: str) -> list[Definition]:
    """Return the innermost definition at a line, or those of a name, which may lack its scope."""
    if target.isdecimal():
        around = [each for each in parsed.definitions if int(target) in _lines(parsed, each)]
        if not around:
            raise FileError(f"has no function or type at line {target}")
        return around[-1:]
    names = list(dict.fromkeys(each.qualified_name for each in parsed.definitions))
    matches = [target] if target in names else [n for n in names if n.endswith(f".{target}")]
    if len(matches) > 1:
        raise FileError(f"has several `{target}`; name one of {', '.join(matches)}")
    if not matches:
        raise FileError(f"defines no `{target}`{suggestion(target, names, likeness=0.4)}")
    return [each for each in parsed.definitions if each.qualified_name == matches[0]]


def _lines(parsed: ParsedFile, definition: Definition) -> range:
    start, end = definition.span
    start = min(start, definition.doc.span.start) if definition.doc else start
    return range(parsed.source.line_number(start), parsed.source.line_number(end - 1) + 1)


class Changed(Selection):
    """Definitions that changed since the merge base with a ref or, with none, in the index."""

    def __init__(self, paths: Iterable[Path], since: str | None) -> None:
        repositories = dict.fromkeys(Repository.around(path.resolve()) for path in paths)
        histories = [_History(repository, since) for repository in repositories]
        self._histories = {path: each for each in histories for path in each.paths}

    @property
    def files(self) -> list[Path]:
        return sorted(path for path in self._histories if path.is_file() and not path.is_symlink())

    def within(self, parsed: ParsedFile, settings: Settings) -> Filter:
        history = self._histories.get(parsed.source.path)
        is_changed = history.changes_in(parsed) if history else lambda _: False
        return lambda definition: settings.covers(definition) and is_changed(definition)


class _History:
    """One repository's changed files, and the definitions that they held before."""

    def __init__(self, repository: Repository, since: str | None) -> None:
        self._repository = repository
        sides = repository.staged() if since is None else [repository.since(since)]
        self._differences = [d for side in sides for d in side if is_source(d.path)]
        # On Windows, a path that is renamed only in case equals the one that is deleted.
        deleted_first = sorted(self._differences, key=lambda each: bool(each.new))
        self._staged = {each.path: each.new for each in deleted_first if since is None}
        # In a merge, a file that equals either parent's is not this commit's work.
        in_all = set.intersection(*({each.path for each in side} for side in sides))
        self.paths = {d.path for d in self._differences if not self._is_touched_only(d)} & in_all

    def changes_in(self, parsed: ParsedFile) -> Filter:
        path = parsed.source.path
        if path not in self._staged:
            return lambda definition: self._is_new(parsed, definition)
        blob = self._staged[path]
        index = self._repository.read(blob) if blob else b""
        if with_plain_breaks(index) == with_plain_breaks(parsed.source.saved()):
            return lambda definition: self._is_new(parsed, definition)

        # Partly staged: the index says what changed, and the working tree is what gets edited.
        try:
            staged = extract(path, index, parsed.language)
        except FileError as error:
            raise FileError(f"its staged version {error}", error.line) from error
        is_new = {_fingerprint(staged, d): self._is_new(staged, d) for d in staged.definitions}
        intact = {_fingerprint(parsed, each) for each in parsed.definitions}
        edited_again = {key[0] for key, new in is_new.items() if new and key not in intact}
        return lambda d: is_new.get(_fingerprint(parsed, d), d.qualified_name in edited_again)

    def _is_new(self, parsed: ParsedFile, definition: Definition) -> bool:
        fingerprints, unparsable = self._before
        if _fingerprint(parsed, definition) in fingerprints:
            return False
        # A broken file has no definitions to compare, so its text has to do.
        return _text(parsed, definition.span) not in unparsable.get(parsed.source.path, b"")

    @cached_property
    def _before(self) -> tuple[set[_Fingerprint], dict[Path, bytes]]:
        fingerprints: set[_Fingerprint] = set()
        unparsable = {}
        for path, blob in {(each.path, each.old) for each in self._differences if each.old}:
            saved = self._repository.read(blob)
            try:
                old = extract(path, saved, language_of(path))
                fingerprints.update(_fingerprint(old, definition) for definition in old.definitions)
            except FileError:
                unparsable[path] = with_plain_breaks(saved)
        return fingerprints, unparsable

    def _is_touched_only(self, difference: Difference) -> bool:
        """Tell whether git lists a file only because its time or its line endings changed."""
        if difference.old and not difference.new and difference.path not in self._staged:
            with suppress(OSError):
                now, old = difference.path.read_bytes(), self._repository.read(difference.old)
                return with_plain_breaks(now) == with_plain_breaks(old)
        return False


def _fingerprint(parsed: ParsedFile, definition: Definition) -> _Fingerprint:
    # A doc that stands above its definition is part of it, so that deleting one is a change.
    doc = definition.doc.text if definition.doc else ""
    text = _text(parsed, definition.span) + with_plain_breaks(doc.encode(errors="replace"))
    return definition.qualified_name, hashlib.sha256(text).digest()


def _text(parsed: ParsedFile, span: Span) -> bytes:
    # A comment at the very end takes the CR of a CRLF with it.
    return with_plain_breaks(parsed.source.code[span.start : span.end]).rstrip()
