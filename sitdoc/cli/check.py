"""`sitdoc check`"""

from dataclasses import dataclass, field
from typing import Annotated

import typer

from sitdoc.cli import console, options, scope
from sitdoc.cli.check_formats import Format, show, shown_percent
from sitdoc.findings import Coverage, FileReport, Rule
from sitdoc.folders import cache_folder


def check(
    paths: options.Targets = None,
    format: Annotated[Format, typer.Option(help="How to print the findings.")] = Format.TEXT,
    fail_under: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=100,
            callback=options.refuse_nan,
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

    paths, selection = scope.scope_of(paths, since, staged, is_hook)
    settings = options.settings_for(paths, all=all, exclude=exclude)
    found = scope.files_for(paths, settings, selection, is_hook)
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
        show(verdict.reports, verdict.coverage, verdict.is_covered, format)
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
            f"Coverage is {shown_percent(coverage):.1f}%{shortfall}."
        )
