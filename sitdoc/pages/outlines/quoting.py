"""Pieces of code as a page may show them: short, and without credentials."""

import re

from sitdoc.syntax.credentials import credential_spans
from sitdoc.syntax.source import Source, Span

MASK = "..."
# How much of a value is looked at. Only its start is ever shown.
VALUE_BYTES = 600
_LONGEST_VALUE = 60
_LONGEST_SIGNATURE_LINES = 60
_STRING = re.compile(r"""(["'`])((?:\\.|(?!\1)[^\\])*)\1?""", re.DOTALL)
_QUOTE = re.compile(rb"[\"'`]|(?<![\w:]):\w")
# A published value needs more care than `credential_spans` takes: by these names, any literal.
_SECRET_NAME = re.compile(
    r"(?:passw(?:or)?d|passphrase|secret|token|credentials|(?:^|_)(?:pass|pw|auth)"
    r"|(?:api|access|private|secret|signing|encryption|master|license|hmac|jwt)_?key)$",
    re.IGNORECASE,
)
_SHORTEST_SECRET = 4
# A heredoc, Ruby's `%q()` or `%w[]`, or a long number.
_BARE_LITERAL = re.compile(r"<<|%[qQwWiIs]?\W|\d{6}")
_SYMBOL = re.compile(r"(?<![\w:]):(\w+)")
# In a connection string, a query or a webhook's address.
_SECRET_INSIDE = re.compile(
    r"(?:passw(?:or)?d|pwd|secret|token|(?:api|access|account)_?key)=[^\s&;{$%]{4}"
    r"|hooks\.slack\.com/\w+/\w|/api/webhooks/\d",
    re.IGNORECASE,
)
_BREAK_IN_BRACKETS = re.compile(r"(?<=[(\[])\n|,?\n(?=[)\]])")
_DEPRECATED = re.compile(r"(?:@|#\[)[\w.\\]*deprecated\b(.*)", re.IGNORECASE | re.DOTALL)
_MESSAGE = re.compile(
    r"""(?:\(\s*|^\s*=\s*|\b(?:note|message|reason)\s*[=:]\s*)(["'])((?:\\.|(?!\1)[^\\])*)\1""",
    re.DOTALL,
)
_HIDING_TAG = re.compile(
    r"^[ \t]*(?:\{?@(?:private|internal|hidden|hide|ignore|(?:api|access) private)\b"
    r"|:meta private:)",
    re.MULTILINE,
)


def spliced(source: Source, span: Span, cuts: list[tuple[Span, str]]) -> str:
    """Return a span's text with other text in place of some parts."""
    pieces, position = [], span.start
    for cut, text in sorted(cuts):
        if position <= cut.start < span.end:
            pieces += [source.text(Span(position, cut.start)), text]
            position = cut.end
    return "".join([*pieces, source.text(Span(position, span.end))])


def shown_header(text: str, indent: str) -> str:
    """Keep a header as its author laid it out."""
    lines = [line.removeprefix(indent).rstrip() for line in text.splitlines() if line.strip()]
    if len(lines) > _LONGEST_SIGNATURE_LINES:
        lines[_LONGEST_SIGNATURE_LINES - 1 : -1] = ["    …"]
    return "\n".join(lines).expandtabs(4).rstrip(":;= \n")


def credentials_in(code: bytes, span: Span) -> list[Span]:
    # Most headers hold no string or symbol, and the search is slow.
    return credential_spans(code, span) if _QUOTE.search(code, *span) else []


def without_credentials(text: str) -> str:
    """Mask those that are nobody's own value, as in a base, a type or a destructured argument."""
    code = text.encode(errors="replace")
    for start, end in reversed(credentials_in(code, Span(0, len(code)))):
        code = code[:start] + MASK.encode() + code[end:]
    return code.decode()


def shown_value(name: str, text: str) -> str:
    if is_credential(name, text):
        return MASK
    text = on_one_line(text)
    return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"


def on_one_line(text: str) -> str:
    if "\n" not in text and "\r" not in text:
        return text
    lines = filter(None, map(str.strip, text.splitlines()))
    return _BREAK_IN_BRACKETS.sub("", "\n".join(lines)).replace("\n", " ")


def is_credential(name: str, value: str) -> bool:
    """Judge each string in a value as if it were assigned to the name directly."""
    strings = [text for _, text in _STRING.findall(value)] + _SYMBOL.findall(value)
    is_literal = any(len(text) >= _SHORTEST_SECRET for text in strings) or _BARE_LITERAL.match(
        value
    )
    if (is_literal and _SECRET_NAME.search(name)) or any(map(_SECRET_INSIDE.search, strings)):
        return True
    if not strings:
        return False
    code = "\n".join([value, *(f'{name} = "{text}"' for text in strings)]).encode(errors="replace")
    return bool(credential_spans(code, Span(0, len(code))))


def deprecation_in(decorators: str) -> str | None:
    """Return the message of the decorator or attribute that deprecates, if there is one."""
    if not (found := _DEPRECATED.search(decorators)):
        return None
    message = _MESSAGE.search(re.split(r"\n\s*(?:@|#\[)", found[1])[0])
    return " ".join(re.sub(r"(?s)\\(.)", r"\1", message[2]).split()) if message else ""


def hides(doc: str) -> bool:
    return ("@" in doc or ":meta" in doc) and bool(_HIDING_TAG.search(doc))
