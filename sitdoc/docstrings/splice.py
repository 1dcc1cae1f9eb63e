"""Applies edits to a file's bytes, and proves that only docs changed."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from sitdoc.errors import FileError
from sitdoc.syntax.definition import Definition
from sitdoc.syntax.extract import ParsedFile, extract
from sitdoc.syntax.source import Edit, Source, Span


def spliced(source: Source, disjoint_edits: Iterable[Edit]) -> Source:
    pieces, position = [], 0
    for span, text in sorted(disjoint_edits):
        new = text.encode(errors="surrogateescape").replace(b"\n", source.newline)
        pieces += [source.code[position : span.start], new]
        position = span.end
    return replace(source, code=b"".join([*pieces, source.code[position:]]))


def verified(parsed: ParsedFile, edits: Iterable[Edit], edited: Collection[Definition]) -> bytes:
    """Return the file with its edits, if they document `edited` and do nothing else."""
    saved = spliced(parsed.source, edits).saved()
    try:
        after = extract(parsed.source.path, saved, parsed.language)
    except FileError as error:
        raise FileError(f"left alone, because the new docs would break it ({error})") from error
    same_code = after.reader.fingerprint() == parsed.reader.fingerprint()
    if not same_code or len(after.definitions) != len(parsed.definitions):
        raise FileError("left alone, because the new docs would change its code")

    edited_spans: set[Span] = {definition.span for definition in edited}
    for old, new in zip(parsed.definitions, after.definitions, strict=True):
        unchanged = (old.doc and old.doc.text) == (new.doc and new.doc.text)
        if unchanged == (old.span in edited_spans) or old.qualified_name != new.qualified_name:
            raise FileError("left alone, because a new doc would land in the wrong place", old.line)
    return saved
