"""Measures `sitdoc docs --no-model` on published projects: links, markup, coverage and speed.

    python -m benchmarks.docs_pages [--runs N] [--keep FOLDER]

Needs the `bench` extra. The projects are fetched into sitdoc's cache.
"""

import argparse
import logging
import re
import shutil
import sys
import tempfile
from pathlib import Path

import griffe

from benchmarks.docs_audit import audit
from benchmarks.processes import SITDOC, TOOLS, Timing, compile_sitdoc, timed
from benchmarks.published import DOWNLOADS, package_named
from sitdoc.training.packages import fetch

# Each package, with the pattern that finds its source in it.
PYTHON = {"click": "click", "jinja2": "jinja2", "rich": "rich"}
OTHERS = {
    "mocha": "lib",
    "rxjs": "src",
    "cordova-android": "framework/src",
    "golang-github-spf13-cobra-dev": "usr/share/gocode/src/github.com/spf13/cobra",
    "librust-chrono-dev": "usr/share/cargo/registry/chrono-*",
    "ruby-faraday": "usr/share/rubygems-integration/all/gems/faraday-*",
    "php-monolog": "usr/share/php/Monolog",
}


def source_of(name: str) -> Path:
    return next(fetch(package_named(name), DOWNLOADS).glob((PYTHON | OTHERS)[name]))


def write_pages(source: Path, out: Path) -> Timing:
    shutil.rmtree(out, ignore_errors=True)
    return timed(*SITDOC, "docs", source, "--no-model", "--out", out, cwd=source.parent)


def public_names(holder):
    """Yield the module and the dotted name of each public function and class that griffe finds."""
    for member in holder.members.values():
        if member.is_alias:
            continue
        if member.is_module and not member.name.startswith("_"):
            yield from public_names(member)
        elif (member.is_function or member.is_class) and member.is_public:
            yield member.module.path, member.path.removeprefix(member.module.path + ".")
            yield from public_names(member) if member.is_class else ()


def names_in(page: Path) -> set[str]:
    """Return the names that have a heading, or are listed as a class's special methods."""
    names, holder = set(), ""
    for line in page.read_text("utf-8").splitlines() if page.exists() else ():
        if heading := re.match(r"#{2,3} `([^`]+)`", line):
            names.add(holder := heading[1])
        elif line.startswith("**Special methods:**"):
            names.update(f"{holder}.{name}" for name in re.findall(r"`(\w+)`", line))
    return names


def report_quality(into: Path) -> None:
    print("| Project | Pages | Links | Dead | Raw markup | griffe's names present |")
    print("|---|---|---|---|---|---|")
    for name in PYTHON | OTHERS:
        source, out, coverage, missing = source_of(name), into / f"{name}-api", "", []
        write_pages(source, out)
        links, dead, raw = audit(out)
        if name in PYTHON:
            wanted = list(public_names(griffe.load(source, allow_inspection=False)))
            present = {module: names_in(out / f"{module}.md") for module, _ in wanted}
            missing = [f"{m}: {each} is missing" for m, each in wanted if each not in present[m]]
            there = len(wanted) - len(missing)
            coverage = f"{there} of {len(wanted)} ({there / len(wanted):.1%})"
        pages = len(list(out.glob("*.md")))
        print(f"| {name} | {pages} | {links} | {len(dead)} | {len(raw)} | {coverage} |")
        for fault in dead + raw + missing:
            print(f"  {fault}", file=sys.stderr)


def report_speed(into: Path, runs: int) -> None:
    compile_sitdoc()
    print("\n| Project | Wall: sitdoc | griffe2md | Ratio | CPU: sitdoc | griffe2md | Ratio |")
    print("|---|---|---|---|---|---|---|")
    for name in PYTHON:
        source, ours, theirs = source_of(name), [], []
        for _ in range(runs):
            ours.append(write_pages(source, into / f"{name}-api"))
            theirs.append(
                timed(TOOLS / "griffe2md", name, "-o", into / ".griffe2md.txt", cwd=source.parent)
            )
        medians = zip(Timing.median(ours)[:2], Timing.median(theirs)[:2], strict=True)
        cells = (f"{a:.2f} s | {b:.2f} s | {b / a:.2f}" for a, b in medians)
        print(f"| {name} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9, help="timed runs of each tool; 0 for none")
    parser.add_argument("--keep", type=Path, help="leave the pages in this folder")
    arguments = parser.parse_args()
    logging.getLogger("griffe").setLevel(logging.CRITICAL)
    with tempfile.TemporaryDirectory() as scratch:
        into = (arguments.keep or Path(scratch)).resolve()
        report_quality(into)
        if arguments.runs:
            report_speed(into, arguments.runs)


if __name__ == "__main__":
    main()
