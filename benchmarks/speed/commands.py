"""Each command on a small and a large input."""

import shutil
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks.processes import SITDOC, TOOLS, Timing
from benchmarks.published import DOWNLOADS, package_named
from benchmarks.speed import inputs
from benchmarks.speed.bench import Bench, ready, row
from sitdoc.training.packages import fetch

# A diff, or a check that fails.
_FINDINGS = (0, 1)


def check(bench: Bench) -> Iterator[str]:
    cache = bench.scratch / "cache"

    def run(folder: Path, is_cold: bool) -> Timing:
        if is_cold:
            shutil.rmtree(cache, ignore_errors=True)
        own_cache = {"XDG_CACHE_HOME": str(cache)}
        return bench.timed(*SITDOC, "check", cwd=folder, env=own_cache, statuses=_FINDINGS)

    for count in bench.scaled(25, 2500):
        folder = inputs.repository(bench.scratch, count)
        cold, warm, peer = bench.in_turn(
            partial(run, folder, is_cold=True),
            partial(run, folder, is_cold=False),
            partial(bench.timed, TOOLS / "interrogate", ".", cwd=folder, statuses=_FINDINGS),
        )
        yield row(f"`check`, {count} files, cold cache", cold, "interrogate", peer)
        yield row(f"`check`, {count} files, warm cache", warm, "interrogate", peer)


def docs(bench: Bench) -> Iterator[str]:
    out = bench.scratch / "pages"

    def run(folder: Path) -> Timing:
        shutil.rmtree(out, ignore_errors=True)
        return bench.timed(*SITDOC, "docs", "--no-model", "--out", out, cwd=folder)

    for count in bench.scaled(25, 2500):
        (ours,) = bench.in_turn(partial(run, inputs.repository(bench.scratch, count)))
        yield row(f"`docs --no-model`, {count} files", ours)


def annotate(bench: Bench) -> Iterator[str]:
    for model, count in product(bench.models, bench.scaled(10, 500)):
        yield row(f"Whole docs of {count} functions, `{model}`", annotated(bench, model, count))


def annotated(bench: Bench, model: str, count: int, *options: str) -> Timing:
    targets = [each.target for each in inputs.some_functions(bench.scratch, count)]
    command = (*SITDOC, "annotate", "--no-cache", *ready(model), *options, *targets)
    return bench.timed(*command, statuses=_FINDINGS)


def evaluate(bench: Bench) -> Iterator[str]:
    for model, count in product(bench.models, bench.scaled(10, 500)):
        ours = bench.timed(*SITDOC, "eval", inputs.rows_file(bench.scratch, count), *ready(model))
        yield row(f"`eval`, {count} rows, `{model}`", ours)


def train(bench: Bench) -> Iterator[str]:
    jobs = zip(("pooch", "rich"), bench.scaled(5, 50), strict=False)
    for model, (name, steps) in product(bench.models, jobs):
        source, out = fetch(package_named(name), DOWNLOADS), bench.scratch / "trained"
        shutil.rmtree(out, ignore_errors=True)
        ours = bench.timed(*SITDOC, "train", source, "--steps", steps, "--out", out, *ready(model))
        yield row(f"`train` on {name}, {steps} steps, `{model}`", ours)
