"""How `explain` lays out views, drafts and the verdict in a terminal."""

import shutil
import textwrap
from collections.abc import Iterable

import typer

from sitdoc.cli import console
from sitdoc.drawing import text
from sitdoc.drawing.sight import Sight
from sitdoc.pipeline.explaining import Explanation
from sitdoc.results import Status
from sitdoc.summarize.request import Field

_CELL_GAP = " " * 4
_VERDICT_COLOURS = {Status.WRITTEN: "green", Status.WITHHELD: "red"}


def show_title(title: str) -> None:
    print(_styled(title))


def show_views(sight: Sight) -> None:
    show_heading("input", f"{len(sight.tokens)} sub-tokens; the views use these line numbers")
    _show_rows(text.input_rows(sight))
    show_heading("syntax", "a token → its children in the tree (@N: on line N)", "blue")
    _show_rows(text.syntax_rows(sight))
    show_heading("flow", "a statement → the lines that can run next", "green")
    _show_rows(text.flow_rows(sight))
    show_heading("data", "a variable's definition → the lines of its other occurrences", "yellow")
    _show_rows(text.data_rows(sight))


def _show_rows(rows: Iterable[text.Row]) -> None:
    width, rows = shutil.get_terminal_size((100, 24)).columns - 6, list(rows)
    for number, (first, *others) in rows:
        lines = [first]
        for cell in others:
            if len(lines[-1] + _CELL_GAP + cell) <= width:
                lines[-1] += _CELL_GAP + cell
            else:
                lines.append(cell)
        for index, line in enumerate(lines):
            gutter = f"{number if number > 0 and not index else '':>4}"
            print(f"{_styled(gutter, dim=True)}  {console.printable(line)}")
    if not rows:
        print("      none")


def show_drafts(explanation: Explanation, cues: dict[Field, str]) -> None:
    needed = explanation.min_confidence
    rule = (
        f"a draft must reach at least {needed:g} and pass the fact checks"
        if needed
        else "every check is off"
    )
    show_heading("drafts", f"confidence, cue and text; {rule}")
    width = max(map(len, cues.values()))
    for field, each in explanation.judged.items():
        print(console.printable(f"{each.confidence:4.2f}  {cues[field]:{width}}  {each.text}"))
        if each.doubt:
            print(" " * (width + 8) + _styled(f"✗ {each.doubt}", "red"))


def show_verdict(explanation: Explanation, is_covered: bool) -> None:
    outcome = explanation.outcome
    lacks_fields = any(j.doubt for field, j in explanation.judged.items() if not field.is_summary)
    passed = "the summary alone, since a field is in doubt" if lacks_fields else "the whole doc"
    reason = outcome.reason or passed
    show_heading(outcome.status, reason, _VERDICT_COLOURS.get(outcome.status))
    doc = "".join(edit.text for edit in explanation.edits if edit.text.strip())
    for line in textwrap.dedent(doc).strip("\n").split("\n") if doc else ():
        print(f"      {console.printable(line)}".rstrip())
    if outcome.status is Status.WRITTEN and not is_covered:
        print("\nIt is private or nested, so `annotate` covers it only by name or with --all.")


def show_heading(name: str, caption: str, colour: str | None = None) -> None:
    print(f"\n{_styled(name, colour)}: {console.printable(caption)}")


def _styled(words: str, colour: str | None = None, dim: bool = False) -> str:
    words = console.printable(words)
    if not console.has_colour():
        return words
    return typer.style(words, dim=True) if dim else typer.style(words, colour, bold=True)
