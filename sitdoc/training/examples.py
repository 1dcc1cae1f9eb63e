"""Which rows a checkpoint learns from, and in what order."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from sitdoc.nn.batching import by_length, shared_runs
from sitdoc.nn.tokens import Encoded, Vocabulary
from sitdoc.summarize.request import Field, Part
from sitdoc.training.corruption import corrupted
from sitdoc.training.rows import Judgement, Row, Targets, judged_drafts, model_labels

# More of one definition's fields would cost as much as reading another definition.
_MAX_FIELDS = 2
_FIELD_WEIGHT = 0.5
# The model's own good sentences teach it little, but they keep it from learning to say less.
_OWN_WEIGHT = 0.25
_TOKENS_PER_STEP = 1400
# Batches are cut from this many examples at a time: alike in length, but otherwise random.
_POOL = 96


@dataclass(frozen=True)
class Sentence:
    cue: list[int]
    answer: list[int]
    is_summary: bool
    # How much the model should learn to write it.
    weight: float
    is_judged: bool = False
    # In a sentence judged false, the tokens of the first wrong word.
    wrong: slice | None = None

    @property
    def tokens_read(self) -> list[int]:
        return self.cue + self.answer[:-1]


@dataclass(frozen=True)
class Example:
    """One encoding of the code, with all its sentences behind it."""

    encoded: Encoded
    sentences: list[Sentence]

    @property
    def sequences(self) -> tuple[int, list[list[int]]]:
        return len(self.encoded.source), [each.tokens_read for each in self.sentences]

    @cached_property
    def size(self) -> int:
        runs, _ = shared_runs([self.sequences])
        return len(self.encoded.source) + len(runs)


def examples_of(
    rows: Iterable[Row], voices: tuple[Part, ...], vocabulary: Vocabulary
) -> list[Example]:
    """Return the rows that have a target in the preferred voice. Labels beat authors' fields."""
    labels, verdicts, examples = model_labels(), judged_drafts(), []
    for row in rows:
        targets = {**row.targets, **labels.get(row.key, {})}
        if Field(voices[0]) in targets:
            drafts = verdicts.get(row.key, [])
            judged = [(f, each) for f, each in drafts if f.part in voices or not f.is_summary]
            chosen = _chosen(row, targets, voices, {field for field, _ in judged})
            sentences = list(_sentences(chosen, judged, vocabulary))
            examples.append(Example(vocabulary.encode(replace(row.request, fields=())), sentences))
    return examples


def _chosen(row: Row, targets: Targets, voices: tuple[Part, ...], judged: set[Field]) -> Targets:
    """Keep the summaries and a few fields, first of all those with a draft to set against."""
    others = [field for field in row.request.fields if field in targets and not field.is_summary]
    random.Random(str(row.key)).shuffle(others)
    others.sort(key=lambda field: field not in judged)
    fields = [*map(Field, voices), *others[:_MAX_FIELDS]]
    return {field: targets[field] for field in fields if field in targets}


def _sentences(
    targets: Targets, judged: list[tuple[Field, Judgement]], vocabulary: Vocabulary
) -> Iterator[Sentence]:
    def taught(field: Field, text: str, share: float = 1) -> Sentence:
        weight = share if field.is_summary else share * _FIELD_WEIGHT
        return Sentence(vocabulary.cue(field), vocabulary.answer(text), field.is_summary, weight)

    def weighed(field: Field, judgement: Judgement) -> Sentence:
        text, verdict, start, _ = judgement
        is_model = verdict == "good" and field.part is not Part.PLAIN
        wrong = None if start is None else vocabulary.word_in_answer(text, start)
        return replace(taught(field, text, _OWN_WEIGHT * is_model), is_judged=True, wrong=wrong)

    for field, text in targets.items():
        # The true sentence is judged with its false twin, so that only the one word tells.
        twin = corrupted(text) if judged and field.part is Part.DETAILED else None
        yield replace(taught(field, text), is_judged=bool(twin))
        yield from [weighed(field, twin)] if twin else ()
    for field, judgement in judged:
        yield weighed(field, judgement)
        yield from [taught(field, judgement.corrected)] if judgement.corrected else ()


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
