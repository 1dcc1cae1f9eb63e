"""`sitdoc explain`"""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sitdoc.cli import console, options
from sitdoc.config import Settings
from sitdoc.discover import discover
from sitdoc.errors import FileError, SitdocError
from sitdoc.languages import SUFFIXES, is_source
from sitdoc.results import Status
from sitdoc.selection import find
from sitdoc.summarize.request import Field, Model
from sitdoc.syntax.definition import Definition
from sitdoc.syntax.extract import ParsedFile

if TYPE_CHECKING:
    from sitdoc.drawing.sight import Sight
    from sitdoc.drawing.text import Row
    from sitdoc.pipeline.explaining import Explanation

_MAX_CANDIDATES = 20
_CELL_GAP = " " * 4
_VERDICT_COLOURS = {Status.WRITTEN: "green", Status.WITHHELD: "red"}


def explain(
    target: Annotated[
        Path, typer.Argument(metavar="FILE:NAME", help="A function or a type; or FILE:LINE.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE.svg", help="Also draw the code beside its three matrices."),
    ] = None,
    model: options.ModelName = None,
    device: options.Device = None,
    no_cache: options.NoCache = False,
    min_confidence: options.MinConfidence = None,
) -> None:
    """Show one definition as the model sees it, and what `annotate` would do with it."""
    file, name = options.split_target(target)
    if not file.exists():
        raise SitdocError(f"{file}: no such file")
    if not file.is_file() or not is_source(file.resolve()):
        raise SitdocError(f"{file} is not a file that sitdoc reads: {' '.join(SUFFIXES)}")
    if out and out.resolve().suffix.lower() != ".svg":
        raise SitdocError(f"--out would write a picture to {out}; name a .svg file")
    settings = options.settings_for([file], model=model, min_confidence=min_confidence)
    writer = options.model_for(settings.model, device, cached=not no_cache)
    try:
        _explain(file, name, out, settings, writer)
    except FileError as error:
        raise SitdocError(f"{console.place(file, error.line)}: {error}") from error


def _explain(file: Path, name: str, out: Path | None, settings: Settings, writer: Model) -> None:
    from sitdoc import pipeline
    from sitdoc.drawing.sight import Sight
    from sitdoc.drawing.svg import picture
    from sitdoc.nn.checkpoint import Checkpoint
    from sitdoc.nn.tokens import Vocabulary
    from sitdoc.pipeline.explaining import Case

    parsed = pipeline.parse(file.resolve())
    definition = _the_one(parsed, name)
    case = Case(parsed, definition, settings, writer)
    backbone = Checkpoint.find(settings.model, console.say).backbone_files(console.say)
    vocabulary = Vocabulary(backbone["tokenizer.json"])
    sight = Sight.of(case.request, vocabulary)
    if out:
        out.write_bytes(picture(sight, f"{file.name}:{definition.qualified_name}"))

    print(_styled(f"{console.place(file, definition.line)}: {definition.qualified_name}"))
    _show_views(sight)
    sys.stdout.flush()
    explanation = case.explain()
    cues = {field: vocabulary.text(vocabulary.cue(field)).strip() for field in explanation.judged}
    _show_drafts(explanation, cues)
    if reasons := list(discover([file], settings.excludes_in).passed_over.values()):
        _heading("skipped", f"the file is passed over, because {reasons[0]}")
    else:
        _show_verdict(explanation, settings.covers(definition))


def _the_one(parsed: ParsedFile, name: str) -> Definition:
    def listed(definitions: Iterable[Definition]) -> str:
        names = [f"{each.qualified_name} (line {each.line})" for each in definitions]
        more = f" and {len(names) - _MAX_CANDIDATES} more" if names[_MAX_CANDIDATES:] else ""
        return ", ".join(names[:_MAX_CANDIDATES]) + more or "nothing"

    if not name:
        raise FileError(f"add :NAME or :LINE. It defines {listed(parsed.definitions)}")
    try:
        found = find(parsed, name)
    except FileError as error:
        stop = "" if str(error).endswith("?") else "."
        raise FileError(f"{error}{stop} It defines {listed(parsed.definitions)}") from error
    if len(found) > 1:
        raise FileError(f"has several `{name}`; give the line of one: {listed(found)}")
    return found[0]


def _show_views(sight: "Sight") -> None:
    from sitdoc.drawing import text

    _heading("input", f"{len(sight.tokens)} sub-tokens; the views use these line numbers")
    _show_rows(text.input_rows(sight))
    _heading("syntax", "a token → its children in the tree (@N: on line N)", "blue")
    _show_rows(text.syntax_rows(sight))
    _heading("flow", "a statement → the lines that can run next", "green")
    _show_rows(text.flow_rows(sight))
    _heading("data", "a variable's definition → the lines of its other occurrences", "yellow")
    _show_rows(text.data_rows(sight))


def _show_rows(rows: Iterable["Row"]) -> None:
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


def _show_drafts(explanation: "Explanation", cues: dict[Field, str]) -> None:
    needed = explanation.min_confidence
    rule = (
        f"a draft must reach {needed:g} and pass the fact checks"
        if needed
        else "every check is off"
    )
    _heading("drafts", f"confidence, cue and text; {rule}")
    width = max(map(len, cues.values()))
    for field, each in explanation.judged.items():
        print(console.printable(f"{each.confidence:4.2f}  {cues[field]:{width}}  {each.text}"))
        if each.doubt:
            print(" " * (width + 8) + _styled(f"✗ {each.doubt}", "red"))


def _show_verdict(explanation: "Explanation", is_covered: bool) -> None:
    outcome = explanation.outcome
    lacks_fields = any(j.doubt for field, j in explanation.judged.items() if not field.is_summary)
    passed = "the summary alone, since a field is in doubt" if lacks_fields else "the whole doc"
    reason = outcome.reason or passed
    _heading(outcome.status, reason, _VERDICT_COLOURS.get(outcome.status))
    doc = "".join(text for _, text in explanation.edits if text.strip())
    for line in textwrap.dedent(doc).strip("\n").split("\n") if doc else ():
        print(f"      {console.printable(line)}".rstrip())
    if outcome.status is Status.WRITTEN and not is_covered:
        print("\nIt is private or nested, so `annotate` covers it only by name or with --all.")


def _heading(name: str, caption: str, colour: str | None = None) -> None:
    print(f"\n{_styled(name, colour)}: {console.printable(caption)}")


def _styled(text: str, colour: str | None = None, dim: bool = False) -> str:
    text = console.printable(text)
    if not console.has_colour():
        return text
    return typer.style(text, dim=True) if dim else typer.style(text, colour, bold=True)
