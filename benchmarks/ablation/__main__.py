"""Trains each variant on the same batches, and scores it on projects that it has not seen.

Needs `sitdoc corpus`. A variant's summaries are kept in the cache folder, so a run can resume.
"""

import argparse
import json
import random
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.ablation.baselines import SUMMARY, from_names, from_neighbours
from benchmarks.ablation.variants import SMALL, VARIANTS, Variant
from sitdoc.folders import cache_folder
from sitdoc.nn.checkpoint import fetch_backbone
from sitdoc.nn.decoding import Writer
from sitdoc.nn.tokens import Vocabulary
from sitdoc.training.examples import Example, Sentence
from sitdoc.training.metrics import bleu, rouge_l
from sitdoc.training.rows import Row, read_rows
from sitdoc.training.trainer import Plan, Trainer

_RATE = 1e-3
# A model without a backbone takes its steps several times as fast, and needs more of them.
_SCRATCH_FACTOR = 3
_LONG_CHARACTERS = 400
_RESAMPLES = 10_000


@dataclass(frozen=True)
class SizedExample(Example):
    """Is batched by the size of its code, so that every variant gets the same batches."""

    size: int = 0


def rows_of(split: str) -> list[Row]:
    rows = read_rows(cache_folder() / "corpus" / f"{split}.jsonl")
    return [
        replace(row, request=replace(row.request, fields=(SUMMARY,)))
        for row in rows
        if SUMMARY in row.targets
    ]


def summaries_by(variant: Variant, known: list[Row], unseen: list[Row], steps: int) -> list[str]:
    files = fetch_backbone(SMALL, print)
    vocabulary, examples = Vocabulary(files["tokenizer.json"]), []
    for row in known:
        target = Sentence(vocabulary.cue(SUMMARY), vocabulary.answer(row.targets[SUMMARY]), True, 1)
        size = len(vocabulary.spans(row.request)) + len(target.tokens_read)
        examples.append(SizedExample(vocabulary.encode(variant.request(row)), [target], size))

    model = variant.model(files)
    plan = Plan(steps * (1 if variant.is_pretrained else _SCRATCH_FACTOR), None, _RATE)
    with tempfile.TemporaryDirectory() as scratch:
        trainer = Trainer(model, variant.config, Path(scratch))
        list(trainer.run(examples, plan))
    print(trainer.progress, flush=True)
    drafts = dict(Writer(model, vocabulary).draft([variant.request(row) for row in unseen]))
    return [drafts[index][0].text for index in range(len(unseen))]


def interval(differences: np.ndarray) -> str:
    """Return the mean, with the 95% interval of a paired bootstrap over the rows."""
    means = np.random.default_rng(0).choice(differences, (_RESAMPLES, len(differences))).mean(1)
    low, high = np.quantile(means, [0.025, 0.975])
    return f"{differences.mean():+.2f} ({low:+.2f} to {high:+.2f})"


def report(written: dict[str, list[str]], unseen: list[Row]) -> None:
    references = [row.targets[SUMMARY] for row in unseen]
    is_long = np.array([len(row.request.code.text) > _LONG_CHARACTERS for row in unseen])
    scores = {
        name: np.array([list(map(measure, texts, references)) for measure in (bleu, rouge_l)])
        for name, texts in written.items()
    }
    print(f"\n{len(unseen)} definitions, of which {is_long.sum()} are long.\n")
    print("| | BLEU | ROUGE-L | Against | BLEU | ROUGE-L | BLEU, long |\n" + "|---" * 7 + "|")
    for name, own in scores.items():
        control = VARIANTS[name].control if name in VARIANTS else "plain"
        cells = [""] * 4
        if control != name and control in scores:
            gains = own - scores[control]
            cells = [control, *map(interval, (*gains, gains[0, is_long]))]
        print(f"| {' | '.join([name, *(f'{mean:.2f}' for mean in own.mean(1)), *cells])} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ablation", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=VARIANTS)
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--rows", type=int, default=800, help="how many to score")
    arguments = parser.parse_args()

    known, unseen = rows_of("train"), random.Random(0).sample(rows_of("test"), arguments.rows)
    folder = cache_folder() / "ablation" / f"{arguments.steps}-{arguments.rows}"
    folder.mkdir(parents=True, exist_ok=True)
    written = {"name": from_names(unseen), "neighbour": from_neighbours(unseen, known)}
    for name in arguments.only:
        if not (file := folder / f"{name}.json").exists():
            print(name, end=": ", flush=True)
            texts = summaries_by(VARIANTS[name], known, unseen, arguments.steps)
            file.write_text(json.dumps(texts))
        written[name] = json.loads(file.read_text())
    report(written, unseen)


if __name__ == "__main__":
    main()
