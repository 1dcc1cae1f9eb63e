"""Mutates the test cases and published code, and looks for a file on which sitdoc goes wrong.

On every file: nothing crashes or stalls, no edit to valid code is stopped by the last check,
a second run changes nothing, and the language's own parser finds the same valid code as before.
Each distinct finding is shrunk and saved. The minutes are CPU time, with that of the parsers.
Usage: python -m benchmarks.fuzz [--minutes N] [--seed S] [--out DIR] [LANGUAGE ...]
"""

import argparse
import faulthandler
import hashlib
import json
import os
import re
import signal
import sys
import traceback
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random
from shutil import rmtree

from benchmarks.judges import judge
from benchmarks.mutations import mutated
from benchmarks.published import DOWNLOADS
from sitdoc import pipeline
from sitdoc.config import PYTHON_STYLES, Settings
from sitdoc.languages import NAMES, SUFFIXES, language_of
from sitdoc.syntax.extract import extract
from sitdoc.training.packages import pinned_packages, source_folders
from tests.support import CASES, HOSTILE, StandIn

_SEED_BYTES = range(100, 5000)
_LISTS_PARAMETERS = re.compile(rb"[@:]param |Args:|Parameters\s+---")
_STALL_SECONDS = 5
_SHRINK_SECONDS = 3
# A parser's process takes up to a second to start.
_JUDGED_AT_ONCE = 300


@dataclass(frozen=True)
class Case:
    suffix: str
    code: bytes
    reply: str = StandIn.reply
    style: str = "google"
    line_length: int = 88


class Finding(Exception):
    """Its message names the kind of fault, and is the same for every file of that kind."""


def exercise(case: Case, folder: Path) -> bytes | None:
    """Run every command on a case. Return the file's new bytes if it changed, or raise."""
    path = folder / f"case{case.suffix}"
    path.write_bytes(case.code)
    settings = Settings(
        all=True, sync=True, min_confidence=0, style=case.style, line_length=case.line_length
    )
    list(pipeline.check([path], settings))
    pipeline.docs([path], settings, folder / "docs", None, check=True)
    (first,) = pipeline.annotate([path], settings, StandIn(case.reply))
    # In code that is invalid or beyond the grammar, only the last check can tell an unsafe edit.
    if "new doc" in str(first.error) and not first.unparsed_lines and judge([path])[0]["valid"]:
        raise Finding(str(first.error).partition(" (")[0])
    if not first.change:
        return None
    path.write_bytes(first.change.new)
    (second,) = pipeline.annotate([path], settings, StandIn(case.reply))
    if (second.change or second.error) and not first.unparsed_lines:
        raise Finding("a second run does more")
    return first.change.new


def attempt(case: Case, folder: Path) -> tuple[str | None, bytes | None]:
    """Return what went wrong with a case, if anything, and its new bytes."""
    signal.setitimer(signal.ITIMER_VIRTUAL, _STALL_SECONDS)
    try:
        return None, exercise(case, folder)
    except Finding as finding:
        return str(finding), None
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        last = [frame for frame in frames if "sitdoc" in Path(frame.filename).parts][-1:] or frames
        return f"{type(error).__name__} in {Path(last[-1].filename).name}:{last[-1].name}", None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def shrunk(case: Case, fault: str, folder: Path) -> Case:
    """Drop ever fewer lines at a time, for as long as the fault stays."""
    deadline = cpu_seconds() + _SHRINK_SECONDS
    plain = Case(case.suffix, case.code)
    case = plain if attempt(plain, folder)[0] == fault else case
    lines = case.code.splitlines(keepends=True)
    for size in (64, 32, 16, 8, 5, 4, 3, 2, 1, 2, 1):
        at = 0
        while at < len(lines) and cpu_seconds() < deadline:
            rest = lines[:at] + lines[at + size :]
            if attempt(replace(case, code=b"".join(rest)), folder)[0] == fault:
                lines = rest
            else:
                at += max(size // 4, 1)
    return replace(case, code=b"".join(lines))


def damaged(changes: list[tuple[Case, bytes]], folder: Path) -> Iterator[tuple[Case, str]]:
    """Yield the cases that their language's own parser accepted, and finds changed for worse."""
    paths = []
    for number, (case, new) in enumerate(changes):
        for name, code in (("old", case.code), ("new", new)):
            paths.append(folder / f"{name}{number}{case.suffix}")
            paths[-1].write_bytes(code)
    verdicts = {verdict["path"]: verdict for verdict in judge(paths)}
    in_order = (verdicts[str(path)] for path in paths)
    for (case, _), before, after in zip(changes, in_order, in_order, strict=True):
        if before["valid"] and (not after["valid"] or after["code"] != before["code"]):
            yield case, "its code changed" if after["valid"] else "it is no longer valid"


@cache
def seeds(language: str) -> tuple[list[Path], list[Path]]:
    """Return a language's small files among the test cases, and among published packages."""

    def files(folders: list[Path]) -> list[Path]:
        found = (file for folder in folders for file in folder.rglob("*.*"))
        own = (f for f in found if f.suffix in SUFFIXES and language_of(f).name == language)
        return sorted(f for f in own if f.is_file() and f.stat().st_size in _SEED_BYTES)

    packages = [package for package in pinned_packages() if package.language == language]
    return files([CASES]), files([f for p in packages for f in source_folders(p, DOWNLOADS)])


def new_case(language: str, random: Random, folder: Path) -> Case:
    (source,) = random.choices(seeds(language), weights=(1, 3))
    # Few files list parameters in their docs, and `--sync` has work only in those.
    drawn = random.choices(source, k=random.choice([1, 10, 10]))
    seed = next((file for file in drawn if _LISTS_PARAMETERS.search(file.read_bytes())), drawn[0])
    code = seed.read_bytes()
    for _ in range(random.randint(1, 5)):
        # What crashes here does so again in `attempt`.
        with suppress(Exception):
            parsed = extract(folder / f"case{seed.suffix}", code, language_of(seed))
            code = mutated(parsed, random)
    reply = random.choice([StandIn.reply, random.choice(HOSTILE)])
    return Case(seed.suffix, code, reply, random.choice(PYTHON_STYLES), random.randint(30, 120))


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def save(case: Case, fault: str, out: Path) -> None:
    file = out / (hashlib.sha256(case.code + fault.encode()).hexdigest()[:8] + case.suffix)
    file.write_bytes(case.code)
    notes = {"fault": fault} | {k: v for k, v in vars(case).items() if k not in ("code", "suffix")}
    file.with_suffix(".json").write_text(json.dumps(notes) + "\n")
    print(f"{file}: {fault}", flush=True)


def fuzz(languages: list[str], seconds: float, random: Random, out: Path) -> Counter[str]:
    # If a parser kills the process, the file that did it is still in this folder.
    folder = out / "work"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pyproject.toml").touch()
    counts: Counter[str] = Counter(findings=0)
    known: set[tuple[str, str]] = set()
    changes: dict[str, list[tuple[Case, bytes]]] = defaultdict(list)

    def is_new(language: str, fault: str) -> bool:
        was_known = (language, fault) in known
        known.add((language, fault))
        counts.update({"failing files": 1, "findings": int(not was_known)})
        return not was_known

    def consult_parser(language: str) -> None:
        found = damaged(changes.pop(language), folder)
        for case, fault in sorted(found, key=lambda pair: len(pair[0].code)):
            if is_new(language, fault):
                save(case, fault, out)

    while cpu_seconds() < seconds:
        language = random.choice(languages)
        case = new_case(language, random, folder)
        fault, new = attempt(case, folder)
        counts.update({"files": 1, "edited": int(new is not None)})
        if fault and is_new(language, fault):
            save(shrunk(case, fault, folder), fault, out)
        if new:
            changes[language].append((case, new))
            if len(changes[language]) >= _JUDGED_AT_ONCE:
                consult_parser(language)
    for language in list(changes):
        consult_parser(language)
    rmtree(folder)
    return counts


def _stall(number: int, frame: object) -> None:
    raise TimeoutError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=NAMES)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=DOWNLOADS.parent / "fuzz")
    arguments = parser.parse_args()

    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    faulthandler.enable()
    signal.signal(signal.SIGVTALRM, _stall)
    random, out = Random(arguments.seed), arguments.out.resolve()
    counts = fuzz(list(arguments.languages), arguments.minutes * 60, random, out)
    print(*(f"{count:,} {name}" for name, count in counts.items()), sep=", ", end=" ")
    print(f"in {cpu_seconds() / 60:.1f} CPU minutes")
    sys.exit(1 if counts["findings"] else 0)


if __name__ == "__main__":
    main()
