"""Files from the Hugging Face Hub: downloaded once, and after that read with no network."""

import logging
import re
from collections.abc import Callable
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
    from huggingface_hub import constants, errors, hf_hub_download, try_to_load_from_cache

    try:
        if isinstance(cached := try_to_load_from_cache(repository, name, revision=revision), str):
            return Path(cached)
        if name.endswith(".safetensors") and not constants.HF_HUB_OFFLINE:
            notify(f"Downloading {repository}. This happens once.")
        # Its warnings would bury the one message that says what to do.
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        return Path(hf_hub_download(repository, name, revision=revision))
    except errors.LocalEntryNotFoundError as error:
        raise NotDownloaded(
            f"{repository} is not on this machine, and the Hugging Face Hub cannot be reached. "
            "Connect and run `sitdoc fetch`; or run `sitdoc fetch --to DIR` on another machine "
            "and pass that folder to --model."
        ) from error
    # The errors of its HTTP client, which changes between versions, share no narrower base.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SitdocError(f"cannot download {name} from {repository}: {cause}") from error
