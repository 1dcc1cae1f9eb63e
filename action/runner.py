"""What a step reads from GitHub's runner, and writes back to it. This needs no sitdoc."""

import json
import os
import secrets
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ERROR = 2


class StepError(Exception):
    """A fault whose message names the cause; it fails the step."""


def given(name: str) -> str:
    return os.environ[f"INPUT_{name.upper().replace('-', '_')}"].strip()


def choice(name: str, *allowed: str) -> str:
    if (value := given(name)) not in allowed:
        raise StepError(f"`{name}` must be one of {', '.join(allowed)}, not {value!r}")
    return value


def mode() -> str:
    return choice("mode", "check", "annotate", "docs")


def paths() -> list[str]:
    return [line.strip() for line in given("paths").splitlines() if line.strip()] or ["."]


def arguments() -> list[str]:
    try:
        return shlex.split(given("args"))
    except ValueError as error:
        raise StepError(f"`args` cannot be read: {error}") from error


def event() -> Any:
    return json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())


def default_branch() -> str:
    return str(event().get("repository", {}).get("default_branch", ""))


def is_on_default_branch() -> bool:
    # A schedule always is, and its event need not name the branch.
    is_scheduled = os.environ["GITHUB_EVENT_NAME"] == "schedule"
    return is_scheduled or os.environ["GITHUB_REF"] == f"refs/heads/{default_branch()}"


def work_folder() -> Path:
    """Return a folder outside the checkout, which the runner empties after the job."""
    folder = Path(os.environ["RUNNER_TEMP"], "sitdoc")
    folder.mkdir(exist_ok=True)
    return folder


def set_output(name: str, value: str | bool | Path) -> None:
    text, end = json.dumps(value) if isinstance(value, bool) else value, secrets.token_hex(16)
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as file:
        file.write(f"{name}<<{end}\n{text}\n{end}\n")


def git(*arguments: str | Path, **environment: str) -> str:
    env = os.environ | {"GIT_TERMINAL_PROMPT": "0"} | environment
    run = subprocess.run(["git", *arguments], env=env, capture_output=True)
    if run.returncode:
        raise StepError(f"git {arguments[0]} failed: {run.stderr.decode(errors='replace').strip()}")
    # A patch holds the files' own bytes, in any encoding.
    return run.stdout.decode(errors="surrogateescape").removesuffix("\n")


@contextmanager
def plain_log() -> Iterator[None]:
    """Keep the runner from taking a file's or a branch's name for a workflow command."""
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"\n::{token}::", flush=True)


def run_step(step: Callable[[], int | None], expected: type[Exception] = StepError) -> None:
    try:
        sys.exit(step())
    except (StepError, expected) as error:
        message = " ".join(str(error).split()).replace("%", "%25")
        print(f"::error title=sitdoc::{message}")
        sys.exit(ERROR)
