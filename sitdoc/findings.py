"""What `check` reports: docs that are missing, and docs that disagree with the code."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from sitdoc.docstrings.drift import Comparison, Drift
from sitdoc.docstrings.entries import Entry
from sitdoc.errors import FileError
from sitdoc.results import Outcome
from sitdoc.summarize.request import Part
from sitdoc.syntax.definition import Definition
from sitdoc.syntax.source import Source


class Rule(StrEnum):
    MISSING_DOC = "missing-doc"
    MISSING_PARAMETER = "missing-parameter"
    REMOVED_PARAMETER = "removed-parameter"
    RENAMED_PARAMETER = "renamed-parameter"
    ABSENT_RETURN = "absent-return"


@dataclass(frozen=True, order=True)
class Finding:
    line: int
    name: str
    rule: Rule
    message: str


@dataclass(frozen=True)
class Coverage:
    documented: int = 0
    total: int = 0

    def __add__(self, other: "Coverage") -> "Coverage":
        return Coverage(self.documented + other.documented, self.total + other.total)

    @property
    def percent(self) -> float:
        return 100 * self.documented / self.total if self.total else 100.0


@dataclass(frozen=True)
class FileReport:
    path: Path
    coverage: Coverage = Coverage()
    findings: tuple[Finding, ...] = ()
    error: FileError | None = None
    unparsed_lines: tuple[int, ...] = ()
    skipped: tuple[Outcome, ...] = ()


def report(comparison: Comparison, is_wanted: Callable[[Definition], bool]) -> FileReport:
    parsed = comparison.parsed
    wanted = list(filter(is_wanted, parsed.definitions))
    findings = [
        Finding(each.line, each.qualified_name, Rule.MISSING_DOC, f"the {each.kind} has no doc")
        for each in wanted
        if not comparison.is_documented(each)
    ]
    coverage = Coverage(len(wanted) - len(findings), len(wanted))
    for drift in comparison.drifts(is_wanted):
        findings += _drift_findings(drift, parsed.source) if drift.doc.certain else ()
    findings.sort(key=lambda finding: finding.line)
    return FileReport(
        parsed.source.path, coverage, tuple(findings), unparsed_lines=parsed.unparsed_lines
    )


def _drift_findings(drift: Drift, source: Source) -> Iterator[Finding]:
    holder, doc = drift.holder, drift.doc

    def finding(entry: Entry | None, rule: Rule, message: str) -> Finding:
        line = holder.line
        if entry:
            line = source.line_number(drift.original.lines[entry.lines.start].start)
        return Finding(line, holder.qualified_name, rule, message)

    first_entries = {entry.parameter: entry for entry in reversed(doc.parameters)}
    for parameter in drift.missing:
        message = f"the parameter `{parameter.name}` is not in the doc"
        yield finding(None, Rule.MISSING_PARAMETER, message)
    for name in drift.removed:
        message = f"the doc describes `{name}`, which is not a parameter"
        yield finding(first_entries[name], Rule.REMOVED_PARAMETER, message)
    for old, new in drift.renamed.items():
        message = f"the doc describes `{old}`, which is now `{new}`"
        yield finding(first_entries[old], Rule.RENAMED_PARAMETER, message)
    for entry in drift.absent_results[:1]:
        verb = "yielded" if entry.field.part is Part.YIELDS else "returned"
        message = f"the doc describes a result, but nothing is {verb}"
        yield finding(entry, Rule.ABSENT_RETURN, message)
