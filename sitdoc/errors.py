"""The errors that sitdoc explains to its user."""

from collections.abc import Iterable
from difflib import get_close_matches


class SitdocError(Exception):
    """A fault whose message names the cause; it ends the run."""


class FileError(SitdocError):
    """A fault in one file; the file is left alone and the run goes on."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class NotDownloaded(SitdocError):
    """The model is not on this machine, and cannot be fetched now."""


class Stopped(SitdocError):
    """The work ends early, for a reason that is no fault; what is finished can be kept."""


def suggestion(word: str, choices: Iterable[str], likeness: float = 0.6) -> str:
    """Return the end of a message that offers the nearest choice, if one is near enough."""
    nearest = get_close_matches(word, choices, n=1, cutoff=likeness)
    return f"; did you mean `{nearest[0]}`?" if nearest else ""
