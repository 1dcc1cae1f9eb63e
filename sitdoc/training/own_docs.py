"""A repository's existing docs as training rows, so that a checkpoint can learn a team's voice."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from sitdoc import pipeline
from sitdoc.errors import FileError, SitdocError
from sitdoc.folders import path_in_project
from sitdoc.nn.decoding import Writer
from sitdoc.summarize.request import Field, Part
from sitdoc.training.corpus import candidates, row_of, shuffled
from sitdoc.training.metrics import bleu
from sitdoc.training.rows import Key, Row

_SUMMARY = Field(Part.PLAIN)
_MIN_ROWS = 10
_HELD_OUT_SHARE = 0.15
_MAX_HELD_OUT = 100


def own_rows(files: Iterable[Path]) -> tuple[list[Row], list[Row]]:
    """Return rows to train on, and rows to hold out, which come from other files if possible."""
    rows: dict[str, Row] = {}
    for file in files:
        path = path_in_project(file).as_posix()
        with suppress(FileError):
            parsed = pipeline.parse(file)
            for name, definition in candidates(parsed):
                row = (
                    row_of(Key("", "", path, name), parsed, definition) if definition.doc else None
                )
                if row and _SUMMARY in row.targets:
                    rows[row.request.code.text] = row
    if len(rows) < _MIN_ROWS:
        raise SitdocError(
            f"found {len(rows)} docs that are fit to learn from, and needs {_MIN_ROWS}"
        )
    ordered = sorted(rows.values(), key=lambda row: shuffled(row.key.path))
    held_out = min(round(len(ordered) * _HELD_OUT_SHARE), _MAX_HELD_OUT)
    return ordered[held_out:], ordered[:held_out]


def summary_bleu(writer: Writer, rows: list[Row]) -> float:
    answers = writer.draft([replace(row.request, fields=(_SUMMARY,)) for row in rows])
    return fmean(bleu(draft.text, rows[index].targets[_SUMMARY]) for index, (draft,) in answers)
