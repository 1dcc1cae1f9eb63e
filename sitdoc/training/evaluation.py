"""Summaries of lone functions, as benchmarks give them, and their scores."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from statistics import fmean

from sitdoc.errors import FileError, SitdocError
from sitdoc.languages import NAMES, language_named
from sitdoc.summarize.request import Field, Model, Part, Request, context_of
from sitdoc.summarize.sentence import first_sentence, in_voice
from sitdoc.syntax.definition import Kind
from sitdoc.syntax.excerpt import Excerpt, excerpt, raw_excerpt
from sitdoc.syntax.extract import extract
from sitdoc.syntax.language import Language
from sitdoc.training.metrics import bleu, name_as_words, rouge_l
from sitdoc.training.rows import read_records

_ROWS_AT_A_TIME = 512


@dataclass(frozen=True)
class Sample:
    language: str
    code: str
    reference: str
    name: str
    path: str
    scope: str
    codex: str


def read_samples(file: Path) -> list[Sample]:
    samples = []
    for number, record in enumerate(read_records(file), 1):
        for key in ("language", "code", "reference"):
            if not isinstance(record.get(key), str):
                raise SitdocError(f"{file}: row {number} has no text under `{key}`")
        if record["language"] not in NAMES:
            raise SitdocError(f"{file}: the language of row {number} is none of {', '.join(NAMES)}")
        samples.append(
            Sample(**{key: str(record.get(key) or "") for key in Sample.__annotations__})
        )
    if not samples:
        raise SitdocError(f"{file} has no rows")
    return samples


def summarize(
    samples: list[Sample], model: Model, voice: Part, on_progress: Callable[[int, int], None]
) -> list[str]:
    """Return a summary for every sample, in its language's voice. None is withheld."""
    summaries: dict[int, str] = {}
    for start in range(0, len(samples), _ROWS_AT_A_TIME):
        requests = [_request(sample, voice) for sample in samples[start : start + _ROWS_AT_A_TIME]]
        for index, (draft,) in model.draft(requests):
            sample = samples[start + index]
            sentence = first_sentence(draft.text) or first_sentence(name_as_words(sample.name))
            spoken = language_named(sample.language).voice
            worded = in_voice(sentence, spoken, sample.name, Kind.FUNCTION)
            summaries[start + index] = " ".join(worded.split())
            on_progress(len(summaries), len(samples))
    return [summaries[index] for index in range(len(samples))]


def scores(samples: list[Sample], summaries: list[str]) -> dict[str, dict[str, float]]:
    """Return each measure by language, and its mean over the languages."""
    by_measure: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    has_codex = all(sample.codex for sample in samples)
    for sample, summary in zip(samples, summaries, strict=True):
        row = {
            "BLEU": bleu(summary, sample.reference),
            "ROUGE-L": rouge_l(summary, sample.reference),
            "name BLEU": bleu(name_as_words(sample.name), sample.reference),
        } | ({"codex BLEU": bleu(sample.codex, sample.reference)} if has_codex else {})
        for measure, score in row.items():
            by_measure[measure][sample.language].append(score)

    means = {m: {lang: fmean(s) for lang, s in langs.items()} for m, langs in by_measure.items()}
    return {measure: row | {"mean": fmean(row.values())} for measure, row in means.items()}


def _request(sample: Sample, voice: Part) -> Request:
    # A Go method names its receiver itself, and has no type around it.
    owner = f"class {sample.scope}" if sample.scope and sample.language != "go" else ""
    code = _excerpt(sample.code.encode(errors="replace"), language_named(sample.language))
    return Request(context_of(PurePosixPath(sample.path), owner), code, (Field(voice),))


def _excerpt(code: bytes, language: Language) -> Excerpt:
    """Read a function inside whatever makes it valid; failing that, as text without graphs."""
    for surrounding in language.surroundings:
        before, after = surrounding.encode().split(b"%s")
        with suppress(FileError):
            parsed = extract(Path("snippet"), before + code + after, language)
            end = len(before) + len(code.rstrip().rstrip(b";"))
            whole = (d for d in parsed.definitions if d.kind is not Kind.TYPE and d.span.end >= end)
            if not parsed.unparsed_lines and (definition := next(whole, None)):
                return excerpt(parsed, definition)
    return raw_excerpt(code)
