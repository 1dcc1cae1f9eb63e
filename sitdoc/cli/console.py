"""Output. Results go to stdout; progress and messages go to stderr."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path

import typer

from sitdoc.cli.halting import discard, halt_behind
from sitdoc.errors import FileError
from sitdoc.folders import relative_name
from sitdoc.results import Outcome

FINDINGS = 1
ERROR = 2

# A file's name or content must not be able to steer the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]")

_is_quiet = False


def set_up() -> None:
    """Give files and pipes the same bytes on every system, and a terminal what it can show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")
    if sys.platform == "win32" and has_colour():
        import colorama  # type: ignore[import-untyped]

        colorama.just_fix_windows_console()


def has_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def set_quiet(is_quiet: bool) -> None:
    global _is_quiet
    _is_quiet = is_quiet


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(message: str) -> None:
    if not _is_quiet:
        _tell(message)


def error(message: str) -> None:
    _tell(f"error: {message}")


def _tell(message: str) -> None:
    try:
        print(printable(message), file=sys.stderr)
    except OSError:
        discard(sys.stderr)


@contextmanager
def closing(count: Callable[[], str] = str) -> Iterator[None]:
    """End with a count of what was done, also after a signal or when the output fails."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BaseException as ending:
        if not (halt := halt_behind(ending)):
            raise
        (say if halt.code else error)(f"{halt.cause} {count()}".rstrip())
        raise SystemExit(halt.code or ERROR) from None
    if message := count():
        say(message)


def place(path: Path, line: int | None = None) -> str:
    """Name a file, relative to the current folder, and perhaps a line in it."""
    name = min(relative_name(path, Path()), path.as_posix(), key=len)
    return f"{name}:{line}" if line else name


def report_faults(path: Path, fault: FileError | None, unparsed_lines: Iterable[int]) -> None:
    if fault:
        error(f"{place(path, fault.line)}: {fault}")
    for line in unparsed_lines:
        say(f"{place(path, line)}: passed over code that the grammar cannot read")


def report_outcome(path: Path, outcome: Outcome) -> None:
    reason = f": {outcome.reason}" if outcome.reason else ""
    say(f"{place(path, outcome.line)}: {outcome.status} {outcome.name}{reason}")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def show_patch(patch: bytes) -> None:
    """Print a patch: coloured on a terminal, and byte for byte anywhere else."""
    if not sys.stdout.isatty():
        sys.stdout.buffer.write(patch)
        sys.stdout.buffer.flush()
        return
    colours = {"+": "green", "-": "red", "@": "cyan"} if has_colour() else {}
    for line in patch.splitlines():
        text = printable(line.decode(errors="replace"))
        print(typer.style(text, fg=colours[text[0]]) if text[:1] in colours else text)


@contextmanager
def progress(description: str, shown: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Give a function that takes the work done and its total, and draws them on a terminal."""
    if _is_quiet or not shown or not sys.stderr.isatty():
        yield lambda done, total: None
        return

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(
        *columns,
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        # Work arrives a batch at a time, so a short window would make the estimate jump.
        speed_estimate_period=600,
    )
    task = bar.add_task(description)

    def update(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()

    try:
        yield update
    finally:
        bar.stop()
