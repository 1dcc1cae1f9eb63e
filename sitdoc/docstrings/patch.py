"""A file's edits as a patch that `git apply` takes."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from io import BytesIO
from os import fsencode
from pathlib import Path
from typing import Literal

from sitdoc.folders import project_root, repository_root
from sitdoc.syntax.source import Edit, Source

_Opcode = tuple[Literal["replace", "delete", "insert", "equal"], int, int, int, int]
_NO_NEWLINE = b"\n\\ No newline at end of file\n"


def name_in_patch(path: Path) -> str:
    """Name a file for a `git apply` in the current folder, or else in the file's repository."""
    # git reads these names from the repository's root, whichever folder it is run in.
    root = repository_root(Path.cwd()) or Path.cwd()
    if not path.is_relative_to(root):
        root = repository_root(path.parent) or project_root(path.parent)
    return path.relative_to(root).as_posix()


def patch(name: str, source: Source, edits: list[Edit], new: bytes) -> bytes:
    """Return the patch from `source` to `new`; `name` is from `name_in_patch`."""
    old_lines, new_lines = (BytesIO(saved).readlines() for saved in (source.saved(), new))
    before, after = _quoted(f"a/{name}"), _quoted(f"b/{name}")
    out = [b"diff --git %s %s\n--- %s\n+++ %s\n" % (before, after, before, after)]
    changes = _KnownChanges(list(_opcodes(source, edits, old_lines, new_lines)))
    for hunk in changes.get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        sizes = (old_start + 1, old_end - old_start, new_start + 1, new_end - new_start)
        out.append(b"@@ -%d,%d +%d,%d @@\n" % sizes)
        for tag, i, i_end, j, j_end in hunk:
            marked = [(b" " if tag == "equal" else b"-") + line for line in old_lines[i:i_end]]
            marked += [b"+" + line for line in new_lines[j:j_end] if tag != "equal"]
            out += [line if line.endswith(b"\n") else line + _NO_NEWLINE for line in marked]
    return b"".join(out)


class _KnownChanges(SequenceMatcher[bytes]):
    """difflib's grouping into hunks, without its search, which is quadratic on a large file."""

    def __init__(self, opcodes: list[_Opcode]) -> None:
        self.known = opcodes

    def get_opcodes(self) -> list[_Opcode]:
        return self.known


def _opcodes(
    source: Source, edits: list[Edit], old_lines: list[bytes], new_lines: list[bytes]
) -> Iterator[_Opcode]:
    # git ends lines only at LF, so a file with lone CRs is one line to it.
    newline_feeds = source.newline.count(b"\n")
    regions: list[list[int]] = []  # first old line, the old line after it, lines gained
    line = position = 0
    for (start, end), text in sorted(edits):
        first = line + source.code.count(b"\n", position, start)
        line, position = first + source.code.count(b"\n", start, end), end
        gained = text.count("\n") * newline_feeds - (line - first)
        # The first line may hold a BOM, which stays in front of whatever is put there.
        on_bom = not end and source.encoding == "utf-8-sig"
        whole_lines = source.code[end - 1 : end] in (b"\n", b"") and not on_bom and newline_feeds
        last = line if whole_lines and text[-1:] in ("\n", "") else line + 1
        if regions and first <= regions[-1][1]:
            regions[-1][1:] = [max(last, regions[-1][1]), regions[-1][2] + gained]
        else:
            regions.append([first, last, gained])

    i = j = 0
    for first, last, gained in regions:
        if first > i:
            yield "equal", i, first, j, j + first - i
        j += first - i
        i, j_end = last, j + last - first + gained
        yield "replace", first, last, j, j_end
        j = j_end
    if i < len(old_lines):
        yield "equal", i, len(old_lines), j, len(new_lines)


def _quoted(name: str) -> bytes:
    """Spell a path as git does when it has spaces, quotes or bytes beyond ASCII."""
    raw = fsencode(name)
    escaped = b"".join(
        bytes([byte]) if 32 <= byte < 127 and byte not in b'"\\' else b"\\%03o" % byte
        for byte in raw
    )
    return raw if escaped == raw and b" " not in raw else b'"%s"' % escaped
