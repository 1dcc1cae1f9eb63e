"""Times whole processes. Needs `wait4`, so Linux or macOS."""

import compileall
import json
import os
import subprocess
import sys
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from statistics import median
from typing import NamedTuple

import sitdoc

TOOLS = Path(sys.executable).parent
SITDOC = (TOOLS / "sitdoc",)

# A process inherits the peak memory of the one that starts it, so a small one has to do that.
_TIMER = """
import json, os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(json.dumps([time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss]))
sys.exit(os.waitstatus_to_exitcode(status))
"""
_RSS_BYTES = 1 if sys.platform == "darwin" else 1024


class Timing(NamedTuple):
    seconds: float
    # With that of the processes which it waited for.
    cpu_seconds: float
    # Of the largest among them.
    peak_gb: float

    @classmethod
    def median(cls, runs: Iterable["Timing"]) -> "Timing":
        return cls(*map(median, zip(*runs, strict=True)))


def timed(
    *command: object, cwd: Path, env: Mapping[str, str] = {}, statuses: Container[int] = (0,)
) -> Timing:
    """Run a command, and end the benchmark if its exit status is not among `statuses`."""
    words = list(map(str, command))
    run = subprocess.run(
        [sys.executable, "-S", "-c", _TIMER, *words],
        cwd=cwd,
        env={**os.environ, **env},
        capture_output=True,
        text=True,
    )
    # A crash has the same status as a check with findings.
    if run.returncode not in statuses or "Traceback (most recent call last)" in run.stderr:
        sys.exit(f"{' '.join(words)} ended with status {run.returncode}:\n{run.stderr}")
    seconds, cpu_seconds, peak = json.loads(run.stdout)
    return Timing(seconds, cpu_seconds, peak * _RSS_BYTES / 1e9)


def compile_sitdoc() -> None:
    """Do as `pip install` does, which has compiled the peers too."""
    compileall.compile_dir(Path(sitdoc.__file__).parent, quiet=1)
