"""Times the `sitdoc` hook's process, with nothing to write and with one function.

Usage: python -m benchmarks.hook [--model M] [--runs N]
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import yaml

_MANIFEST = Path(__file__).parent.parent / ".pre-commit-hooks.yaml"
_COMMITTED = "".join(f"def older_{n}(items):\n    return items[{n}]\n\n\n" for n in range(50))
_HEADER = "def late_fee(days_late, daily_rate, cap):\n"
_BODY = "    if days_late <= 0:\n        return 0\n    return min(days_late * daily_rate, cap)\n"
_CASES = {
    "nothing to write": f'{_HEADER}    """Return the fee for a late loan."""\n{_BODY}',
    "one function": _HEADER + _BODY,
}


def git(folder: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def hook_seconds(file: Path, added: str, model: str) -> float:
    """Stage a function, and run the hook's command on its file as pre-commit would."""
    (entry,) = (h["entry"] for h in yaml.safe_load(_MANIFEST.read_text()) if h["id"] == "sitdoc")
    options = ["--model", model, "--no-cache", "--min-confidence", "0"]
    file.write_text(_COMMITTED + added)
    git(file.parent, "add", file.name)

    start = time.perf_counter()
    command = [sys.executable, "-m", *shlex.split(entry), *options, file.name]
    run = subprocess.run(command, cwd=file.parent, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if run.returncode or file.read_text().count('"""') != 2:
        sys.exit(f"The hook did not leave exactly one docstring.\n{run.stderr}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        file = Path(name, "loans.py")
        file.write_text(_COMMITTED)
        git(file.parent, "init")
        git(file.parent, "add", ".")
        git(file.parent, "commit", "-m", "Start")
        for case, added in _CASES.items():
            times = [hook_seconds(file, added, arguments.model) for _ in range(arguments.runs)]
            print(f"{case}: {median(times):.2f} s (from {min(times):.2f} to {max(times):.2f})")


if __name__ == "__main__":
    main()
