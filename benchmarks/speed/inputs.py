"""Inputs from published packages that neither the model nor the code's speed was tuned to."""

import json
import shutil
import subprocess
import textwrap
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.published import DOWNLOADS, stripped_copy
from sitdoc import pipeline
from sitdoc.config import Settings
from sitdoc.discover import discover
from sitdoc.syntax.definition import Definition, Kind
from sitdoc.syntax.source import Span
from sitdoc.training.corpus import package_files, shuffled
from sitdoc.training.packages import Package, fetch, pinned_packages

# The test split is too small for the commands that need no model.
_LARGE_PROJECTS = [
    Package(name, version, "pypi", "python", licence, "test")
    for name, version, licence in [
        ("sphinx", "8.1.3", "BSD-2-Clause"),
        ("django", "5.1.4", "BSD-3-Clause"),
        ("twisted", "24.11.0", "MIT"),
        ("nltk", "3.9.1", "Apache-2.0"),
        ("sqlalchemy", "2.0.36", "MIT"),
    ]
]
_FUNCTIONS_PER_FILE = 8


class Function(NamedTuple):
    file: Path
    definition: Definition
    code: str

    @property
    def target(self) -> str:
        return f"{self.file}:{self.definition.line}"


def git(folder: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def commit_all(folder: Path) -> None:
    (folder / ".gitignore").write_text("__pycache__/\n*.egg-info/\n/dist/\n.venv/\n")
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Start")


@cache
def repository(scratch: Path, count: int) -> Path:
    """Return a git repository of that many Python files, with their docs."""
    folder, left = scratch / f"{count}-files", count
    for package in _LARGE_PROJECTS:
        root = fetch(package, DOWNLOADS).resolve()
        for file in [file for file in discover([root]).files if file.suffix == ".py"][:left]:
            copy = folder / file.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
            left -= 1
        if not left:
            commit_all(folder)
            return folder
    raise SystemExit(f"The packages hold only {count - left} files; give a smaller --size.")


@cache
def functions(scratch: Path) -> list[Function]:
    """Return functions that `annotate` would document, in a mixed but fixed order."""
    packages = [p for p in pinned_packages() if (p.language, p.split) == ("python", "test")]
    into = scratch / "stripped"
    copies = [
        stripped_copy(p, file, into) for p in packages for file in package_files(p, DOWNLOADS)
    ]
    found = []
    for file in sorted(copies, key=lambda file: shuffled(file.relative_to(into).as_posix())):
        parsed = pipeline.parse(file)
        wanted = [
            each
            for each in parsed.definitions
            if each.kind is not Kind.TYPE and each.slot and Settings().wants(each)
        ]
        for each in sorted(wanted, key=lambda each: shuffled(each.name))[:_FUNCTIONS_PER_FILE]:
            lines = Span(parsed.source.line_start(each.span.start), each.span.end)
            found.append(Function(file, each, textwrap.dedent(parsed.source.text(lines))))
    return found


def some_functions(scratch: Path, count: int) -> list[Function]:
    if len(found := functions(scratch)) < count:
        raise SystemExit(f"The packages hold only {len(found)} functions; give a smaller --size.")
    return found[:count]


def rows_file(scratch: Path, count: int) -> Path:
    """Write functions as `eval` and the peers read them. Any reference does for timing."""
    rows = (
        {"language": "python", "code": each.code, "reference": each.definition.name}
        for each in some_functions(scratch, count)
    )
    file = scratch / f"{count}-rows.jsonl"
    file.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return file
