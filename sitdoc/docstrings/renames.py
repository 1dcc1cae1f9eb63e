"""Evidence that a parameter was renamed. A removal beside an addition is none."""

import re
from collections.abc import Sequence

from sitdoc.syntax.definition import Definition
from sitdoc.syntax.extract import ParsedFile
from sitdoc.syntax.tree import leaves

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
# Shorter words that are one letter apart tend to be different words: `path` and `patch`.
_SHORTEST_RESPELLED = 5


def restyled(old: str, new: str) -> bool:
    """Tell whether two names differ only in case, underscores and dollar signs."""
    return re.sub("[_$]", "", old).lower() == re.sub("[_$]", "", new).lower()


def respelled(old: str, new: str) -> bool:
    """Tell whether two names differ only by a slip or a spelling variant in one word."""
    old_words, new_words = ([word.lower() for word in _WORDS.findall(name)] for name in (old, new))
    if len(old_words) != len(new_words):
        return False
    changed = [pair for pair in zip(old_words, new_words, strict=True) if pair[0] != pair[1]]
    return len(changed) == 1 and _is_slip(*sorted(changed[0], key=len))


def _is_slip(short: str, long: str) -> bool:
    if len(short) < _SHORTEST_RESPELLED or not short.isalpha():
        return False
    at = next((i for i, letter in enumerate(short) if letter != long[i]), len(short))
    if not at:
        return False
    if len(short) < len(long):
        return short[at:] == long[at + 1 :]
    swapped = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return swapped or ({short[at], long[at]} <= set("csz") and short[at + 1 :] == long[at + 1 :])


def renamed_since(earlier: ParsedFile, parsed: ParsedFile, function: Definition) -> dict[str, str]:
    """Return each old name's new one, if the function is otherwise what it was in `earlier`."""
    tokens, parameters = _tokens(parsed, function), function.signature.parameters
    for namesake in earlier.named(function.qualified_name):
        before = namesake.signature.parameters
        if len(before) != len(parameters):
            continue
        names = {
            a.name: b.name for a, b in zip(before, parameters, strict=True) if a.name != b.name
        }
        old_tokens = _tokens(earlier, namesake)
        if _same_but_for(names, old_tokens, tokens):
            # Any unused parameter could take the place of any other.
            return {old: new for old, new in names.items() if old_tokens.count(old) > 1}
    return {}


def _same_but_for(names: dict[str, str], old: Sequence[str], new: Sequence[str]) -> bool:
    # A token may keep the old name, where it is an attribute or a keyword argument.
    pairs = zip(old, new, strict=False)
    return len(old) == len(new) and all(b in (a, names.get(a)) for a, b in pairs)


def _tokens(parsed: ParsedFile, function: Definition) -> list[str]:
    docs = [each.doc.span for each in parsed.inside(function) if each.doc]
    return [
        parsed.reader.text(leaf)
        for leaf in leaves(function.node)
        if not leaf.is_extra
        and leaf.type != ","
        and not any(doc.start <= leaf.start_byte < doc.end for doc in docs)
    ]
