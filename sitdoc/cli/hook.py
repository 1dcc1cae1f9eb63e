"""What `--hook` changes, for a command that pre-commit runs."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sitdoc.config import Settings
from sitdoc.errors import NotDownloaded, SitdocError, Stopped
from sitdoc.git import Repository
from sitdoc.languages import is_source
from sitdoc.selection import EVERYTHING, Changed, Selection


def selection_for(files: list[Path]) -> Selection:
    """Work out what pre-commit was asked for, since it tells a hook only the files."""
    if ref := os.environ.get("PRE_COMMIT_FROM_REF"):
        return Changed([Path()], ref)
    staged = Changed([Path()], since=None)
    named = {file.resolve() for file in files if is_source(file)}
    # In a merge it also names files that were settled as one side had them.
    if named <= set(staged.files) or Repository.around(Path.cwd()).is_merging:
        return staged
    return EVERYTHING


@contextmanager
def offline(settings: Settings) -> Iterator[None]:
    """Forbid downloads, and give the command that does what the hook could not.

    pre-commit shows nothing while a hook runs, and meanwhile holds unstaged work in a stash.
    """
    os.environ["HF_HUB_OFFLINE"] = "1"
    try:
        yield
    except NotDownloaded as error:
        fetch = command("fetch", *(["--model", settings.model] if settings.model else []))
        raise SitdocError(
            f"the model is not on this machine, and a hook never downloads. Run this once: {fetch}"
        ) from error
    except Stopped as stop:
        run = command(*(argument for argument in sys.argv[1:] if argument != "--hook"))
        raise SitdocError(f"{stop}. Its drafts are kept; to finish, run: {run}") from stop


def command(*arguments: str) -> str:
    """Spell out a sitdoc command, since the hook's environment is not on the user's PATH."""
    if sys.platform == "win32":
        from subprocess import list2cmdline

        # Double quotes and forward slashes suit both cmd and git's bash.
        return list2cmdline([Path(sys.executable).as_posix(), "-m", "sitdoc", *arguments])
    script = Path(sys.executable).with_name("sitdoc")
    program = [str(script)] if script.exists() else [sys.executable, "-m", "sitdoc"]
    return shlex.join([*program, *arguments])
