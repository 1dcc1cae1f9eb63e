"""Refuses what is too large or too odd to be written by people, before it costs time or memory."""

import time
from collections.abc import Container, Iterator
from itertools import groupby
from pathlib import Path

from tree_sitter import Language, Node, Parser, Tree

from sitdoc.errors import FileError

MAX_FILE_BYTES = 10_000_000
MAX_NODES = 2_000_000
MAX_DEPTH = 10_000
# Of definitions in one another.
MAX_NESTING = 200
# A query takes quadratic time over brackets and operators that have nothing between them.
MAX_PUNCTUATION_RUN = 10_000
MAX_PARSE_SECONDS = 10
# No more bases are followed, which keeps the work linear in one endless chain of subclasses.
MAX_ANCESTORS = 50

_SAMPLE_BYTES = 8192
_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])
# A smaller file is not worth a second parse.
_REHEARSED_BYTES = 100_000
_CHUNK_BYTES = 4096


def past_limit(fault: str, line: int | None = None) -> FileError:
    return FileError(f"{fault}; split it, or add it to `exclude`", line)


def read_capped(path: Path) -> bytes:
    """Return a file's bytes, or just enough of them to show that it is too large."""
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def check_bytes(saved: bytes) -> None:
    head = saved[:_SAMPLE_BYTES]
    # Compressed data has such a byte in every ten.
    if len(head) - len(head.translate(None, _CONTROLS)) > len(head) // 16:
        raise FileError("is binary or UTF-16; save it as UTF-8, or add it to `exclude`")
    if len(saved) > MAX_FILE_BYTES:
        raise past_limit(f"is larger than {MAX_FILE_BYTES // 1_000_000} MB")


def bounded_parse(grammar: Language, code: bytes, max_nodes: int = MAX_NODES) -> Tree:
    """Return a tree that can be queried and walked in linear time, or raise `FileError`."""
    if len(code) > _REHEARSED_BYTES:
        _check_count(grammar, code, max_nodes)
    tree = Parser(grammar).parse(code)
    for node, depth in large_nodes(tree.root_node, MAX_DEPTH):
        if depth > MAX_DEPTH:
            raise past_limit(f"nests more than {MAX_DEPTH:,} deep", node.start_point.row + 1)
        if node.child_count - node.named_child_count > MAX_PUNCTUATION_RUN:
            _check_runs(node)
    return tree


def large_nodes(root: Node, depth: int, chains: Container[str] = ()) -> Iterator[tuple[Node, int]]:
    """Yield the nodes that hold enough others to reach below `depth`, each with its own depth.

    The children of a node whose type is in `chains` count as nested in one another.
    """
    pending = [(root, 0)]
    while pending:
        node, reached = pending.pop()
        yield node, reached
        reached += node.child_count if node.type in chains else 1
        pending += [(c, reached) for c in node.children if reached + c.descendant_count > depth]


def _rehearsal(grammar: Language, code: bytes) -> Tree:
    """Parse from a reader that can end the input, since grammars take quadratic time on some.

    The tree is of no further use: its nodes would fetch their text through that reader.
    """
    deadline = time.thread_time() + MAX_PARSE_SECONDS

    def read(offset: int, point: object) -> bytes:
        return code[offset : offset + _CHUNK_BYTES] if time.thread_time() < deadline else b""

    tree = Parser(grammar).parse(read)
    if time.thread_time() >= deadline:
        raise past_limit(f"takes more than {MAX_PARSE_SECONDS} seconds to parse")
    return tree


def _check_count(grammar: Language, code: bytes, max_nodes: int) -> None:
    """Parse ever more of the code, so that a dense file is refused before its tree fills memory."""
    size = 0
    while size < len(code):
        size = max(2 * size, max_nodes)
        if _rehearsal(grammar, code[:size]).root_node.descendant_count > max_nodes:
            raise past_limit(f"has more than {max_nodes:,} syntax nodes")


def _check_runs(parent: Node) -> None:
    for is_named, nodes in groupby(parent.children, lambda child: child.is_named):
        if not is_named and len(run := list(nodes)) > MAX_PUNCTUATION_RUN:
            fault = f"has more than {MAX_PUNCTUATION_RUN:,} brackets or operators in a row"
            raise past_limit(fault, run[0].start_point.row + 1)
