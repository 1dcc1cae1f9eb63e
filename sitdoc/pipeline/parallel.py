"""Spreads a large job over the processor's cores."""

import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from sitdoc.errors import SitdocError

Task = TypeVar("Task")
Result = TypeVar("Result")

# A process takes as long to start as about half this many files take to read.
TASKS_PER_WORKER = 64
_MAX_WORKERS = 16
# Files of one folder share their base classes; but Ctrl-C waits for the chunks under way.
_CHUNK = 16


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_order(
    work: Callable[[Task], Result], tasks: Sequence[Task], cores: int
) -> Generator[Result, None, None]:
    """Yield what `map` would. `work`, the tasks and the results must bear pickling."""
    workers = min(cores, len(tasks) // TASKS_PER_WORKER, _MAX_WORKERS)
    if workers < 2:
        yield from map(work, tasks)
        return

    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    with _no_imports_from_here():
        try:
            context = get_context("spawn")
            pool = ProcessPoolExecutor(workers, context, _start_worker, gc.get_threshold())
        except (OSError, NotImplementedError):  # some containers have no semaphores
            pool = None
    if not pool:
        yield from map(work, tasks)
        return
    chunks = (tasks[start : start + _CHUNK] for start in range(0, len(tasks), _CHUNK))
    try:
        # `pool.map` cancels from this thread, which crashes the pool's own if a worker dies too.
        with _no_imports_from_here(), _ctrl_c_held_back():
            pending = deque(pool.submit(_work_through, work, chunk) for chunk in chunks)
        while pending:
            yield from pending.popleft().result()
    except BrokenProcessPool as error:
        raise SitdocError("a worker process was ended, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _work_through(work: Callable[[Task], Result], chunk: Sequence[Task]) -> list[Result]:
    return list(map(work, chunk))


@contextmanager
def _no_imports_from_here() -> Iterator[None]:
    """Processes start as `python -c`, which would run a project's `signal.py` as its own."""
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before  # empty counts as unset


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Processes that start meanwhile inherit this, so none is interrupted as it starts up."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(*gc_threshold: int) -> None:
    from threading import Thread

    gc.set_threshold(*gc_threshold)
    # Ctrl-C reaches every process of the terminal, and it is the parent's to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Without this, the workers of a parent that was killed would wait for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
