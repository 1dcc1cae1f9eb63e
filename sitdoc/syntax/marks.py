"""The words in a comment that make sitdoc leave a definition or a file alone."""

import re

SKIP_DEFINITION = re.compile(r"\bsitdoc: ?skip\b(?!-)")
SKIP_FILE = re.compile(r"\bsitdoc: ?skip-file\b")
GENERATED = re.compile(
    r"@generated\b|\bdo not (?:edit|modify)\b(?:\W*$| this file| by hand| manually| directly|[.!])"
    # At the start of a line, unless it carries on a sentence or only quotes the words.
    r"|^(?!(?:(?<=[\w,]\n)|(?<=[\w,]\r\n))\W*(?-i:[a-z]))"
    r"\W*(?:this (?:file|code|module|class) (?:is|was|has been) |code |file )?"
    r"(?:auto-?|automatically |machine[- ])?generated (?:by|from|with|file|code|automatically)\b"
    r"(?!['`])",
    re.IGNORECASE | re.MULTILINE,
)


def defused(prose: str) -> str:
    """Respell any mark in a sentence, so that writing it cannot change the next run."""
    prose = GENERATED.sub(lambda mark: re.sub(r"(?<=\w) (?=\w)", "-", mark[0]), prose)
    return re.sub(r"(?<=sitdoc):(?= ?skip)", "", prose)
