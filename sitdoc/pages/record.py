"""What is kept beside the pages: where they came from, and what the model said."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sitdoc.errors import SitdocError
from sitdoc.folders import relative_name

RECORD_NAME = ".sitdoc.json"
_FORMAT = 1


class Listed(NamedTuple):
    """A page as the index lists it."""

    file: str
    title: str
    language: str
    summary: str
    sources: frozenset[Path]


@dataclass
class Record:
    index: str = ""
    pages: list[Listed] = field(default_factory=list)
    # For each source file, the summaries by the hash of their code. An empty one was withheld.
    sources: dict[Path, dict[str, str]] = field(default_factory=dict)
    min_confidence: float | None = None

    @property
    def summaries(self) -> dict[str, str]:
        return {digest: text for kept in self.sources.values() for digest, text in kept.items()}

    @classmethod
    def read(cls, saved: bytes, folder: Path) -> "Record":
        def path(relative: str) -> Path:
            return Path(os.path.normpath(folder / relative))

        try:
            data = json.loads(saved)
            if data["sitdoc"] != _FORMAT:
                raise ValueError("another version of sitdoc wrote it")
            pages = [
                Listed(
                    file,
                    str(p["title"]),
                    str(p["language"]),
                    str(p["summary"]),
                    frozenset(map(path, p["sources"])),
                )
                for file, p in data["pages"].items()
            ]
            sources = {
                path(name): {digest: str(text) for digest, text in kept.items()}
                for name, kept in data["summaries"].items()
            }
            return cls(str(data["index"]), pages, sources, data["min-confidence"])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise SitdocError(
                f"{folder / RECORD_NAME} cannot be read ({error}). "
                "Repair it, or delete it to have the summaries written anew."
            ) from error

    def written(self, folder: Path) -> str:
        def name(path: Path) -> str:
            return relative_name(path, folder)

        data: dict[str, Any] = {
            "sitdoc": _FORMAT,
            "min-confidence": self.min_confidence,
            "index": self.index,
            "pages": {
                page.file: {
                    "title": page.title,
                    "language": page.language,
                    "summary": page.summary,
                    "sources": sorted(map(name, page.sources)),
                }
                for page in self.pages
            },
            "summaries": {name(path): kept for path, kept in self.sources.items()},
        }
        return json.dumps(data, indent=1, sort_keys=True) + "\n"
