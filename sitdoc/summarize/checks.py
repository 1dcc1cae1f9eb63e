"""Fact checks that need no model: what a sentence claims, against what the code shows."""

import re
from itertools import pairwise

from sitdoc.summarize.request import Field, Part, Request
from sitdoc.summarize.sentence import base_form
from sitdoc.syntax.definition import Definition, Kind

_QUOTED = re.compile(r"""`+([^`]+)`+|"([^"]+)"|(?<!\w)'([^']+)'(?!\w)""")
# snake_case, camelCase, CamelCase, a call, or a number.
_NAME = re.compile(r"\b(?:\w*_\w*|[A-Za-z]*[a-z][A-Z]\w*|\w+(?=\()|\d+(?:\.\d+)?)")
_WORD = re.compile(r"[\w']+")
# Values that code gives without spelling them out.
_IMPLIED = frozenset({"true", "false", "none", "null", "nil", "undefined", "0", "1"})
_DANGLING = frozenset({"a", "an", "the", "and", "or", "if", "whether", "its", "when", "than", "e"})
_THROWS = re.compile(r"raise|throw|panic|assert|fail|abort|error|exception", re.IGNORECASE)


def fault_in(text: str, field: Field, request: Request, definition: Definition) -> str | None:
    """Return what is wrong with a draft, to follow "it", or None if nothing is found."""
    words = _WORD.findall(text.lower())
    if not words or not text.endswith("."):
        return "is cut off"
    if words[-1] in _DANGLING or text.count("(") != text.count(")") or text.count("`") % 2:
        return "is cut off"
    if _repeats(words):
        return "repeats itself"
    if invented := _invented(text, request.context + request.code.text):
        return f"mentions {invented}, which the code does not"
    if field.is_summary and definition.kind is not Kind.TYPE:
        return _false_promise(words, request, definition)
    if field.part is Part.PARAMETER and words[0] in ("unused", "ignored"):
        return _false_disuse(field.name, definition)
    if field.part is Part.PARAMETER and "default" in words:
        return _false_default(field.name, request, definition)
    return None


def _repeats(words: list[str]) -> bool:
    triples = list(zip(words, words[1:], words[2:], strict=False))
    stutters = any(a == b for a, b in pairwise(words))
    echoes = any(a == c and b in ("and", "or") for a, b, c in triples)
    return stutters or echoes or len(set(triples)) < len(triples)


def _invented(text: str, shown: str) -> str | None:
    shown = shown.lower()
    quoted = (
        word for groups in _QUOTED.findall(text) for word in re.findall(r"\w+", "".join(groups))
    )
    for claim in (*quoted, *_NAME.findall(text)):
        singular = claim.lower().removesuffix("s")
        is_shown = (
            re.search(rf"(?<![\d.]){re.escape(claim)}(?!\d)", shown)
            if claim[0].isdigit()
            else singular in shown
        )
        if not is_shown and claim.lower() not in _IMPLIED:
            return str(claim)
    return None


def _false_promise(words: list[str], request: Request, definition: Definition) -> str | None:
    signature = definition.signature
    promised = {
        base_form(word)
        for before, word in zip(["and", *words], words, strict=False)
        if before == "and"
    }
    gives_nothing = not (signature.returns or signature.yields or signature.uncertain)
    if "return" in promised and gives_nothing and definition.kind is not Kind.CONSTRUCTOR:
        return "promises a result that the code does not return"
    is_generator = signature.yields and not signature.returns
    if is_generator and promised & {"return", "get"} and {"list", "array"} & set(words[1:3]):
        return "promises a list where the code yields"
    if "yield" in promised and not (signature.yields or "yield" in request.code.text.lower()):
        return "promises a yield that the code lacks"
    if promised & {"raise", "throw"} and not _THROWS.search(request.code.text):
        return "promises an exception that the code does not raise"
    return None


def _false_disuse(name: str, definition: Definition) -> str | None:
    mentions = re.findall(rb"\b%s\b" % re.escape(name.encode()), definition.node.text or b"")
    if len(mentions) > 1 or definition.signature.uncertain:
        return "calls a parameter unused that may be used"
    return None


def _false_default(name: str, request: Request, definition: Definition) -> str | None:
    is_optional = any(p.optional for p in definition.signature.parameters if p.name == name)
    if is_optional or "default" in request.code.text.lower():
        return None
    return "gives a default that the parameter lacks"
