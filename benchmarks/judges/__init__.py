"""Each language's own parser, as a judge of what sitdoc finds and writes.

A judge reads paths, one a line, and prints a JSON verdict for each: `path`, `valid`, `code` (a hash
of the code without its docs) and `definitions` (name, line, and whether it has a doc).
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from sitdoc.languages import language_of

_COMMANDS = {
    "python": (sys.executable, "judge_python.py"),
    "javascript": ("node", "ecmascript.cjs"),
    "typescript": ("node", "ecmascript.cjs"),
    "java": ("java", "Judge.java"),
    "go": ("go", "run", "judge.go"),
    "rust": (sys.executable, "judge_rust.py"),
    "ruby": ("ruby", "judge.rb"),
    "php": ("php", "judge.php"),
}


def judge(paths: list[Path]) -> list[dict[str, Any]]:
    """Return a verdict for each of some files in one language."""
    *program, script = _COMMANDS[language_of(paths[0]).name]
    run = subprocess.run(
        [*program, Path(__file__).with_name(script)],
        input="".join(f"{path}\n" for path in paths).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    return [json.loads(line) for line in run.stdout.splitlines()]
