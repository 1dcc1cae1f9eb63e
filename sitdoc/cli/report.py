"""What `annotate` says of its results: messages, the closing count and the `--report` file."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sitdoc.cli import console
from sitdoc.errors import SitdocError
from sitdoc.languages import is_source, language_of
from sitdoc.results import FileResult, Outcome, Status
from sitdoc.syntax.definition import Skip


@dataclass
class Tally:
    """Counts results as they arrive, and names the outcomes that are `told`."""

    told: set[Status]
    failures: int = 0
    totals: Counter[Status] = field(default_factory=Counter)
    rows: list[dict[str, Any]] = field(default_factory=list)

    def add(self, result: FileResult) -> None:
        self.failures += bool(result.error)
        self.totals.update(outcome.status for outcome in result.outcomes)
        path = console.place(result.path)
        self.rows += [_row(path, outcome) for outcome in result.outcomes]
        if error := result.error:
            blank = Outcome("", error.line or 1, Status.LEFT, str(error))
            self.rows.append(_row(path, blank) | {"outcome": "error"})

        shown = None if Status.SKIPPED in self.told else 1
        console.report_faults(result.path, result.error, result.unparsed_lines[:shown])
        for outcome in result.outcomes:
            for text in outcome.dropped:
                place = console.place(result.path, outcome.line)
                console.say(f"{place}: dropped from {outcome.name}: {text}")
            if outcome.status in self.told or outcome.reason == Skip.UNPARSED:
                console.report_outcome(result.path, outcome)

    def closing_count(self) -> str:
        shown = [status for status in Status if status is not Status.LEFT or self.totals[status]]
        count = ", ".join(f"{self.totals[status]} {status}" for status in shown)
        if self.failures:
            count += f"; {console.counted(self.failures, 'file')} left alone after an error"
        return f"{count}."

    def next_steps(self) -> list[str]:
        """Tell whoever is committing what to do about a hook's outcomes."""
        steps = []
        if self.totals[Status.WRITTEN]:
            steps.append("Read the new docs, `git add` them and commit again.")
        if self.totals[Status.LEFT]:
            steps.append("The next run goes on from here. `hook-seconds` sets the time limit.")
        paths = [Path(row["path"]) for row in self.rows if row["confidence"] is not None]
        if comments := sorted({f"`{language_of(path).skip_comment}`" for path in paths}):
            steps.append(
                f"To refuse a doc for good, delete it and put {' or '.join(comments)} above its "
                "definition."
            )
        return steps

    def save(self, file: Path) -> None:
        def confidence(row: dict[str, Any]) -> float:
            return math.inf if row["confidence"] is None else float(row["confidence"])

        rows = sorted(self.rows, key=lambda row: (confidence(row), row["path"], row["line"]))
        with _reporting_to(file):
            file.write_text(json.dumps(rows, indent=2) + "\n", "utf-8")


def claim(file: Path) -> None:
    """Make sure, before any work, that a report can go into a file."""
    # With its value forgotten, --report takes the path that was meant to be documented.
    if is_source(file.resolve()):
        raise SitdocError(f"--report would overwrite {file}, a source file; name a .json file")
    with _reporting_to(file):
        file.open("a").close()


@contextmanager
def _reporting_to(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SitdocError(f"--report cannot write {file}: {error.strerror}") from error


def _row(path: str, outcome: Outcome) -> dict[str, Any]:
    return {
        "path": path,
        "line": outcome.line,
        "name": outcome.name,
        "outcome": outcome.status,
        "reason": outcome.reason,
        "confidence": None if outcome.confidence is None else round(outcome.confidence, 4),
        "summary": outcome.draft,
    }
