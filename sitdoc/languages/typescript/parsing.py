"""Reads valid TypeScript that the grammar rejects, from a patched copy of the same length."""

import re
from itertools import pairwise

from tree_sitter import Language, Tree

from sitdoc.syntax.limits import bounded_parse
from sitdoc.syntax.tree import errors, leaves

_ESCAPE = re.compile(rb"\\[\\`]")
_VARIANCE = re.compile(rb"(?:in\s+out|in|out)(?=\s+[A-Z_])")
_ENDS_TYPE = re.compile(rb"""(?<!=)>|[\w\])}"'`]""")
_INDENTED_TYPE_PARAMETERS = re.compile(rb"[ \t]<\s*(?:const\s+)?[A-Z_]")


def parse_patched(grammar: Language, code: bytes) -> Tree:
    # The grammar's template literal types know no escapes, so an escaped backtick ends one.
    copy = bytearray(_ESCAPE.sub(b"__", code))
    tokens = leaves(bounded_parse(grammar, bytes(copy)).root_node)
    for previous, token in pairwise(t for t in tokens if t.text and t.type != "comment"):
        start = token.start_byte
        if previous.text in (b"<", b",") and (variance := _VARIANCE.match(code, start)):
            # `interface Box<in out T>`
            copy[start : variance.end()] = re.sub(rb"\w", b" ", variance[0])
        elif (
            _INDENTED_TYPE_PARAMETERS.match(code, start - 1)
            and previous.end_point.row < token.start_point.row
            and _ENDS_TYPE.match(code, previous.end_byte - 1)
        ):
            # A call signature, `<T>(a: T): T`, after a member that has no semicolon.
            copy[start - 1] = ord(";")
    return bounded_parse(grammar, bytes(copy))


def unread_bytes(tree: Tree) -> int:
    # A missing token has no width, but counts.
    return sum(max(node.end_byte - node.start_byte, 1) for node in errors(tree.root_node))
