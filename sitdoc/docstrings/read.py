"""Reads an existing doc into its description and fields, each with the lines that it covers."""

import re

from sitdoc.docstrings.entries import Doubt, ReadDoc, Scan
from sitdoc.docstrings.sections import scan_google, scan_numpy, scan_sphinx
from sitdoc.docstrings.tags import TAG_LANGUAGES, scan_tags
from sitdoc.summarize.request import Part
from sitdoc.syntax.definition import Doc

# No Python convention has a field without one of these.
_FIELD_SIGN = re.compile(r"[:@]|---|===")
_ESCAPED_BREAK = re.compile(r"(?<!\\)\\(?:$|n\s*(?:[A-Z]\w+:|:param))", re.MULTILINE)


def read_doc(doc: Doc, language_name: str) -> ReadDoc:
    lines = doc.text.split("\n")
    # The space after an opening marker is no indentation.
    lines[0] = lines[0].lstrip()
    if language_name == "python":
        scanners = (scan_numpy, scan_sphinx, scan_google) if _FIELD_SIGN.search(doc.text) else ()
        scans = [scan(lines) for scan in scanners]
    else:
        scans = [scan_tags(lines, language_name)] if language_name in TAG_LANGUAGES else []
    start = min((scan.start for scan in scans if scan.start is not None), default=len(lines))
    description = "\n".join(lines[:start]).strip()
    used = [scan for scan in scans if scan.entries or scan.annexes or scan.doubt]
    if not used:
        return ReadDoc("", description)
    main = max(used, key=lambda scan: len(scan.entries))
    doubt = Doubt.MIXED if len(used) > 1 else main.doubt or _repetition(main)
    fields = "\n".join(lines[max(start - 1, 0) :])
    if language_name == "python" and (doc.is_joined or _ESCAPED_BREAK.search(fields)):
        doubt = Doubt.PIECES
    entries = tuple(entry for scan in used for entry in scan.entries)
    annexes = tuple(annex for scan in used for annex in scan.annexes)
    convention = main.convention if entries or annexes else ""
    return ReadDoc(convention, description, entries, annexes, doubt)


def _repetition(scan: Scan) -> Doubt | None:
    names = [entry.field.name for entry in scan.entries if entry.field.part is Part.PARAMETER]
    return Doubt.REPEATED if len(set(names)) < len(names) else None
