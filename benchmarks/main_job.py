"""Runs `sitdoc annotate --inplace` on published Python packages whose docstrings were stripped.

None of them is in the training data. Usage: python -m benchmarks.main_job [--model M] [PACKAGE ...]
"""

import argparse
import random
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.judges import judge
from benchmarks.processes import SITDOC, Timing, timed
from benchmarks.published import DOWNLOADS, package_named, stripped_copy
from sitdoc import pipeline
from sitdoc.summarize.request import Field, Part
from sitdoc.syntax.definition import Kind
from sitdoc.training.authors import author_sentences
from sitdoc.training.corpus import package_files
from sitdoc.training.metrics import bleu, name_as_words

_SUMMARY = Field(Part.PLAIN)


def annotate(folder: Path, model: str) -> Timing:
    options = ["--inplace", "--all", "--min-confidence", "0", "--no-cache", "--model", model]
    return timed(*SITDOC, "annotate", *options, cwd=folder)


def measure(name: str, model: str, folder: Path, outputs: list[str]) -> str:
    package = package_named(name)
    copies = {f: stripped_copy(package, f, folder) for f in package_files(package, DOWNLOADS)}
    files = list(copies.values())
    before = judge(files)
    seconds, _, memory = annotate(folder, model)
    after, first_run = judge(files), [file.read_bytes() for file in files]
    annotate(folder, model)

    changed = sum(old["code"] != new["code"] for old, new in zip(before, after, strict=True))
    changed_again = sum(f.read_bytes() != saved for f, saved in zip(files, first_run, strict=True))
    written, ours, names = 0, [], []
    for original, copy in copies.items():
        pairs = zip(*(pipeline.parse(file).definitions for file in (original, copy)), strict=True)
        for theirs, definition in pairs:
            if not definition.doc:
                continue
            written += 1
            outputs.append(f"{name}: {definition.qualified_name}\n{definition.doc.text.strip()}\n")
            reference = author_sentences(theirs, "python").get(_SUMMARY)
            if reference and definition.kind is not Kind.TYPE:
                ours.append(bleu(author_sentences(definition, "python")[_SUMMARY], reference))
                names.append(bleu(name_as_words(definition.name), reference))
    return (
        f"| {name} {package.version} | {len(files)} | {written} | {changed} | {changed_again} "
        f"| {len(ours)} | {fmean(ours):.1f} | {fmean(names):.1f} "
        f"| {written / seconds:.1f} | {memory:.1f} GB |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", default=["click", "jinja2", "pooch"])
    parser.add_argument("--model", default="base")
    arguments = parser.parse_args()

    print(
        "| Package | Files | Docs written | Code changed | Changed again | Functions scored "
        "| BLEU | Name's BLEU | Docs a second | Peak memory |\n" + "|---" * 10 + "|"
    )
    outputs: list[str] = []
    for name in arguments.packages:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(name, arguments.model, Path(folder), outputs), flush=True)
    print("", *random.Random(0).sample(outputs, 10), sep="\n")


if __name__ == "__main__":
    main()
