"""Scores of a summary against its reference, from 0 to 100."""

import math
import re
from collections import Counter

_TOKEN = re.compile(r"[^\W_]+|\S")
_NAME_PIECE = re.compile(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z\d]+")


def bleu(guess: str, reference: str) -> float:
    """Return smoothed sentence BLEU-4, as CodeXGLUE's code-to-text task defines it."""
    guessed, expected = _tokens(guess), _tokens(reference)
    log_precision = 0.0
    for size in range(1, 5):
        grams = _grams(guessed, size)
        smoothing = size > 1
        matches = (grams & _grams(expected, size)).total() + smoothing
        if not matches:
            return 0
        log_precision += math.log(matches / (grams.total() + smoothing)) / 4
    return 100 * math.exp(log_precision + min(0, 1 - (len(expected) + 1) / (len(guessed) + 1)))


def rouge_l(guess: str, reference: str) -> float:
    """Return the F1 of the longest common subsequence."""
    guessed, expected = _tokens(guess), _tokens(reference)
    lengths = [0] * (len(expected) + 1)
    for token in guessed:
        previous = lengths.copy()
        for i, other in enumerate(expected):
            lengths[i + 1] = previous[i] + 1 if token == other else max(lengths[i], previous[i + 1])
    return 200 * lengths[-1] / max(len(guessed) + len(expected), 1)


def name_as_words(name: str) -> str:
    """Return the summary that needs no model: `parseHTTPDate` gives `parse http date.`."""
    return " ".join(_NAME_PIECE.findall(name)).lower() + "."


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def _grams(tokens: list[str], size: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[i : i + size]) for i in range(len(tokens) - size + 1))
