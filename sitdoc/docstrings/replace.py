"""Changes a project's file in one step, and only if it is still as it was read."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sitdoc.atomic import create_file, temporary_in
from sitdoc.errors import FileError

CHANGED = "left alone, because it changed while its docs were being written"


def replace_file(path: Path, expected: bytes, new: bytes) -> None:
    """Write `new` over a file that still holds `expected`, keeping its mode, owner and symlinks."""
    target = path.resolve()
    with _explained("written"):
        status = _status_if_writable(target)
        if status.st_nlink > 1:
            raise FileError("left alone, because replacing it would break its hard links")
        with temporary_in(target.parent, mode=0o600) as temporary:
            with temporary.open("r+b") as file:
                file.write(new)
                file.flush()
                os.fsync(file.fileno())
            _copy_owner(status, temporary)
            shutil.copystat(target, temporary)
            os.utime(temporary)
            if (present := target.read_bytes()) == expected:
                temporary.replace(target)
            elif present != new:  # or another run has done the same work
                raise FileError(CHANGED)


def add_file(path: Path, new: bytes) -> None:
    with _explained("written"):
        if not create_file(path, lambda file: file.write_bytes(new)) and path.read_bytes() != new:
            raise FileError(CHANGED)


def remove_file(path: Path, expected: bytes) -> None:
    with _explained("removed"), suppress(FileNotFoundError):
        _status_if_writable(path)
        if path.read_bytes() != expected:
            raise FileError(CHANGED)
        path.unlink()


@contextmanager
def _explained(done: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(f"could not be {done}: {error.strerror}") from error


def _status_if_writable(file: Path) -> os.stat_result:
    status = file.stat()
    # Replacing or removing needs only the folder's permission, and would ignore the file's own.
    if not status.st_mode & 0o222 or not os.access(file, os.W_OK):
        raise FileError("left alone, because it is read-only")
    if not os.access(file.parent, os.W_OK):
        raise FileError("left alone, because its folder is read-only")
    return status


def _copy_owner(status: os.stat_result, to: Path) -> None:
    own = to.stat()
    if sys.platform != "win32" and (own.st_uid, own.st_gid) != (status.st_uid, status.st_gid):
        try:
            os.chown(to, status.st_uid, status.st_gid)
        except PermissionError as error:
            raise FileError("left alone, because replacing it would change its owner") from error
