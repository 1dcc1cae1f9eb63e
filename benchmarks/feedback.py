"""A round of learning from mistakes: a model drafts, a judge marks, and `sitdoc train` learns.

Without `--record`, it drafts for training rows that have no verdicts yet, and writes sheets into
the folder. The judge answers each in SHEET.out, by sitdoc/training/verdicts/README.md. `--record`
stores the answers, and makes the folder a corpus of those rows and a checkpoint at step 0.
Usage: python -m benchmarks.feedback FOLDER [--model M] [--rows N] [--record]
"""

import argparse
import json
import random
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch

from sitdoc.folders import cache_folder
from sitdoc.nn.checkpoint import CONFIG, WEIGHTS, Checkpoint
from sitdoc.nn.decoding import Writer
from sitdoc.nn.loading import Work, load_model
from sitdoc.nn.tokens import Vocabulary
from sitdoc.summarize.request import Field, Part, Request
from sitdoc.training.rows import (
    Key,
    Row,
    judged_drafts,
    model_labels,
    read_rows,
    spell,
    write_rows,
)

VERDICTS = Path(__file__).parent.parent / "sitdoc/training/verdicts"
CORPUS = cache_folder() / "corpus"
_GROUP_ROWS = 250
_SHEET_CHARACTERS = 70_000
# Of a row's drafts, these are sampled, and these are corrected if they are false.
_SAMPLED = (1, 2)
_CORRECTED = (0, 4)
_ANSWER = re.compile(r"^\??(\d+[a-e])\*? (good|thin|false) *([^|\n]*?) *(?:\| *(.*?) *)?$", re.M)


class Sampler(Writer):
    """Takes close runners-up too, so that true and false versions of a sentence meet."""

    max_rivals = 0

    def candidates(self, log_probabilities, sentences):
        best = log_probabilities.topk(4)
        chances = (best.values / 0.8).softmax(-1)
        is_sampled = torch.tensor([sentence.number in _SAMPLED for sentence in sentences])
        drawn = torch.multinomial(chances * (chances > 0.15 * chances[:, :1]), 1)
        return best.indices.gather(1, drawn * is_sampled[:, None]).expand(-1, 2)


def request_of(row: Row, voices: tuple[Part, ...]) -> Request:
    fields = [field for field in row.request.fields if not field.is_summary]
    one_field = random.Random(str(row.key)).sample(fields, min(1, len(fields)))
    return replace(row.request, fields=(*[Field(voices[0])] * 3, Field(voices[-1]), *one_field))


def draft(folder: Path, checkpoint: Checkpoint, count: int) -> None:
    labels, verdicts, voice = model_labels(), judged_drafts(), Field(checkpoint.config.voices[0])
    rows = [
        row
        for row in read_rows(CORPUS / "train.jsonl")
        if voice in {**row.targets, **labels.get(row.key, {})} and row.key not in verdicts
    ]
    rows = random.Random(0).sample(rows, min(count, len(rows)))
    files, config = checkpoint.backbone_files(print), checkpoint.config
    model = load_model(config, files, checkpoint.weights, work=Work.LONG)
    sampler = Sampler(model, Vocabulary(files["tokenizer.json"]))
    torch.manual_seed(0)
    for number, start in enumerate(range(0, len(rows), _GROUP_ROWS)):
        requests = [request_of(row, config.voices) for row in rows[start : start + _GROUP_ROWS]]
        items = [
            {
                "key": rows[start + index].key,
                "context": requests[index].context,
                "code": requests[index].code.text,
                "drafts": [
                    [spell(field), each.text]
                    for field, each in zip(requests[index].fields, drafts, strict=True)
                ],
            }
            for index, drafts in sampler.draft(requests)
        ]
        (folder / f"gen{number:02}.json").write_text(json.dumps(items))
        for part, sheet in enumerate(sheets(items)):
            (folder / f"sheet{number:02}-{part}").write_text(sheet)


def questions(item: dict) -> dict[tuple[str, str], tuple[str, bool]]:
    """Return, for each distinct role and text, its letter and whether to correct it."""
    asked: dict[tuple[str, str], tuple[str, bool]] = {}
    for index, (field, text, *_) in enumerate(item["drafts"]):
        asked.setdefault((_role(field), text), ("abcde"[len(asked)], index in _CORRECTED))
    return asked


def _role(field: str) -> str:
    return "summary" if field in (Part.DETAILED, Part.PLAIN) else field


def sheets(items: list[dict]) -> Iterator[str]:
    sheet = ""
    for number, item in enumerate(items):
        sheet += f"### {item['context']}{item['code']}\n"
        for (role, text), (letter, is_corrected) in questions(item).items():
            sheet += f"?{number}{letter}{'*' * is_corrected} {role}: {text}\n"
        if len(sheet) > _SHEET_CHARACTERS or number == len(items) - 1:
            yield sheet
            sheet = ""


def judged(group: Path) -> Iterator[dict]:
    outs = group.parent.glob(f"sheet{group.stem.removeprefix('gen')}-*.out")
    answers = {name: rest for out in outs for name, *rest in _ANSWER.findall(out.read_text())}
    for number, item in enumerate(json.loads(group.read_text())):
        asked, drafts = questions(item), []
        for field, text in dict.fromkeys((field, text) for field, text, *_ in item["drafts"]):
            letter, _ = asked[_role(field), text]
            verdict, word, corrected = answers.get(f"{number}{letter}", ("", "", ""))
            if verdict == "false" and word in text:
                whole_word = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text)
                start = whole_word.start() if whole_word else text.index(word)
                is_corrected = corrected and field != Part.PLAIN
                drafts.append([field, text, verdict, start, *([corrected] if is_corrected else [])])
            elif verdict in ("good", "thin"):
                drafts.append([field, text, verdict])
        if drafts:
            yield {"key": item["key"], "drafts": drafts}


def record(folder: Path, checkpoint: Checkpoint) -> None:
    records = [each for group in sorted(folder.glob("gen*.json")) for each in judged(group)]
    lines = "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in records)
    (VERDICTS / f"{folder.name}.jsonl").write_text(lines)
    keys = {Key(*each["key"]) for each in records}
    rows = (row for row in read_rows(CORPUS / "train.jsonl") if row.key in keys)
    write_rows(rows, folder / "train.jsonl")
    shutil.copy(CORPUS / "validation.jsonl", folder)
    shutil.copy(checkpoint.weights, folder / WEIGHTS)
    (folder / CONFIG).write_text(replace(checkpoint.config, training={}).to_json())
    print(f"{len(records)} rows. Next: sitdoc train --corpus {folder} --out {folder}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="its name becomes that of the verdicts' file")
    parser.add_argument("--model")
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_args()

    checkpoint = Checkpoint.find(arguments.model, print)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    if arguments.record:
        record(arguments.folder, checkpoint)
    else:
        draft(arguments.folder, checkpoint, arguments.rows)


if __name__ == "__main__":
    main()
