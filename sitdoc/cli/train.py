"""`sitdoc corpus` and `sitdoc train`"""

import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer

from sitdoc.cli import console, options
from sitdoc.errors import SitdocError
from sitdoc.folders import cache_folder
from sitdoc.summarize.request import Part

if TYPE_CHECKING:
    from sitdoc.training.examples import Example
    from sitdoc.training.rows import Row
    from sitdoc.training.trainer import Plan, Trainer

_VALIDATION_EXAMPLES = 120
_STEPS_PER_REPORT = 25
_CORPUS_RATE = 6e-4
# A repository is small, so it is learned gently and not by heart.
_OWN_RATE = 2e-4
_OWN_PASSES = 2
_OWN_MINUTES = 10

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
    path: Annotated[
        Path | None,
        typer.Argument(help="A repository whose own docs to learn.", show_default="the corpus"),
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to save. A checkpoint there is resumed.")
    ] = Path("sitdoc-model"),
    model: Annotated[
        str | None, typer.Option(metavar="NAME|FOLDER|HUB_ID", help="A checkpoint to go on from.")
    ] = None,
    backbone: Annotated[str, typer.Option(help="For a new checkpoint: base or large.")] = "base",
    corpus: CorpusFolder = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Stop at this many in all.")] = None,
    minutes: Annotated[
        float | None, typer.Option(min=0.01, help="Stop at this many in all.")
    ] = None,
    learning_rate: Annotated[float | None, typer.Option(min=0)] = None,
    device: options.Device = None,
) -> None:
    """Train a checkpoint on the corpus, or fine-tune one on a repository's docs."""
    from sitdoc.nn.checkpoint import CONFIG, UNTRAINED, Checkpoint, fetch_backbone

    if backbone not in UNTRAINED:
        raise SitdocError(f"--backbone must be one of {', '.join(UNTRAINED)}, not {backbone}")
    is_resumed = (out / CONFIG).is_file()
    start = str(out.resolve()) if is_resumed else model
    checkpoint = Checkpoint.find(start, console.say) if start or path else None
    config = checkpoint.config if checkpoint else UNTRAINED[backbone]
    if path and not is_resumed:
        config = replace(config, voices=(Part.PLAIN,), training={})
    rows = _own_rows(path) if path else _corpus_rows(corpus or cache_folder() / "corpus")
    files = (
        checkpoint.backbone_files(console.say)
        if checkpoint
        else fetch_backbone(config, console.say)
    )

    from sitdoc.nn.decoding import Writer
    from sitdoc.nn.loading import Work, load_model
    from sitdoc.nn.tokens import Vocabulary
    from sitdoc.training.examples import examples_of, one_pass
    from sitdoc.training.losses import summary_loss
    from sitdoc.training.own_docs import summary_bleu
    from sitdoc.training.trainer import Plan, Trainer

    vocabulary = Vocabulary(files["tokenizer.json"])
    examples, held_out = (examples_of(each, config.voices, vocabulary) for each in rows)
    if not examples or not held_out:
        raise SitdocError(f"too few rows have a target in the {config.voices[0]} voice")
    held_out = random.Random(0).sample(held_out, min(len(held_out), _VALIDATION_EXAMPLES))
    weights = checkpoint.weights if checkpoint else None
    network = load_model(config, files, weights, device, Work.TRAINING)
    trainer = Trainer(network, config, out)

    def show_scores(when: str) -> None:
        bleu = f"BLEU {summary_bleu(Writer(network, vocabulary), rows[1]):.2f}, " if path else ""
        loss = summary_loss(network, held_out)
        print(f"{when}, on {len(held_out)} held-out summaries: {bleu}loss {loss:.3f}", flush=True)

    pass_steps = len(one_pass(examples, seed=0))
    if path:
        show_scores("Before")
        plan = Plan(
            steps or _OWN_PASSES * pass_steps, minutes or _OWN_MINUTES, learning_rate or _OWN_RATE
        )
    else:
        one_more_pass = None if minutes else trainer.progress.steps + pass_steps
        plan = Plan(steps or one_more_pass, minutes, learning_rate or _CORPUS_RATE)
    _run(trainer, examples, plan)
    show_scores("After")


def _own_rows(path: Path) -> tuple[list["Row"], list["Row"]]:
    from sitdoc.discover import discover
    from sitdoc.training.own_docs import own_rows

    return own_rows(discover([path], options.settings_for([path]).excludes_in).files)


def _corpus_rows(folder: Path) -> tuple[list["Row"], list["Row"]]:
    from sitdoc.training.rows import read_rows

    if not (folder / "train.jsonl").is_file():
        raise SitdocError(f"{folder} holds no corpus; build one with `sitdoc corpus`")
    return list(read_rows(folder / "train.jsonl")), list(read_rows(folder / "validation.jsonl"))


def _run(trainer: "Trainer", examples: list["Example"], plan: "Plan") -> None:
    progress, losses = trainer.progress, []
    console.say(f"Training on {len(examples)} examples, from step {progress.steps}")
    try:
        with console.progress("Training") as on_progress:
            for loss in trainer.run(examples, plan):
                losses.append(loss)
                on_progress(min(round(100 * plan.share_done(progress)), 100), 100)
                if progress.steps % _STEPS_PER_REPORT == 0:
                    console.say(
                        f"step {progress.steps}: loss {fmean(losses[-_STEPS_PER_REPORT:]):.3f}, "
                        f"{progress.examples} examples, {progress.minutes:.1f} minutes"
                    )
    finally:
        trainer.save()
    console.say(f"Saved step {progress.steps} to {trainer.out}")
