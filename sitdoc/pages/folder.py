"""The folder that the pages go into, where other people's files may be too.

A page ends in a seal: a hash of its name and text. A file whose seal does not hold is not sitdoc's
to change, whether a person wrote it or only edited it.
"""

import hashlib
import os
import re
from itertools import count
from pathlib import Path

from sitdoc.docstrings.replace import add_file, remove_file, replace_file
from sitdoc.errors import SitdocError
from sitdoc.folders import repository_root
from sitdoc.pages.record import RECORD_NAME, Record

INDEX = "index"

# A link definition, because it is the one comment that every renderer hides.
_SEAL = "\n[//]: # (Written by sitdoc, which stops updating this file if it is edited. {})\n"
_SEAL_LENGTH = len(_SEAL.format("0" * 16))
_PAGE_SUFFIXES = (".md", ".mdx", ".markdown")
# Windows keeps these for devices; the site builders take the others for the folder's own page.
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)|(?:index|readme|404)$", re.I)
_LONGEST_STEM = 120


class Folder:
    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise SitdocError(f"{path} is not a folder")
        self.path = path.resolve()
        # The bytes of each file that sitdoc may change.
        self.own: dict[str, bytes] = {}
        # The names that could not be used, each with the one that was.
        self.displaced: dict[str, str] = {}
        # Docusaurus takes a page with its folder's name for the index, but a clone has any name.
        self._name = "" if repository_root(self.path) == self.path else self.path.name.lower()
        self._foreign: dict[str, str] = {}
        self._claimed: set[str] = set()
        for file in sorted(self.path.iterdir()) if self.path.is_dir() else ():
            self._survey(file)
        saved = self.own.get(RECORD_NAME)
        self.record = Record() if saved is None else Record.read(saved, self.path)

    def reserve(self, file: str) -> None:
        self._claimed.add(file.removesuffix(".md").casefold())

    def index_name(self) -> str:
        return self._claim(INDEX)

    def page_name(self, title: str) -> str:
        # The builders pass over a name that starts with `_` or a dot, and cut off leading digits.
        stem = (
            re.sub(r"[^\w-]+", ".", title)
            .strip(".")
            .encode()[-_LONGEST_STEM:]
            .decode(errors="ignore")
        )
        if not stem[:1].isalpha() or _RESERVED.match(stem) or stem.lower() == self._name:
            stem = f"module-{stem}"
        return self._claim(stem)

    def is_current(self, file: str, text: str) -> bool:
        return _with_plain_newlines(self.own.get(file, b"")) == text.encode()

    def write(self, file: str, text: str) -> None:
        if file in self.own:
            replace_file(self.path / file, self.own[file], text.encode())
        else:
            add_file(self.path / file, text.encode())

    def remove(self, file: str) -> None:
        remove_file(self.path / file, self.own[file])

    def _claim(self, stem: str) -> str:
        """Take the first name that is free, even where case makes no difference."""
        names = (stem if n == 0 else f"{stem}-api{f'-{n}' * (n > 1)}" for n in count())
        folded = ((name, name.casefold()) for name in names)
        name = next(n for n, key in folded if key not in self._claimed and key not in self._foreign)
        if in_the_way := self._foreign.get(stem.casefold()):
            self.displaced[in_the_way] = f"{name}.md"
        self.reserve(name)
        return f"{name}.md"

    def _survey(self, file: Path) -> None:
        if file.name == RECORD_NAME:
            if file.is_symlink():
                raise SitdocError(f"{file} is a link, which sitdoc does not write through")
            self.own[file.name] = file.read_bytes()
        elif file.suffix == ".md" and (saved := _if_sealed(file)):
            self.own[file.name] = saved
        elif file.suffix.lower() in _PAGE_SUFFIXES:
            stem = file.stem.casefold()
            self._foreign[INDEX if stem == "readme" else stem] = file.name
        elif any(os.path.lexists(file / name) for name in ("index.md", "README.md")):
            self._foreign[file.name.casefold()] = file.name


def sealed(file: str, text: str) -> str:
    text = text.encode(errors="replace").decode().rstrip() + "\n"
    return text + _SEAL.format(
        hashlib.sha256(f"{file}\n{text}".encode(errors="replace")).hexdigest()[:16]
    )


def _if_sealed(file: Path) -> bytes | None:
    if file.is_symlink() or not file.is_file() or not os.access(file, os.R_OK):
        return None
    saved = file.read_bytes()
    text = _with_plain_newlines(saved).decode(errors="replace")
    return saved if sealed(file.name, text[:-_SEAL_LENGTH]) == text else None


def _with_plain_newlines(saved: bytes) -> bytes:
    # git may check the pages out with CRLF, which is nobody's edit.
    return saved.replace(b"\r\n", b"\n")
