"""`sitdoc check`"""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from sitdoc.cli import console, options
from sitdoc.findings import Coverage, FileReport, Rule
from sitdoc.folders import cache_folder, relative_name, repository_root

# As the runner's toolkit escapes a workflow command's message, and its properties.
_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {":": "%3A", ",": "%2C"}


class Format(StrEnum):
    TEXT = auto()
    JSON = auto()
    GITHUB = auto()


def check(
    paths: options.Targets = None,
    format: Annotated[Format, typer.Option(help="How to print the findings.")] = Format.TEXT,
    fail_under: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=100,
            metavar="PERCENT",
            help="Allow missing docs down to this coverage. Out-of-date docs still fail.",
        ),
    ] = None,
    since: options.Since = None,
    staged: options.Staged = False,
    all: options.All = None,
    exclude: options.Exclude = None,
    no_cache: options.NoCache = False,
    is_hook: options.Hook = False,
    verbose: options.Verbose = False,
    quiet: options.Quiet = False,
) -> None:
    """Report docs that are missing or out of date. Needs no model."""
    from sitdoc import pipeline
    from sitdoc.pipeline.parallel import usable_cores

    if fail_under is not None and math.isnan(fail_under):
        raise typer.BadParameter("nan is not a percentage", param_hint="--fail-under")
    paths, selection = options.scope_of(paths, since, staged, is_hook)
    settings = options.settings_for(paths, all=all, exclude=exclude)
    found = options.files_for(paths, settings, selection, is_hook)
    verdict = _Verdict(fail_under, len(found.unreadable))

    def closing_count() -> str:
        # The coverage of a run that was halted would be that of a part, or 100% of nothing.
        return verdict.closing_count() if 0 < len(found.files) == len(verdict.reports) else ""

    with console.closing(closing_count):
        cache_in = None if no_cache else cache_folder() / "reports"
        for report in pipeline.check(
            found.files, settings, selection, cache_in=cache_in, cores=usable_cores()
        ):
            verdict.reports.append(report)
            unparsed_lines = report.unparsed_lines[: None if verbose else 1]
            console.report_faults(report.path, report.error, unparsed_lines)
            for outcome in report.skipped if verbose else ():
                console.report_outcome(report.path, outcome)
        _print(verdict, format)
    has_findings = verdict.stale or not verdict.is_covered
    raise typer.Exit(console.ERROR if verdict.failures else console.FINDINGS if has_findings else 0)


@dataclass
class _Verdict:
    fail_under: float | None
    unreadable: int
    reports: list[FileReport] = field(default_factory=list)

    @property
    def coverage(self) -> Coverage:
        return sum((report.coverage for report in self.reports), Coverage())

    @property
    def is_covered(self) -> bool:
        return self.coverage.percent >= (100 if self.fail_under is None else self.fail_under)

    @property
    def stale(self) -> int:
        return sum(f.rule is not Rule.MISSING_DOC for r in self.reports for f in r.findings)

    @property
    def failures(self) -> int:
        return self.unreadable + sum(bool(report.error) for report in self.reports)

    def closing_count(self) -> str:
        coverage, failures = self.coverage, self.failures
        is_short = self.fail_under is not None and not self.is_covered
        shortfall = f", under {self.fail_under:g}%" if is_short else ""
        unread = f"; {console.counted(failures, 'file')} not checked" if failures else ""
        return (
            f"{coverage.total - coverage.documented} missing, {self.stale} out of date{unread}. "
            f"Coverage is {_percent(coverage):.1f}%{shortfall}."
        )


def _print(verdict: _Verdict, format: Format) -> None:
    reports = verdict.reports
    if format is Format.JSON:
        print(json.dumps(_as_json(reports, verdict.coverage), indent=2))
        return
    lines = _as_text(reports) if format is Format.TEXT else _as_github(reports, verdict.is_covered)
    print("".join(f"{console.printable(line)}\n" for line in lines), end="")


def _percent(coverage: Coverage) -> float:
    # Rounded down, so that a run that fails never shows the figure that it had to reach.
    return 1000 * coverage.documented // coverage.total / 10 if coverage.total else 100.0


def _as_text(reports: list[FileReport]) -> Iterator[str]:
    named = [(r, console.place(r.path)) for r in reports if r.findings or r.coverage.total]
    for report, file in named:
        for finding in report.findings:
            yield f"{file}:{finding.line}: {finding.name}: {finding.message} [{finding.rule}]"
    if any(report.findings for report in reports):
        yield ""
    rows = [(report.coverage, file) for report, file in named if report.coverage.total]
    total = sum((coverage for coverage, _ in rows), Coverage())
    for coverage, name in [*rows, (total, "total")] if rows else ():
        count = f"{coverage.documented}/{coverage.total}".rjust(2 * len(str(total.total)) + 1)
        yield f"{_percent(coverage):5.1f}%  {count}  {name}"


def _as_json(reports: list[FileReport], total: Coverage) -> dict[str, object]:
    def counts(coverage: Coverage) -> dict[str, float]:
        return {**vars(coverage), "coverage": _percent(coverage)}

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
