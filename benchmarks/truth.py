"""How often what sitdoc writes is false, thin or good, on projects that it was not trained on.

Sentences without a verdict go onto a sheet for blind judging (see
docs/model.md); `--record` takes the answers, one `ID verdict` a line, and the next run reports.
Usage: python -m benchmarks.truth [--model M] [--split validation] [--record FILE ...]
"""

import argparse
import hashlib
import json
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.published import DOWNLOADS, package_named
from sitdoc import pipeline
from sitdoc.cli.options import model_for
from sitdoc.summarize.doubt import Doubt
from sitdoc.summarize.request import Draft, Field, Model, Part, Trust, fields_of, request_for
from sitdoc.training.authors import author_sentences
from sitdoc.training.corpus import candidates
from sitdoc.training.packages import fetch
from sitdoc.training.rows import Key, read_records, spell

VERDICTS = Path(__file__).with_name("verdicts.txt")
# Drawn at random from the corpus: in each split, 210 in Python and 30 in each other language.
# `types` are classes and the like from the test packages.
SAMPLE = Path(__file__).with_name("truth_functions.jsonl")
_GRADES = ("false", "thin", "good")
_MAX_SHOWN = 3000


@dataclass
class Item:
    key: Key
    language: str
    doubt: Doubt
    code: str
    authors: str | None
    drafts: list[Draft]

    def sentence_id(self, field: Field, text: str) -> str:
        # A summary's voice is left out, so that a judge's verdict holds for whoever wrote it.
        role = "summary" if field.is_summary else spell(field)
        return hashlib.sha256(repr((*self.key, role, text)).encode()).hexdigest()[:8]

    def sentences(self) -> list[tuple[Field, str]]:
        pairs = zip(self.doubt.request.fields, self.drafts, strict=True)
        own = [(field, self.doubt.judge(field, draft).text) for field, draft in pairs]
        return own + ([(Field(Part.PLAIN), self.authors)] if self.authors else [])


def sample(split: str, model: Model) -> list[Item]:
    items, parse = [], cache(pipeline.parse)
    for key in (Key(*record["key"]) for record in read_records(SAMPLE) if record["split"] == split):
        parsed = parse(fetch(package_named(key.package), DOWNLOADS) / key.path)
        definition, language = dict(candidates(parsed))[key.name], parsed.language
        fields = (
            *map(Field, model.voices),
            *(fields_of(definition) if language.has_fields else ()),
        )
        request = request_for(parsed, definition, Path(key.path), fields)
        code = parsed.source.text(definition.span)
        if definition.doc:
            code = code.replace(parsed.source.text(definition.doc.span), "")
        authors = author_sentences(definition, language.name).get(Field(Part.PLAIN))
        doubt = Doubt(request, definition, language.voice, model.trust)
        items.append(Item(key, language.name, doubt, code[:_MAX_SHOWN], authors, []))
    for index, drafts in model.draft([item.doubt.request for item in items]):
        items[index].drafts = drafts
    return items


def sheet(items: list[Item], verdicts: dict[str, str]) -> str:
    """Lay out each function with its unjudged sentences, in an order that hides their origin."""
    pages = []
    for item in items:
        lines = {
            (
                not field.is_summary,
                sentence_id,
            ): f"{'summary' if field.is_summary else spell(field)}: {text}"
            for field, text in item.sentences()
            if (sentence_id := item.sentence_id(field, text)) not in verdicts
        }
        asked = "".join(f"?{key[1]} {line}\n" for key, line in sorted(lines.items()))
        pages += [f"### {item.doubt.request.context}{item.code}\n{asked}"] if asked else []
    random.Random(0).shuffle(pages)
    return "\n".join(pages)


def table_row(label: str, items: list[Item], verdicts: dict[str, str]) -> str:
    summaries, fields, with_fields = Counter[str](), Counter[str](), []
    for item in items:
        _, prose = item.doubt.decide(item.drafts)
        if prose:
            summaries[verdicts[item.sentence_id(Field(Part.PLAIN), prose.summary)]] += 1
            own = [verdicts[item.sentence_id(*pair)] for pair in prose.fields.items()]
            fields.update(own)
            with_fields += ["false" in own] if own else []
    cells = [label, len(items), _share(summaries.total(), len(items))]
    cells += [_share(summaries[grade], summaries.total()) for grade in _GRADES]
    cells += [len(with_fields), _share(sum(with_fields), len(with_fields))]
    return "| " + " | ".join(map(str, [*cells, _share(fields["thin"], fields.total())])) + " |"


def report(items: list[Item], verdicts: dict[str, str], thresholds: list[float]) -> None:
    print("| | Functions | Written | False | Thin | Good | With fields | Any false | Thin fields |")
    print("|---" * 9 + "|")
    groups = defaultdict(list, {"All": items})
    for item in items:
        groups[item.language].append(item)
        groups["Never documented"] += [] if item.doubt.definition.doc else [item]
    for threshold in thresholds:
        changed = [
            replace(i, doubt=replace(i.doubt, trust=i.doubt.trust.at(threshold))) for i in items
        ]
        groups[f"--min-confidence {threshold:g}"] = changed
    for label, group in groups.items():
        print(table_row(label, group, verdicts))
    own = Counter(verdicts[i.sentence_id(Field(Part.PLAIN), i.authors)] for i in items if i.authors)
    shares = " | ".join(_share(own[grade], own.total()) for grade in _GRADES)
    print(f"| The authors' own docs | {own.total()} | | {shares} | | | |")


def signs_of_truth(items: list[Item], verdicts: dict[str, str]) -> dict[str, np.ndarray]:
    """Return a row of signs and truth for each draft that passes the fact checks, by voice."""
    points = defaultdict(list)
    for item in items:
        doubt = replace(item.doubt, trust=Trust(threshold=1e-9))
        for field, draft in zip(doubt.request.fields, item.drafts, strict=True):
            if not (judged := doubt.judge(field, draft)).doubt:
                is_true = verdicts[item.sentence_id(field, judged.text)] != "false"
                points[field.part if field.is_summary else "fields"].append((*draft.signs, is_true))
    return {group: np.array(rows) for group, rows in points.items()}


def report_signs(signs: dict[str, np.ndarray]) -> None:
    print("\n| AUC | Drafts | False | Confidence head | Least likely token |\n" + "|---" * 5 + "|")
    for group, rows in signs.items():
        true, false = rows[rows[:, -1] == 1], rows[rows[:, -1] == 0]
        head, token = (true[:, None, :2] > false[None, :, :2]).mean((0, 1))
        print(f"| {group} | {len(rows)} | {len(false)} | {head:.2f} | {token:.2f} |")


def fitted_calibration(signs: dict[str, np.ndarray]) -> dict[str, list[float]]:
    lines = {group: _logistic_fit(rows[:, :-1], rows[:, -1]) for group, rows in signs.items()}
    fields = [part for part in Part if not Field(part).is_summary]
    for_fields = dict.fromkeys(fields, lines.pop("fields"))
    return lines | for_fields


def _logistic_fit(features: np.ndarray, is_true: np.ndarray) -> list[float]:
    weights = np.zeros(features.shape[1])
    for _ in range(20):  # Newton's method
        chance = 1 / (1 + np.exp(-features @ weights))
        curvature = (features.T * chance * (1 - chance)) @ features
        weights += np.linalg.solve(curvature, features.T @ (is_true - chance))
    return weights.round(3).tolist()


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else ""


def read_verdicts(*files: Path) -> dict[str, str]:
    pairs = (line.lstrip("?").split() for f in files for line in f.read_text().splitlines())
    return {pair[0]: pair[1] for pair in pairs if len(pair) == 2 and pair[1] in _GRADES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--split", default="test", choices=["test", "validation", "types"])
    parser.add_argument("--record", type=Path, nargs="*", default=[])
    parser.add_argument("--sheet", type=Path, default=Path("sheet.txt"))
    parser.add_argument("--thresholds", type=float, nargs="*", default=[0])
    arguments = parser.parse_args()

    verdicts = read_verdicts(VERDICTS, *arguments.record)
    VERDICTS.write_text("".join(f"{key} {grade}\n" for key, grade in sorted(verdicts.items())))
    items = sample(arguments.split, model_for(arguments.model, None, cached=True))
    if unjudged := sheet(items, verdicts):
        arguments.sheet.write_text(unjudged)
        print(f"Sentences to judge are in {arguments.sheet}")
    else:
        report(items, verdicts, arguments.thresholds)
        report_signs(signs := signs_of_truth(items, verdicts))
        if arguments.split == "validation":
            print("calibration:", json.dumps(fitted_calibration(signs)))


if __name__ == "__main__":
    main()
