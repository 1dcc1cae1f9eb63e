"""The words in a comment that make sitdoc leave a definition or a file alone."""

import re

SKIP_DEFINITION = re.compile(r"\bsitdoc: ?skip\b(?!-)")
SKIP_FILE = re.compile(r"\bsitdoc: ?skip-file\b")
GENERATED = re.compile(
    r"@generated\b|\bdo not (?:edit|modify) (?:this file|by hand|manually|directly)"
    r"|\bthis file (?:is|was|has been) (?:auto-?|automatically |machine[- ])generated\b"
    # As an order, and not as in "these functions do not modify".
    r"|(?:(?<![a-z] )|(?<=please )|(?=(?-i:DO)))\bdo not (?:edit|modify)\b(?:\W*$|[.!])"
    # At the start of a line, unless it carries on a sentence or only quotes the words.
    r"|^(?!(?:(?<=[\w,]\n)|(?<=[\w,]\r\n))[^\w\n]*(?-i:[a-z]))"
    r"[^\w\n]*(?:this (?:file|code|module|class) (?:is|was|has been) |code |file )?"
    r"(?:auto-?|automatically |machine[- ])?generated (?:by|from|with|file|code|automatically)\b"
    r"(?!['`])",
    re.IGNORECASE | re.MULTILINE,
)


def defused(prose: str) -> str:
    """Respell any mark in a sentence, so that writing it cannot change the next run."""
    prose = GENERATED.sub(lambda mark: re.sub(r"(?<=\w) (?=\w)", "-", mark[0]), prose)
    return re.sub(r"(?<=sitdoc):(?= ?skip)", "", prose)
