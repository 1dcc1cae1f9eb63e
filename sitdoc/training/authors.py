"""Targets from authors' own docs: one plain sentence each, and only what the code shows."""

import re

from sitdoc.docstrings.read import read_doc
from sitdoc.summarize.checks import fault_in
from sitdoc.summarize.request import Field, Part, Request
from sitdoc.summarize.sentence import base_form, first_sentence, verbs
from sitdoc.syntax.definition import Definition, Kind

_MARKUP = [
    (r"\{@(?:link|linkplain|code|literal)\s+#?([^\s}]+)[^}]*\}", r"\1"),
    (r"(?::\w+)+:`[~.!]*(?:[\w.]+\.)?([^`<]+?)(?: <[^>]*>)?`", r"\1"),
    (r"\[([^\[\]]+)\](?:\([^)]*\)|\[[^\]]*\])", r"\1"),
    (r"(?<![\w\]])\[(`?[\w.:*]+`?)\]", r"\1"),
    (r"</?(?:code|tt|em|b|i|p)>|`+|(?<!\w)\*+(?=\w)|(?<=\w)\*+(?!\w)", ""),
    (r"(?<!\S)\+(\S+)\+", r"\1"),
    (r"^(?:Public|Internal|Private): |^\(?[Oo]ptional\)?[.,:]? (?=[A-Z])", ""),
    (r"^This (?:method|function|class|interface|helper) (?:will |is (?=an? |the ))?", ""),
]
_BOILERPLATE = re.compile(
    r"[<>{}@|#\\=:;]|https?|\b(?:todo|fixme|deprecated|internal|see|since|above|below|following"
    r"|e\.g|i\.e|etc|we|you|your|our|same as|alias|rfc|defaults? (?:to|is))\b",
    re.IGNORECASE,
)
# Words that describe code without being found in it.
_GENERAL = frozenset(
    """about after against all also and another any are array based been before being between
    boolean but can current currently dictionary does each either every existing false first for
    from function given has have instance instead into its itself last list method more new none
    not null number object one only other otherwise over passed provided should single specified
    string such than that the their them there these this those through true two under until used
    using value values was when where whether which while whose will with within without""".split()
)
_MIN_GROUNDED_SHARE = 0.55
_SUMMARY_WORDS = range(3, 16)
_FIELD_WORDS = range(2, 14)


def author_sentences(definition: Definition, language_name: str) -> dict[Field, str]:
    """Return the first sentence of a doc's description and of each field, without markup."""
    if not definition.doc:
        return {}
    doc = read_doc(definition.doc, language_name)
    texts = {entry.field: entry.text for entry in doc.entries if doc.certain}
    sentences = {field: _plain(text) for field, text in texts.items()}
    description = doc.description
    if language_name == "go":
        name = re.escape(definition.name)
        description = re.sub(rf"^(?:An? |The )?{name} (?:is (?=an? |the ))?", "", description)
    return sentences | {Field(Part.PLAIN): _plain(description)}


def author_targets(
    definition: Definition, language_name: str, request: Request
) -> dict[Field, str]:
    """Return the sentences that are fit to learn from; a function's summary is imperative."""
    targets = {}
    for field, text in author_sentences(definition, language_name).items():
        if field.is_summary and definition.kind is not Kind.TYPE:
            text = _imperative(text)
        lengths = _SUMMARY_WORDS if field.is_summary else _FIELD_WORDS
        if (
            field in request.fields
            and len(text.split()) in lengths
            and text.isascii()
            and not _BOILERPLATE.search(text)
            and not fault_in(text, field, request, definition)
            and _grounded_share(text, request) >= _MIN_GROUNDED_SHARE
        ):
            targets[field] = text
    return targets


def _plain(text: str) -> str:
    paragraph = " ".join(re.split(r"\n\s*\n", text.strip())[0].split())
    for pattern, replacement in _MARKUP:
        paragraph = re.sub(pattern, replacement, paragraph)
    return first_sentence(paragraph)


def _imperative(sentence: str) -> str:
    first, _, rest = sentence.partition(" ")
    if not (verb := base_form(first)):
        return ""
    if verb != first.lower():
        rest = re.sub(r"\b(and|or) (\w+s)\b(?= (?:the|an?|it|its|them|all)\b)", _second_verb, rest)
    return f"{verb.capitalize()} {rest}"


def _second_verb(found: re.Match[str]) -> str:
    return f"{found[1]} {base_form(found[2]) or found[2]}"


def _grounded_share(text: str, request: Request) -> float:
    shown = (request.context + request.code.text).lower()
    words = re.findall(r"[a-z]{3,}", text.lower())
    specific = [w for w in words if w not in _GENERAL and (base_form(w) or w) not in verbs()]
    return (
        sum(word[:4].rstrip("s") in shown for word in specific) / len(specific) if specific else 1
    )
