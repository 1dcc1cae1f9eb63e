"""`sitdoc corpus` and `sitdoc train`"""

import random
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from sitdoc.cli import console, options
from sitdoc.errors import SitdocError
from sitdoc.folders import cache_folder

_VALIDATION_EXAMPLES = 120
_STEPS_PER_REPORT = 25

CorpusFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The corpus.", show_default="in the cache folder")
]


def corpus(out: CorpusFolder = None) -> None:
    """Rebuild the training corpus from its pinned packages. Needs pip, npm and apt-get."""
    from sitdoc.training.corpus import build_corpus

    out = out or cache_folder() / "corpus"
    with console.progress("Reading packages") as on_progress:
        sizes = build_corpus(out, cache_folder() / "packages", on_progress)
    console.say(f"Wrote {', '.join(f'{n} {split}' for split, n in sizes.items())} rows to {out}")


def train(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to save. A checkpoint there is resumed.")
    ],
    model: Annotated[
        str | None, typer.Option(metavar="NAME|FOLDER|HUB_ID", help="A checkpoint to go on from.")
    ] = None,
    backbone: Annotated[str, typer.Option(help="For a new checkpoint: base or large.")] = "base",
    corpus: CorpusFolder = None,
    steps: Annotated[
        int | None, typer.Option(min=1, help="Stop at this total.", show_default="one more pass")
    ] = None,
    minutes: Annotated[float | None, typer.Option(min=0, help="Stop at this total time.")] = None,
    learning_rate: Annotated[float, typer.Option(min=0)] = 6e-4,
    device: options.Device = None,
) -> None:
    """Train a checkpoint on the corpus."""
    from sitdoc.nn.checkpoint import CONFIG, UNTRAINED, Checkpoint, fetch_backbone

    corpus = corpus or cache_folder() / "corpus"
    if not (corpus / "train.jsonl").is_file():
        raise SitdocError(f"{corpus} holds no corpus; build one with `sitdoc corpus`")
    if backbone not in UNTRAINED:
        raise SitdocError(f"--backbone must be one of {', '.join(UNTRAINED)}, not {backbone}")
    start = str(out.resolve()) if (out / CONFIG).is_file() else model
    checkpoint = Checkpoint.find(start, console.say) if start else None
    config = checkpoint.config if checkpoint else UNTRAINED[backbone]
    files = (
        checkpoint.backbone_files(console.say)
        if checkpoint
        else fetch_backbone(config, console.say)
    )

    from sitdoc.nn.loading import load_model
    from sitdoc.nn.tokens import Vocabulary
    from sitdoc.training.examples import examples_of, one_pass
    from sitdoc.training.rows import read_rows
    from sitdoc.training.trainer import Plan, Trainer, summary_loss

    vocabulary = Vocabulary(files["tokenizer.json"])
    examples, held_out = (
        examples_of(read_rows(corpus / f"{split}.jsonl"), config.voices, vocabulary)
        for split in ("train", "validation")
    )
    if not examples:
        raise SitdocError(f"{corpus} has no row with a target in the {config.voices[0]} voice")
    trainer = Trainer(
        load_model(config, files, checkpoint.weights if checkpoint else None, device), config, out
    )
    progress = trainer.progress
    if not steps and not minutes:
        steps = progress.steps + len(one_pass(examples, seed=0))
    plan = Plan(steps, minutes, learning_rate)

    console.say(f"Training on {len(examples)} examples, from step {progress.steps}")
    losses: list[float] = []
    try:
        with console.progress("Training") as on_progress:
            for loss in trainer.run(examples, plan):
                losses.append(loss)
                on_progress(round(100 * plan.share_done(progress)), 100)
                if progress.steps % _STEPS_PER_REPORT == 0:
                    console.say(
                        f"step {progress.steps}: loss {fmean(losses[-_STEPS_PER_REPORT:]):.3f}, "
                        f"{progress.examples} examples, {progress.minutes:.1f} minutes"
                    )
    finally:
        trainer.save()
    console.say(f"Saved step {progress.steps} to {out}")
    if sample := random.Random(0).sample(held_out, min(len(held_out), _VALIDATION_EXAMPLES)):
        print(f"validation loss on summaries: {summary_loss(trainer.model, sample):.3f}")
