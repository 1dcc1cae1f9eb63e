"""The rows of a corpus, and the model-labelled targets that belong to them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from sitdoc.errors import SitdocError
from sitdoc.summarize.request import Field, Part, Request
from sitdoc.syntax.excerpt import Excerpt
from sitdoc.syntax.source import Span
from sitdoc.syntax.views import Views

Targets = Mapping[Field, str]


class Key(NamedTuple):
    package: str
    version: str
    path: str
    # Dotted; the second definition of one name in a file ends in `#2`.
    name: str


@dataclass(frozen=True)
class Row:
    key: Key
    language: str
    request: Request
    # What its authors wrote, as far as that is fit to learn from.
    targets: Targets


class Judgement(NamedTuple):
    """A judge's view of one sentence that a model wrote."""

    text: str
    # false, thin or good
    verdict: str
    # For a false one: the character at which it goes wrong, and perhaps a true version.
    wrong_from: int | None = None
    corrected: str | None = None


def write_rows(rows: Iterable[Row], file: Path) -> None:
    with file.open("w", encoding="utf-8") as out:
        for row in rows:
            request = row.request
            record = {
                "key": row.key,
                "language": row.language,
                "context": request.context,
                "code": request.code.text,
                "views": [[a + b for a, b in view] for view in request.code.views],
                "fields": [spell(field) for field in request.fields],
                "targets": {spell(field): text for field, text in row.targets.items()},
            }
            out.write(json.dumps(record, separators=(",", ":")) + "\n")


def read_rows(file: Path) -> Iterator[Row]:
    for record in read_records(file):
        views = (tuple((Span(*e[:2]), Span(*e[2:])) for e in view) for view in record["views"])
        code = Excerpt(record["code"], Views(*views))
        request = Request(record["context"], code, tuple(map(_field, record["fields"])))
        yield Row(Key(*record["key"]), record["language"], request, _targets(record))


def model_labels() -> dict[Key, Targets]:
    """Return the model-labelled targets, which are stored by key and without the code."""
    return {Key(*record["key"]): _targets(record) for record in _stored("labels")}


def judged_drafts() -> dict[Key, list[tuple[Field, Judgement]]]:
    """Return what earlier checkpoints wrote for training rows, with model-labelled verdicts."""
    return {
        Key(*record["key"]): [
            (_field(field), Judgement(*rest)) for field, *rest in record["drafts"]
        ]
        for record in _stored("verdicts")
    }


def _stored(folder: str) -> Iterator[dict[str, Any]]:
    for file in sorted(Path(str(resources.files(__package__) / folder)).glob("*.jsonl")):
        yield from read_records(file)


def read_records(file: Path) -> Iterator[dict[str, Any]]:
    """Yield the objects in a JSON Lines file."""
    number = 0
    try:
        with file.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):  # noqa: B007
                if not line.strip():
                    continue
                if not isinstance(record := json.loads(line), dict):
                    raise ValueError("write one object on each line")
                yield record
    except OSError as error:
        raise SitdocError(f"{file}: {error.strerror}") from error
    except UnicodeError as error:
        raise SitdocError(f"{file} is not UTF-8: {error}") from error
    except (ValueError, RecursionError) as error:
        raise SitdocError(f"{file}:{number}: not a JSON object ({error})") from error


def spell(field: Field) -> str:
    return f"{field.part} {field.name}".strip()


def _field(spelled: str) -> Field:
    part, _, name = spelled.partition(" ")
    return Field(Part(part), name)


def _targets(record: dict[str, Any]) -> Targets:
    return {_field(spelled): text for spelled, text in record["targets"].items()}
