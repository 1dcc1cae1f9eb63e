"""How `check` prints its findings: as text, JSON or GitHub's workflow commands."""

import json
from collections.abc import Iterator
from enum import StrEnum, auto
from pathlib import Path

from sitdoc.cli import console
from sitdoc.findings import Coverage, FileReport, Rule
from sitdoc.folders import relative_name, repository_root

# As the runner's toolkit escapes a workflow command's message, and its properties.
_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {":": "%3A", ",": "%2C"}


class Format(StrEnum):
    TEXT = auto()
    JSON = auto()
    GITHUB = auto()


def show(reports: list[FileReport], total: Coverage, is_covered: bool, format: Format) -> None:
    if format is Format.JSON:
        print(json.dumps(_as_json(reports, total), indent=2))
        return
    lines = _as_text(reports, total) if format is Format.TEXT else _as_github(reports, is_covered)
    print("".join(f"{console.printable(line)}\n" for line in lines), end="")


def shown_percent(coverage: Coverage) -> float:
    # Rounded down, so that a run that fails never shows the figure that it had to reach.
    return 1000 * coverage.documented // coverage.total / 10 if coverage.total else 100.0


def _as_text(reports: list[FileReport], total: Coverage) -> Iterator[str]:
    named = [(r, console.place(r.path)) for r in reports if r.findings or r.coverage.total]
    for report, file in named:
        for finding in report.findings:
            yield f"{file}:{finding.line}: {finding.name}: {finding.message} [{finding.rule}]"
    if any(report.findings for report in reports):
        yield ""
    rows = [(report.coverage, file) for report, file in named if report.coverage.total]
    for coverage, name in [*rows, (total, "total")] if rows else ():
        count = f"{coverage.documented}/{coverage.total}".rjust(2 * len(str(total.total)) + 1)
        yield f"{shown_percent(coverage):5.1f}%  {count}  {name}"


def _as_json(reports: list[FileReport], total: Coverage) -> dict[str, object]:
    def counts(coverage: Coverage) -> dict[str, float]:
        return {**vars(coverage), "coverage": shown_percent(coverage)}

    named = [(console.place(report.path), report) for report in reports]
    return {
        **counts(total),
        "findings": [{"path": path, **vars(f)} for path, report in named for f in report.findings],
        "files": [{"path": path, **counts(r.coverage)} for path, r in named if not r.error],
        "errors": [
            {"path": path, "line": report.error.line, "message": str(report.error)}
            for path, report in named
            if report.error
        ],
    }


def _as_github(reports: list[FileReport], is_covered: bool) -> Iterator[str]:
    """Yield workflow commands: an error for what fails the run, and a warning for the rest."""
    for report in reports:
        root = repository_root(report.path.parent) or Path.cwd()
        file = relative_name(report.path, root)
        if error := report.error:
            yield workflow_command(
                "error", str(error), file=file, line=error.line or 1, title="sitdoc"
            )
        for finding in report.findings:
            level = "warning" if is_covered and finding.rule is Rule.MISSING_DOC else "error"
            message, title = f"{finding.name}: {finding.message}", f"sitdoc {finding.rule}"
            yield workflow_command(level, message, file=file, line=finding.line, title=title)


def workflow_command(level: str, message: str, **properties: str | int) -> str:
    listed = ",".join(
        f"{key}={str(value).translate(str.maketrans(_PROPERTY_ESCAPES))}"
        for key, value in properties.items()
    )
    return f"::{level} {listed}::{message.translate(str.maketrans(_MESSAGE_ESCAPES))}"
