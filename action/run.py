"""Runs sitdoc, and turns its results into annotations, a summary and a patch."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import runner
from runner import StepError, git
from summary import summarize

from sitdoc.cli.check_formats import workflow_command
from sitdoc.cli.console import counted, printable

_LEVELS = {"written": "notice", "withheld": "warning", "error": "error"}


def run() -> int:
    runner.set_output("changed", False)
    # The action may run more than once in a job.
    folder = Path(tempfile.mkdtemp(dir=runner.work_folder()))
    work = {"check": _check, "annotate": _annotate, "docs": _docs}[runner.mode()]
    with runner.plain_log():
        status, annotations = work(folder)
    # GitHub shows only the first ten of each level.
    for annotation in annotations:
        print(printable(annotation))
    return status


def _check(folder: Path) -> tuple[int, list[str]]:
    status, output = _sitdoc("check", "--format=json")
    if not output.startswith("{"):
        raise _failure()
    report = json.loads(output)
    rows = [(_place(each), "", "error", each["message"]) for each in report["errors"]]
    rows += [(_place(f), f["name"], f["rule"], f["message"]) for f in report["findings"]]
    summarize(
        f"{counted(len(rows), 'finding')}. {report['documented']} of "
        f"{counted(report['total'], 'definition')} documented{_scope()}.",
        ("Place", "Definition", "Rule", "Finding"),
        rows,
    )
    commands = _sitdoc("check", "--format=github", quiet=True)[1] if rows else ""
    return status, commands.split("\n")[:-1]


def _annotate(folder: Path) -> tuple[int, list[str]]:
    report, before = folder / "report.json", _snapshot(folder)
    status, _ = _sitdoc("annotate", "--inplace", f"--report={report}")
    changed = _offer_patch(folder, before, _snapshot(folder))
    if not (report.exists() and report.stat().st_size):
        raise _failure()
    # The least confident come first, and so get the annotations that GitHub shows.
    entries = json.loads(report.read_bytes())
    summarize(
        f"{counted(len(changed), 'file')} changed{_scope()}.",
        ("Place", "Definition", "Outcome", "Confidence", "Summary", "Reason"),
        [
            (_place(e), e["name"], e["outcome"], _confidence(e), e["summary"], e["reason"])
            for e in entries
        ],
    )
    folder_in_repository = Path(git("rev-parse", "--show-prefix"))
    return status, [
        _annotation(entry, folder_in_repository) for entry in entries if entry["outcome"] in _LEVELS
    ]


def _docs(folder: Path) -> tuple[int, list[str]]:
    out = Path(runner.given("out"))
    if not out.resolve().is_relative_to(git("rev-parse", "--show-toplevel")):
        raise StepError(f"`out` must be inside the repository, and {out} is not")
    before = _snapshot(folder, out)
    status, output = _sitdoc("docs", f"--out={out}")
    print(output, end="")
    changed = _offer_patch(folder, before, _snapshot(folder, out))
    if status and not changed:
        raise _failure()
    summarize(f"{counted(len(changed), 'file')} changed.", ("File",), [(name,) for name in changed])
    return status, []


def _sitdoc(command: str, *options: str, quiet: bool = False) -> tuple[int, str]:
    found = {"--since": os.environ["SINCE"], "--model": os.environ["MODEL"]}
    given = [*(f"{name}={value}" for name, value in found.items() if value), *runner.arguments()]
    # Isolated, so that no file of the checkout can be imported in place of a module.
    python = [sys.executable, "-I", "-X", "utf8"]
    run = subprocess.run(
        [*python, "-m", "sitdoc", command, *given, *options, "--", *runner.paths()],
        stdout=subprocess.PIPE,
        # On the stream that paused the runner's commands, so that it cannot overtake the pause.
        stderr=subprocess.DEVNULL if quiet else sys.stdout,
    )
    return run.returncode, run.stdout.decode(errors="replace")


def _snapshot(folder: Path, *also_if_ignored: Path) -> str:
    """Store the working tree, by way of a spare index, and return its id."""
    index, own = folder / "index", Path(git("rev-parse", "--git-path", "index"))
    if own.exists():
        shutil.copy2(own, index)
    git("add", "--all", GIT_INDEX_FILE=str(index))
    for path in filter(Path.exists, also_if_ignored):
        git("add", "--force", "--", f":(literal){path.as_posix()}", GIT_INDEX_FILE=str(index))
    return git("write-tree", GIT_INDEX_FILE=str(index))


def _offer_patch(folder: Path, before: str, after: str) -> list[str]:
    """Write what sitdoc changed, and not what earlier steps did; return the files' names."""
    if before == after:
        return []
    patch = folder / "sitdoc.patch"
    text = git("diff-tree", "--patch", "--binary", before, after) + "\n"
    patch.write_bytes(text.encode(errors="surrogateescape"))
    runner.set_output("changed", True)
    runner.set_output("patch", patch)
    return git("diff-tree", "-r", "-z", "--name-only", before, after).split("\0")[:-1]


def _annotation(entry: Any, folder_in_repository: Path) -> str:
    return workflow_command(
        _LEVELS[entry["outcome"]],
        ": ".join(filter(None, (entry["name"], entry["reason"] or entry["summary"]))),
        file=Path(os.path.normpath(folder_in_repository / entry["path"])).as_posix(),
        line=entry["line"],
        title=f"sitdoc {entry['outcome']}",
    )


def _confidence(entry: Any) -> str:
    return "" if entry["confidence"] is None else f"{entry['confidence']:.2f}"


def _place(entry: Any) -> str:
    return f"{entry['path']}:{entry['line'] or 1}"


def _scope() -> str:
    return f", counting what is new since {since[:12]}" if (since := os.environ["SINCE"]) else ""


def _failure() -> StepError:
    return StepError("sitdoc failed; its message is in the log above")


if __name__ == "__main__":
    runner.run_step(run)
