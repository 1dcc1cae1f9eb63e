"""Spreads a large job over the processor's cores."""

import gc
import os
import signal
import sys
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

    try:
        pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, gc.get_threshold())
    except (OSError, NotImplementedError):  # some containers have no semaphores
        yield from map(work, tasks)
        return
    try:
        with _ctrl_c_held_back():
            results = pool.map(work, tasks, chunksize=_CHUNK)
        yield from results
    except BrokenProcessPool as error:
        raise SitdocError("a worker process was ended, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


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
