"""Files from the Hugging Face Hub: downloaded once, and after that read with no network."""

import logging
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sitdoc.errors import NotDownloaded, SitdocError

_REVISION = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)*")


def hub_file(
    repository: str, name: str, revision: str | None, notify: Callable[[str], None]
) -> Path:
    # A project's settings can name a revision, and the cache makes a file's path of it.
    if revision and not _REVISION.fullmatch(str(revision)):
        raise SitdocError(f"{revision!r} is not a revision of {repository}")

    # Slow to import, so a run that has nothing to write does not.
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    # Its warnings would bury the one message that says what to do.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        cached = try_to_load_from_cache(repository, name, revision=revision)
        if isinstance(cached, str) and is_whole(Path(cached)):
            return Path(cached)
        if is_damaged := isinstance(cached, str):
            notify(f"{cached} is damaged or cut off.")
        etag = _etag(repository, name, revision)
        if name.endswith(".safetensors"):
            notify(f"Downloading {repository}. This happens once.")
        file = Path(hf_hub_download(repository, name, revision=revision, force_download=is_damaged))
    except (errors.LocalEntryNotFoundError, _Unreachable) as error:
        raise NotDownloaded(
            f"{repository} is not on this machine, and the Hugging Face Hub cannot be reached "
            f"({_cause(error.__cause__ or error)}). Connect and run `sitdoc fetch`; or run "
            "`sitdoc fetch --to DIR` on another machine and pass that folder to --model."
        ) from error
    # The errors of its HTTP client, which changes between versions, share no narrower base.
    except Exception as error:
        raise SitdocError(f"cannot download {name} from {repository}: {_cause(error)}") from error

    # The client leaves a killed download's gigabytes for good. None is live, now that one is done.
    with suppress(OSError):
        for leftover in (file.parents[2] / "blobs").glob(f"{etag}.*.incomplete"):
            leftover.unlink()
    return file


def is_whole(file: Path) -> bool:
    """Tell whether a safetensors or JSON file ends where it should, without reading all of it."""
    from safetensors import SafetensorError, safe_open

    with file.open("rb") as content:
        if file.suffix == ".json":
            content.seek(max(0, content.seek(0, os.SEEK_END) - 64))
            return content.read().rstrip().endswith(b"}")
    with suppress(SafetensorError), safe_open(file, "numpy"):
        return True
    return False


class _Unreachable(Exception):
    pass


def _etag(repository: str, name: str, revision: str | None) -> str | None:
    """Ask about a file once. A download would go on trying for 23 seconds with no network."""
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_url

    try:
        return get_hf_file_metadata(hf_hub_url(repository, name, revision=revision)).etag
    except errors.HfHubHTTPError:
        return None  # it answered, and the download knows whether to try again
    except Exception as error:
        raise _Unreachable from error


def _cause(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0].removesuffix(".") or type(error).__name__
