"""The errors that sitdoc explains to its user."""


class SitdocError(Exception):
    """A fault whose message names the cause; it ends the run."""


class FileError(SitdocError):
    """A fault in one file; the file is left alone and the run goes on."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line
