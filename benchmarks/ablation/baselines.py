"""Summaries that need no model."""

import math
from collections import Counter, defaultdict

from benchmarks.ablation.inputs import name_of
from sitdoc.summarize.request import Field, Part
from sitdoc.training.metrics import name_as_words
from sitdoc.training.rows import Row

SUMMARY = Field(Part.PLAIN)


def from_names(rows: list[Row]) -> list[str]:
    return [name_as_words(name_of(row)) for row in rows]


def from_neighbours(rows: list[Row], known: list[Row]) -> list[str]:
    """Copy the summary of the known row whose words are nearest, by the cosine of TF-IDF."""
    frequency = Counter(word for row in known for word in _words(row))

    def vector(row: Row) -> dict[str, float]:
        weights = {w: n * math.log(len(known) / (1 + frequency[w])) for w, n in _words(row).items()}
        return {word: weight / math.hypot(*weights.values()) for word, weight in weights.items()}

    holders = defaultdict(list)
    for index, row in enumerate(known):
        for word, weight in vector(row).items():
            holders[word].append((index, weight))

    def nearest(row: Row) -> Row:
        cosines = [0.0] * len(known)
        for word, weight in vector(row).items():
            for index, theirs in holders[word]:
                cosines[index] += weight * theirs
        return known[cosines.index(max(cosines))]

    return [nearest(row).targets[SUMMARY] for row in rows]


def _words(row: Row) -> Counter[str]:
    return Counter(name_as_words(row.request.code.text).removesuffix(".").split())
