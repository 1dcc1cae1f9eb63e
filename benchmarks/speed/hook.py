"""The `sitdoc` hook's process, started as pre-commit starts it."""

import shlex
import sys
from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path

import yaml

from benchmarks.processes import TOOLS, Timing
from benchmarks.published import DOWNLOADS, package_named
from benchmarks.speed import inputs
from benchmarks.speed.bench import PEERS, Bench, backbone, ready, row
from sitdoc import pipeline
from sitdoc.training.packages import fetch

_MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
_DOCUMENTED = 'def is_empty(items):\n    """Tell whether there are none."""\n    return not items'


def nothing_to_write(bench: Bench) -> Iterator[str]:
    ours, theirs = bench.in_turn(
        partial(_commit, bench, [_DOCUMENTED], *_hook()),
        partial(bench.timed, sys.executable, "-c", "import torch"),
    )
    yield row("A commit with nothing to write", ours, "`import torch`", theirs)


def new_functions(bench: Bench) -> Iterator[str]:
    codes = [each.code for each in inputs.functions(bench.scratch) if not each.definition.scope]
    # The peer reads only the start of a long function, so one drawn by chance is no fair test.
    typical = [sorted(codes, key=len)[len(codes) // 2]]
    for model, count in product(bench.models, sorted({1, *bench.scaled(20)})):
        added = typical if count == 1 else codes[:count]
        # Nothing is withheld, so that the run can be seen to have done its work.
        options = ("--no-cache", "--min-confidence", "0", *ready(model))
        ours = partial(_commit, bench, added, *_hook(), *options)
        if count == 1:
            script = (sys.executable, PEERS / "one_function.py", backbone(model), bench.dtype)
            hook, peer = bench.in_turn(ours, partial(_commit, bench, added, *script))
            work = f"A commit with one new function, `{model}`"
            yield row(work, hook, f"transformers, {bench.dtype}", peer)
        else:
            yield row(f"A commit with {count} new functions, `{model}`", ours())


def _hook() -> list[object]:
    (entry,) = (h["entry"] for h in yaml.safe_load(_MANIFEST.read_text()) if h["id"] == "sitdoc")
    program, *arguments = shlex.split(entry)
    return [TOOLS / program, *arguments]


def _commit(bench: Bench, added: list[str], *command: object) -> Timing:
    """Stage functions at the end of a file, and time a command that must leave each documented."""
    file, committed = _committed(bench.scratch)
    file.write_text("\n\n\n".join([committed, *added]) + "\n", "utf-8")
    inputs.git(file.parent, "add", file.name)
    timing = bench.timed(*command, file.name, cwd=file.parent)
    outermost = [each for each in pipeline.parse(file).definitions if not each.scope]
    if not all(each.doc for each in outermost[-len(added) :]):
        sys.exit(f"{' '.join(map(str, command))} left a function without its doc.")
    return timing


@cache
def _committed(scratch: Path) -> tuple[Path, str]:
    published = fetch(package_named("click"), DOWNLOADS) / "click" / "formatting.py"
    file, code = scratch / "hook" / published.name, published.read_text("utf-8").rstrip()
    file.parent.mkdir()
    file.write_text(code + "\n", "utf-8")
    # Or a slow machine would time the hook's own limit.
    file.with_name("sitdoc.toml").write_text("hook-seconds = 3600\n")
    inputs.commit_all(file.parent)
    return file, code
