"""Times every command beside its peers, as whole processes, and prints a Markdown table.

Needs the `dev` and `bench` extras. Packages, backbones and llama.cpp are fetched on first use.
"""

import argparse
import platform
import tempfile
from pathlib import Path

from benchmarks.processes import compile_sitdoc
from benchmarks.speed import commands, hook, summaries
from benchmarks.speed.bench import HEADING, Bench, processor
from sitdoc.pipeline.parallel import usable_cores

PARTS = {
    "check": commands.check,
    "docs": commands.docs,
    "idle-hook": hook.nothing_to_write,
    "hook": hook.new_functions,
    "summaries": summaries.rows,
    "annotate": commands.annotate,
    "eval": commands.evaluate,
    "train": commands.train,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    parser.add_argument("--models", nargs="+", default=["base", "large"])
    parser.add_argument("--size", type=float, default=1, help="scales every input")
    parser.add_argument("--runs", type=int, default=5, help="of each row but the long model jobs")
    parser.add_argument("--avx2", action="store_true", help="use no newer instructions")
    arguments = parser.parse_args()

    compile_sitdoc()
    held = ", held to AVX2" if arguments.avx2 else ""
    print(f"{usable_cores()} cores of {processor()}{held}; Python {platform.python_version()}\n")
    print(HEADING, flush=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        bench = Bench(scratch, arguments.models, arguments.size, arguments.runs, arguments.avx2)
        for part in arguments.only:
            for row in PARTS[part](bench):
                print(row, flush=True)


if __name__ == "__main__":
    main()
