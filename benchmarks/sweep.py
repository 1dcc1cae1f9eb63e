"""Annotates published files in every language, and asks each language's own parser for damage.

The docs are stripped first. For speed, a stand-in with hostile replies takes the model's place.
Usage: python -m benchmarks.sweep [--files N] [LANGUAGE ...]
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from itertools import cycle
from pathlib import Path

from benchmarks.judges import judge
from benchmarks.published import DOWNLOADS, stripped_copy
from sitdoc import pipeline
from sitdoc.discover import discover
from sitdoc.languages import NAMES, language_of
from sitdoc.results import Status
from sitdoc.training.packages import pinned_packages, source_folders
from tests.support import HOSTILE, StandIn, annotate

# These strain the TypeScript grammar, so every one of their files is taken.
_WHOLE = ("zod", "effect")
_COLUMNS = ("Files", "Valid", "Handled", "Partly read", "Broken", "Changed again", "Docs written")


def sample(language: str, size: int, into: Path) -> list[Path]:
    files = [
        (package, file)
        for package in pinned_packages()
        if package.language == language
        for file in discover(source_folders(package, DOWNLOADS)).files
        if language_of(file).name == language
    ]
    random.Random(0).shuffle(files)
    files.sort(key=lambda pair: pair[0].name not in _WHOLE)
    return [stripped_copy(package, file, into) for package, file in files[:size]]


def sweep(files: list[Path]) -> Counter[str]:
    counts = Counter({"Files": len(files)})

    def count(column: str, path: Path, detail: object, number: int = 1) -> None:
        counts[column] += number
        if number:
            print(f"{column}: {path}: {detail}", file=sys.stderr)

    before = {Path(verdict["path"]): verdict for verdict in judge(files) if verdict["valid"]}
    counts["Valid"] = len(before)
    written = {}
    for (path, verdict), reply in zip(before.items(), cycle(HOSTILE)):
        seen = Counter(line for _, line, _ in verdict["definitions"])
        counts["Seen"] += seen.total()
        (result,) = annotate(path, model=StandIn(reply), inplace=False)
        if result.error:
            count("Refused", path, result.error)
            count("Not found", path, "refused", seen.total())
            continue
        missed = seen - Counter(definition.line for definition in pipeline.parse(path).definitions)
        count("Not found", path, list(missed), missed.total())
        count("Partly read", path, result.unparsed_lines[:5], bool(result.unparsed_lines))
        counts["Handled"] += 1
        if result.change:
            path.write_bytes(result.change.new)
            written[path] = sum(outcome.status is Status.WRITTEN for outcome in result.outcomes)
            (again,) = annotate(path, inplace=False)
            count("Changed again", path, again.error, bool(again.change or again.error))

    counts["Docs written"] = sum(written.values())
    for new in judge(list(written)):
        old = before[path := Path(new["path"])]
        count("Broken", path, "", not new["valid"] or new["code"] != old["code"])
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=NAMES)
    parser.add_argument("--files", type=int, default=1050)
    arguments = parser.parse_args()

    print("| Language |", " | ".join(_COLUMNS), "| Definitions found |")
    print("|---" * (len(_COLUMNS) + 2) + "|")
    for language in arguments.languages:
        with tempfile.TemporaryDirectory() as folder:
            counts = sweep(sample(language, arguments.files, Path(folder).resolve()))
        found = f"{counts['Seen'] - counts['Not found']:,} of {counts['Seen']:,}"
        cells = [language, *(f"{counts[column]:,}" for column in _COLUMNS), found]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
