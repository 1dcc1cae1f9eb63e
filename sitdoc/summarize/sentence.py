"""Turns a model's reply into one plain sentence, in a language's voice."""

import re
import unicodedata
from functools import cache
from importlib import resources

from sitdoc.syntax.definition import Kind
from sitdoc.syntax.language import Voice
from sitdoc.syntax.marks import defused

_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\.\.)[.!?](?=\s+[A-Z]|\s*$)")
# A line break, or something that one of the languages would take for one.
_LINE_END = re.compile(r"[\r\n\v\f\x1c-\x1e\x85\u2028\u2029]")
_ARTICLES = ("A", "An", "The")


def first_sentence(reply: str) -> str:
    """Return the first sentence, printable, with a capital and a full stop; or nothing."""
    line = _LINE_END.split(reply.strip(), maxsplit=1)[0].replace("\t", " ")
    line = " ".join("".join(c for c in line if unicodedata.category(c)[0] != "C").split())
    if end := _SENTENCE_END.search(line):
        line = line[: end.start()]
    line = defused(line).rstrip(".:;, ")
    if not any(character.isalnum() for character in line):
        return ""
    first_word = line.split()[0]
    return (
        line[0].upper() + line[1:] if first_word.isalpha() and first_word.islower() else line
    ) + "."


def in_voice(sentence: str, voice: Voice, name: str, kind: Kind) -> str:
    """Reword a summary that starts with a verb in either form, or with a noun phrase."""
    first, space, rest = sentence.partition(" ")
    # A type's summary is usually a noun phrase, and many nouns look like verbs.
    is_noun = kind is Kind.TYPE and first.lower() in verbs()
    verb = None if is_noun else base_form(first)
    if kind is Kind.TYPE and voice is Voice.IMPERATIVE:
        return sentence
    if verb and voice is Voice.IMPERATIVE:
        return verb.capitalize() + space + rest
    if verb:
        second = re.match(r"(and|or) (\w+) ", rest)
        if second and second[2] in verbs():
            rest = f"{second[1]} {third_person(second[2])} {rest[second.end() :]}"
        first = third_person(verb).capitalize()
    if voice is not Voice.NAME_FIRST or first == name:
        return first + space + rest
    if verb:
        return f"{name} {first.lower()}{space}{rest}"
    opening = first.lower() if first[1:].islower() or first == "A" else first
    article = "" if first in _ARTICLES else "the "
    return f"{name} is {article}{opening}{space}{rest}"


def base_form(word: str) -> str | None:
    """Return `parse` for `Parse` and for `parses`, and None for a word that is no known verb."""
    word = word.lower()
    return word if word in verbs() else _base_forms().get(word)


def third_person(verb: str) -> str:
    if irregular := {"have": "has", "be": "is"}.get(verb):
        return irregular
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")


@cache
def verbs() -> frozenset[str]:
    return frozenset((resources.files(__package__) / "verbs.txt").read_text("utf-8").split())


@cache
def _base_forms() -> dict[str, str]:
    return {third_person(verb): verb for verb in verbs()}
