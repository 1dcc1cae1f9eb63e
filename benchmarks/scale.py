"""Measures how time and peak memory grow with the input, each run as a process of its own.

`annotate` gets a stand-in for the model, so that only sitdoc's own work counts. With `--model`,
the real command runs on the two repositories instead, where one file in ten lacks a doc.
Usage: python -m benchmarks.scale [--shrink N] [--model M]
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.processes import timed
from sitdoc import pipeline
from sitdoc.config import Settings
from sitdoc.discover import discover
from sitdoc.summarize.request import Draft, Request
from tests.support import ROOT, StandIn

_DOC = '    """Return the fee for a late loan.\n\n    Args:\n        days: How late.\n    """\n'
_FILES_IN_A_FOLDER = 100
_FUNCTIONS_IN_A_FILE = 4


class _Forgetful(StandIn):
    def draft(self, requests: Sequence[Request]) -> Iterator[tuple[int, list[Draft]]]:
        self.asked.clear()
        yield from super().draft(requests)


def function(number: int, documented: bool, lines: int = 1) -> str:
    steps = "".join(f"    days = min(days * {number}, {cap})\n" for cap in range(lines))
    return f"def fee_{number}(days):\n{_DOC * documented}{steps}    return days\n\n\n"


def many_files(folder: Path, size: int, lacking: int = 1) -> None:
    """Write a repository in which one file of every `lacking` has a function without a doc."""
    for number in range(size):
        file = folder / f"part_{number // _FILES_IN_A_FOLDER}" / f"loans_{number}.py"
        file.parent.mkdir(exist_ok=True)
        first = number * _FUNCTIONS_IN_A_FILE
        others = (function(first + index, True) for index in range(1, _FUNCTIONS_IN_A_FILE))
        file.write_text(function(first, bool(number % lacking)) + "".join(others))


def many_functions(folder: Path, size: int) -> None:
    (folder / "loans.py").write_text("".join(function(number, False) for number in range(size)))


def long_function(folder: Path, size: int) -> None:
    (folder / "loans.py").write_text(function(1, False, size))


def compare(
    unit: str, write: Callable[[Path, int], None], size: int, commands: dict[str, list[str]]
) -> None:
    """Run each command on a tenth of the size, and on all of it."""
    for count in (size // 10, size):
        with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as cache:
            subprocess.run(["git", "init", "-q", project], check=True)
            write(Path(project), count)
            for name, arguments in commands.items():
                # The real model is found in the user's cache.
                own_cache = {} if "--model" in arguments else {"XDG_CACHE_HOME": cache}
                env, command = {"PYTHONPATH": str(ROOT), **own_cache}, (sys.executable, "-m")
                run = timed(*command, *arguments, cwd=Path(project), env=env, statuses=(0, 1))
                cells = f"{run.seconds:.2f} | {run.cpu_seconds:.2f} | {run.peak_gb * 1000:,.0f}"
                print(f"| {count:,} {unit} | {name} | {cells} |", flush=True)


def annotate_with_stand_in() -> None:
    files, settings = discover([Path.cwd()]).files, Settings(min_confidence=0)
    for result in pipeline.annotate(files, settings, _Forgetful(), inplace=True):
        if not result.change:
            raise RuntimeError(f"{result.path} got no doc: {result.error}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shrink", type=int, default=1, help="divide every size by this")
    parser.add_argument("--model", help="measure this model, and nothing else")
    parser.add_argument("--stand-in", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.stand_in:
        annotate_with_stand_in()
        return

    print("| Input | Command | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    if model := arguments.model:
        real = {f"`annotate`, `{model}`": ["sitdoc", "annotate", "--no-cache", "--model", model]}
        compare("files", partial(many_files, lacking=10), 10_000 // arguments.shrink, real)
        return
    commands = {
        "`check`": ["sitdoc", "check"],
        "`docs`": ["sitdoc", "docs", "--no-model", "--out", "api"],
        "`annotate`": ["benchmarks.scale", "--stand-in"],
    }
    compare("files", many_files, 10_000 // arguments.shrink, commands)
    compare("functions in one file", many_functions, 10_000 // arguments.shrink, commands)
    compare("lines in one function", long_function, 5_000 // arguments.shrink, commands)


if __name__ == "__main__":
    main()
