"""Builds the corpus from the pinned packages, the same on every machine."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from sitdoc.discover import discover
from sitdoc.errors import FileError
from sitdoc.languages import language_of
from sitdoc.patterns import Patterns
from sitdoc.summarize.request import Field, Part, fields_of, request_for
from sitdoc.syntax.definition import Definition, Skip
from sitdoc.syntax.extract import ParsedFile, extract
from sitdoc.training.authors import author_targets
from sitdoc.training.packages import Package, Split, fetch, pinned_packages, source_folders
from sitdoc.training.rows import Key, Row, model_labels, write_rows

# The held-out splits come first, so that a near-duplicate is dropped from training.
SPLITS: tuple[Split, ...] = ("test", "validation", "train")
_ROWS_PER_LANGUAGE = {"test": 200, "validation": 200, "train": 1800}
_PYTHON_FACTOR = 6
_ROWS_PER_FILE = 24
# Enough to label what authors leave undocumented, without crowding out what they wrote.
_UNDOCUMENTED_PER_FILE = 3
_MAX_FILE_BYTES = 200_000
_MAX_COPIES_OF_A_SUMMARY = 2
_NOT_SOURCE = ("test/", "tests/", "__*s__/", "*_test.*", "*.test.*", "*.spec.*", "*.d.ts")
# Functions in these packages that closely match rows of the CodeXGLUE test set.
_HELD_OUT = frozenset({("go", "MarshalJSON"), ("ruby", "singular"), ("php", "observe")})


def build_corpus(
    out: Path, downloads: Path, on_progress: Callable[[int, int], None]
) -> Counter[str]:
    """Write a file of rows for each split, and return how many each has."""
    packages, labelled = pinned_packages(), set(model_labels())
    peers = Counter((package.language, package.split) for package in packages)
    seen_code: set[frozenset[str]] = set()
    sizes: Counter[str] = Counter()
    done = 0
    out.mkdir(parents=True, exist_ok=True)
    for split in SPLITS:
        rows = []
        for package in (package for package in packages if package.split == split):
            on_progress(done, len(packages))
            quota = _ROWS_PER_LANGUAGE[split] * (
                _PYTHON_FACTOR if package.language == "python" else 1
            )
            quota //= peers[package.language, split]
            copies: Counter[str | None] = Counter()
            for row in _package_rows(package, downloads, quota, labelled):
                # Code with the same set of words is a copy, however it is laid out or ordered.
                words = frozenset(re.findall(r"[a-z]+", row.request.code.text.lower()))
                summary = row.targets.get(Field(Part.PLAIN))
                copies[summary] += bool(summary)
                if words not in seen_code and copies[summary] <= _MAX_COPIES_OF_A_SUMMARY:
                    seen_code.add(words)
                    rows.append(row)
            done += 1
        write_rows(rows, out / f"{split}.jsonl")
        sizes[split] = len(rows)
    return sizes


def package_files(package: Package, downloads: Path) -> list[Path]:
    """Return a package's own source files, without its tests, in a shuffled but fixed order."""
    root = fetch(package, downloads).resolve()
    files = [
        file
        for folder in source_folders(package, downloads)
        for file in _source_files(folder)
        if language_of(file).name == package.language
    ]
    return sorted(files, key=lambda file: shuffled(file.relative_to(root).as_posix()))


def _source_files(folder: Path) -> list[Path]:
    excludes = [Patterns.of(folder.resolve(), _NOT_SOURCE)]
    return discover([folder], lambda _: excludes).files


def _package_rows(
    package: Package, downloads: Path, quota: int, labelled: set[Key]
) -> Iterator[Row]:
    root = fetch(package, downloads).resolve()
    labelled_paths = {key.path for key in labelled if key.package == package.name}
    for file in package_files(package, downloads):
        path = file.relative_to(root).as_posix()
        if (quota <= 0 and path not in labelled_paths) or file.stat().st_size > _MAX_FILE_BYTES:
            continue
        try:
            parsed = extract(file, file.read_bytes(), language_of(file))
        except FileError:
            continue
        taken = undocumented = 0
        for name, definition in candidates(parsed):
            key = Key(package.name, package.version, path, name)
            has_room = quota > 0 and taken < _ROWS_PER_FILE
            is_wanted = has_room and (definition.doc or undocumented < _UNDOCUMENTED_PER_FILE)
            if is_wanted or key in labelled:
                row = row_of(key, parsed, definition)
                if row.targets or undocumented < _UNDOCUMENTED_PER_FILE or key in labelled:
                    undocumented += not row.targets
                    taken += 1
                    quota -= 1
                    yield row


def candidates(parsed: ParsedFile) -> list[tuple[str, Definition]]:
    """Return the definitions that can be learned from, by their names in a `Key`."""
    seen: Counter[str] = Counter()
    named = []
    for definition in parsed.definitions:
        name = definition.qualified_name
        seen[name] += 1
        is_ordinary = definition.skip in (None, Skip.OVERRIDE if definition.doc else None)
        if is_ordinary and (parsed.language.name, definition.name) not in _HELD_OUT:
            named.append((name if seen[name] == 1 else f"{name}#{seen[name]}", definition))
    return sorted(named, key=lambda pair: shuffled(pair[0]))


def row_of(key: Key, parsed: ParsedFile, definition: Definition) -> Row:
    fields = (Field(Part.PLAIN), *(fields_of(definition) if parsed.language.has_fields else ()))
    request = request_for(parsed, definition, Path(key.path), fields)
    language = parsed.language.name
    return Row(key, language, request, author_targets(definition, language, request))


def shuffled(text: str) -> bytes:
    """Return a sort key that mixes texts in the same way on every machine."""
    return hashlib.sha256(text.encode(errors="replace")).digest()
