"""`sitdoc explain`"""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from sitdoc.cli import console, options, scope
from sitdoc.config import Settings
from sitdoc.discover import discover
from sitdoc.errors import FileError, SitdocError
from sitdoc.languages import SUFFIXES, is_source
from sitdoc.selection import find
from sitdoc.summarize.request import Model
from sitdoc.syntax.definition import Definition
from sitdoc.syntax.extract import ParsedFile

_MAX_CANDIDATES = 20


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
    file, name = scope.split_target(target)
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
    from sitdoc.cli import explain_layout as layout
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

    layout.show_title(f"{console.place(file, definition.line)}: {definition.qualified_name}")
    layout.show_views(sight)
    sys.stdout.flush()
    explanation = case.explain()
    cues = {field: vocabulary.text(vocabulary.cue(field)).strip() for field in explanation.judged}
    layout.show_drafts(explanation, cues)
    if reasons := list(discover([file], settings.excludes_in).passed_over.values()):
        layout.show_heading("skipped", f"the file is passed over, because {reasons[0]}")
    else:
        layout.show_verdict(explanation, settings.covers(definition))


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
