"""`sitdoc eval`"""

from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from sitdoc.cli import console, options
from sitdoc.errors import SitdocError
from sitdoc.summarize.request import Part


class VoiceName(StrEnum):
    PLAIN = auto()
    DETAILED = auto()


def evaluate(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE.jsonl", help="Rows with language, code and reference."),
    ],
    voice: Annotated[VoiceName, typer.Option(help="The voice to score.")] = VoiceName.PLAIN,
    predictions: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write the summaries here, one a line.")
    ] = None,
    model: options.ModelName = None,
    device: options.Device = None,
) -> None:
    """Score the model's summaries against references."""
    from sitdoc.training.evaluation import read_samples, scores, summarize

    samples = [sample for file in files for sample in read_samples(file)]
    writer = options.model_for(model, device, cached=False)
    if Part(voice) not in writer.voices:
        raise SitdocError(f"this model has no {voice} voice")
    if predictions:
        if predictions.exists() and any(map(predictions.samefile, files)):
            raise SitdocError(f"{predictions} holds the rows; name another file for --predictions")
        predictions.touch()  # so that a bad path fails before the work
    with console.progress("Summarizing") as on_progress:
        summaries = summarize(samples, writer, Part(voice), on_progress)
    if predictions:
        predictions.write_text("".join(f"{line}\n" for line in summaries), "utf-8", "replace")

    table = scores(samples, summaries)
    print(" " * 10, *(f"{measure:>10}" for measure in table))
    for language in table["BLEU"]:
        print(f"{language:10}", *(f"{column[language]:10.2f}" for column in table.values()))
