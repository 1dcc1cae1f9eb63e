"""Which rows a checkpoint learns from, and in what order."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count

from sitdoc.nn.batching import by_length
from sitdoc.nn.tokens import Encoded, Vocabulary
from sitdoc.summarize.request import Part
from sitdoc.training.rows import Row, model_labels

# More of one definition's fields would cost as much as reading another definition.
_MAX_FIELDS = 4
_TOKENS_PER_STEP = 1400
# Batches are cut from this many examples at a time: alike in length, but otherwise random.
_POOL = 96


@dataclass(frozen=True)
class Example:
    """One encoding of the code, with all its targets behind it."""

    encoded: Encoded
    answers: list[list[int]]
    is_summary: list[bool]

    @property
    def size(self) -> int:
        return len(self.encoded.source) + sum(map(len, self.encoded.cues + self.answers))


def examples_of(
    rows: Iterable[Row], voices: tuple[Part, ...], vocabulary: Vocabulary
) -> list[Example]:
    """Return the rows that have a target in the preferred voice. Labels beat authors' fields."""
    labels, examples = model_labels(), []
    for row in rows:
        targets = {**row.targets, **labels.get(row.key, {})}
        summaries = [field for field in targets if field.part in voices]
        if not any(field.part is voices[0] for field in summaries):
            continue
        others = [f for f in row.request.fields if f in targets and not f.is_summary]
        others = random.Random(str(row.key)).sample(others, min(len(others), _MAX_FIELDS))
        fields = (*summaries, *others)
        examples.append(
            Example(
                vocabulary.encode(replace(row.request, fields=fields)),
                [vocabulary.answer(targets[field]) for field in fields],
                [field.is_summary for field in fields],
            )
        )
    return examples


def one_pass(examples: list[Example], seed: int) -> list[list[Example]]:
    generator = random.Random(seed)
    shuffled = generator.sample(examples, len(examples))
    batches = []
    for start in range(0, len(shuffled), _POOL):
        pool = shuffled[start : start + _POOL]
        groups = list(by_length([example.size for example in pool], _TOKENS_PER_STEP))
        generator.shuffle(groups)
        batches += [[pool[index] for index in group] for group in groups]
    return batches


def endless_batches(examples: list[Example]) -> Iterator[list[Example]]:
    """Yield the same batches on every run, so that a step's number says where to go on."""
    for seed in count():
        yield from one_pass(examples, seed)
