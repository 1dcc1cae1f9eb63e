"""Replaces a file in one step, so that it is always whole."""

import os
import shutil
import tempfile
from pathlib import Path

from sitdoc.errors import FileError

_TEMPORARY_SUFFIX = ".sitdoc-tmp"


def replace_file(path: Path, expected: bytes, new: bytes) -> None:
    """Write `new` over a file that still holds `expected`, keeping its mode, owner and symlinks."""
    target = path.resolve()
    try:
        status = target.stat()
        if status.st_nlink > 1:
            raise FileError("left alone, because replacing it would break its hard links")
        # Replacing needs only the folder's permission, and would ignore the file's own.
        if not status.st_mode & 0o222 or not os.access(target, os.W_OK):
            raise FileError("left alone, because it is read-only")
        handle, name = tempfile.mkstemp(_TEMPORARY_SUFFIX, ".", target.parent)
        temporary = Path(name)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(new)
                file.flush()
                os.fsync(handle)
            _copy_owner(status, temporary)
            shutil.copystat(target, temporary)
            os.utime(temporary)
            if target.read_bytes() != expected:
                raise FileError("left alone, because it changed while its docs were being written")
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"could not be written: {error.strerror}") from error


def _copy_owner(status: os.stat_result, to: Path) -> None:
    own = to.stat()
    if (own.st_uid, own.st_gid) != (status.st_uid, status.st_gid):
        os.chown(to, status.st_uid, status.st_gid)
