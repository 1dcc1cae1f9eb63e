"""Finds literals that look like credentials, so that nothing generated can repeat one."""

import re

from sitdoc.syntax.source import Span

# In each alternative, the one group is the secret.
_CREDENTIAL = re.compile(
    rb"""
      (?i:passw(?:or)?d|pwd|passphrase|secret|token|credentials?|(?:api|access|private)[_-]?key)
      \w{0,40}["']?\]?[ \t]*(?::[ \t]*[\w.|&\[\] ]{1,40})?(?:[:=!]=?|=>|===)[ \t]*
      [bru]?["'`]([^\s"'`{}]{4,})["'`]
    | ://[^\s/:@"']{1,100}:([^\s/@"'{}]{1,200})@
    | \b(?:Bearer|Basic)[ ]((?=[\w.+/=-]*\d)[\w.+/=-]{8,})
    | \b((?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[abprs]|hf|npm|pypi)[_-]
         (?=[\w-]{0,200}\d)[\w-]{12,} | A[KS]IA[0-9A-Z]{16} | AIza[\w-]{30,} | eyJ[\w.-]{20,})
    | (-----BEGIN[ A-Z]{0,20}PRIVATE[ ]KEY-----[^-]*)
    | ["'`]((?=[A-Za-z+/=]*\d)(?=[\d+/=]*[A-Za-z])[A-Za-z\d+/=]{24,})["'`]
    """,
    re.VERBOSE,
)


def credential_spans(code: bytes, within: Span) -> list[Span]:
    matches = _CREDENTIAL.finditer(code, within.start, within.end)
    return [Span(*found.span(found.lastindex or 0)) for found in matches]
