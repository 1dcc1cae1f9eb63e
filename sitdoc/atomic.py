"""Writing through a temporary file, so that no reader and no crash sees half of one."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_SUFFIX = ".sitdoc-tmp"
# In seconds. A run that is suspended, or another program's lock, must not hold this run up.
_PATIENCE = 2
# Where that has run out once, it is not spent again for each file.
_waited_in_vain: set[Path] = set()


@contextmanager
def temporary_in(folder: Path, mode: int = 0o666) -> Iterator[Path]:
    """Give an empty file, which is deleted unless it is renamed. Runs take turns at a folder."""
    temporary = folder / f".{os.urandom(8).hex()}{_SUFFIX}"
    with _turn(folder):
        try:
            temporary.touch(mode, exist_ok=False)
            yield temporary
        finally:
            temporary.unlink(missing_ok=True)


def create_file(path: Path, fill: Callable[[Path], object]) -> bool:
    """Have `fill` write a new file. Return False if something else has taken its name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with temporary_in(path.parent) as temporary:
        fill(temporary)
        if os.path.lexists(path):
            return False
        temporary.replace(path)
        return True


def clear_leftovers(folder: Path) -> None:
    """Delete the temporary files of runs that were killed."""
    with suppress(OSError):
        if leftovers := list(folder.glob(f".{'[0-9a-f]' * 16}{_SUFFIX}")):
            with _turn(folder) as is_alone:
                for file in leftovers if is_alone else ():
                    with suppress(OSError):
                        file.unlink()


@contextmanager
def _turn(folder: Path) -> Iterator[bool]:
    """Lock a folder until the block or the process ends. Yield False if another keeps it."""
    with ExitStack() as stack:
        is_alone = True
        # Windows and some file systems have no such lock.
        if sys.platform != "win32":
            with suppress(OSError):
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                is_alone = _lock(handle, 0 if folder in _waited_in_vain else _PATIENCE)
        if not is_alone:
            _waited_in_vain.add(folder)
        yield is_alone


if sys.platform != "win32":
    import fcntl

    def _lock(handle: int, patience: float) -> bool:
        deadline = time.monotonic() + patience
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return True
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.005)
