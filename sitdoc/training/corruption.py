"""Makes a true sentence false on purpose, by turning one of its words into the opposite."""

import re

from sitdoc.training.rows import Judgement

_PAIRS = """first/last add/remove start/stop open/close read/write before/after minimum/maximum
    lower/upper left/right true/false enable/disable encode/decode lowercase/uppercase
    leading/trailing next/previous keys/values input/output sum/product largest/smallest
    include/exclude parent/child source/destination increment/decrement append/prepend old/new
    load/save send/receive width/height rows/columns valid/invalid equal/unequal
    ascending/descending inner/outer top/bottom lock/unlock push/pop show/hide above/below
    absolute/relative local/remote prefix/suffix less/greater same/different beginning/end
    encoded/decoded enabled/disabled added/removed opened/closed request/response"""
_OPPOSITES = {
    word: opposite
    for a, b in (pair.split("/") for pair in _PAIRS.split())
    for word, opposite in ((a, b), (b, a))
}


def corrupted(text: str) -> Judgement | None:
    """Return the sentence with its last such word reversed, or None if it has none."""
    words = [word for word in re.finditer(r"\w+", text) if word[0].lower() in _OPPOSITES]
    # Reversing one of a pair, as in "width and height", gives only a stutter.
    if not words or (opposite := _OPPOSITES[words[-1][0].lower()]) in text.lower():
        return None
    start, end = words[-1].span()
    return Judgement(
        text[:start] + (opposite if start else opposite.title()) + text[end:], "false", start
    )
