"""What ends a run from outside: a signal, or an output that takes no more."""

import errno
import io
import os
import signal
import sys
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# As a shell reports SIGINT and SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141

_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


class Halt(SystemExit):
    """An exit with a cause to tell; one with no status of its own is an error.

    It is an exception so that half-written temporary files are cleared away as it passes.
    """

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(status)
        self.cause = cause


def halt_behind(error: BaseException | None) -> Halt | None:
    """Find what halted the run, since libraries wrap it in exceptions of their own."""
    while error:
        if isinstance(error, Halt):
            return error
        if isinstance(error, KeyboardInterrupt):
            return Halt("Interrupted.", INTERRUPTED)
        error = error.__cause__ if error.__suppress_context__ else error.__context__
    return None


def install() -> None:
    """From here on, raise `Halt` for SIGTERM, SIGHUP and any failure to write to stdout."""
    _answer(("SIGTERM", "SIGHUP"), _on_signal)
    # Python gives None for a stream that was closed before it started.
    sys.stdout, sys.stderr = (stream or _nowhere() for stream in (sys.stdout, sys.stderr))
    if isinstance(out := sys.stdout, io.TextIOWrapper) and not out.isatty():
        # Buffered even under PYTHONUNBUFFERED, which would drop the rest of a short write.
        buffer = io.BufferedWriter(_Output(os.dup(out.fileno()), "w"))
        is_prompt = out.line_buffering or out.write_through
        sys.stdout = io.TextIOWrapper(buffer, out.encoding, out.errors, line_buffering=is_prompt)


@contextmanager
def until_finished() -> Iterator[None]:
    """Once a command has exited by itself and its output is out, no signal changes its status."""
    try:
        yield
    except SystemExit as ending:
        if not halt_behind(ending):
            sys.stdout.flush()
            _answer(_SIGNALS, signal.SIG_IGN)
        raise


def release_signals() -> None:
    """With nothing left to clear away, let a signal end the process without a traceback."""
    _answer(_SIGNALS, signal.SIG_DFL)


def _answer(names: Container[str], how: Callable[[int, object], None] | signal.Handlers) -> None:
    # Windows has no SIGHUP, and nohup has it ignored.
    for number in signal.Signals:
        if number.name in names and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, how)


def discard(stream: TextIO | io.FileIO) -> None:
    # Python would otherwise try again to flush it on exit, and complain.
    with _nowhere() as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def _nowhere() -> TextIO:
    return open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: PTH123


def _on_signal(number: int, frame: object) -> None:
    raise Halt(f"Ended by {signal.Signals(number).name}.", 128 + number)


def _is_closed_pipe(error: OSError) -> bool:
    # Windows calls a write to one an invalid argument.
    is_invalid = sys.platform == "win32" and error.errno == errno.EINVAL
    return is_invalid or isinstance(error, BrokenPipeError)


class _Output(io.FileIO):
    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            discard(self)
            if _is_closed_pipe(error):
                raise Halt("The output was closed.", PIPE_CLOSED) from error
            raise Halt(f"the output could not be written: {error.strerror}.") from error
        except (Halt, KeyboardInterrupt):
            discard(self)  # the buffer cannot know how much went out, and would repeat it
            raise
