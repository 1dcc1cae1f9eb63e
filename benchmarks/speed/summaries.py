"""Summaries of many functions, beside two other ways to run the same backbone."""

import sys
from collections.abc import Iterator
from itertools import product

from benchmarks.speed import inputs, llama_build
from benchmarks.speed.bench import PEERS, Bench, backbone, preloaded, row
from benchmarks.speed.commands import annotated
from sitdoc.pipeline.parallel import usable_cores


def rows(bench: Bench) -> Iterator[str]:
    llama = llama_build.environment(bench.avx2, jobs=usable_cores())
    for model, count in product(bench.models, bench.scaled(10, 500)):
        work = f"Summaries of {count} functions, `{model}`"
        folder, functions = backbone(model), inputs.rows_file(bench.scratch, count)
        ours = annotated(bench, model, count, "--summary-only")

        batched = (PEERS / "batched.py", folder, functions, bench.dtype)
        yield row(work, ours, f"transformers, {bench.dtype}", bench.timed(sys.executable, *batched))

        quantized = preloaded(llama_build.quantized(folder))
        parallel = (PEERS / "llama_parallel.py", folder, functions, quantized, usable_cores())
        yield row(work, ours, "llama.cpp, Q8_0", bench.timed(sys.executable, *parallel, env=llama))
