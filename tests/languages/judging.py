"""Runs the judges in `benchmarks/judges`, which use each language's own parser."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support import ROOT

_JUDGES = {
    ".go": ("go", "run", "judge.go"),
    ".rb": ("ruby", "judge.rb"),
    ".rs": (sys.executable, "judge_rust.py"),
    ".java": ("java", "Judge.java"),
    ".php": ("php", "judge.php"),
}


def judge(paths):
    """Return a verdict for each of some files in one language."""
    *program, script = _JUDGES[paths[0].suffix]
    run = subprocess.run(
        [*program, ROOT / "benchmarks" / "judges" / script],
        input="".join(f"{path}\n" for path in paths).encode(),
        capture_output=True,
        check=True,
    )
    return [json.loads(line) for line in run.stdout.splitlines()]


def assert_only_docs_were_added(before):
    """Judge files again, compare with their earlier verdicts, and return the new ones."""
    after = judge([Path(verdict["path"]) for verdict in before])
    for old, new in zip(before, after, strict=True):
        assert new["valid"], new["path"]
        assert new["code"] == old["code"], new["path"]
    return after
