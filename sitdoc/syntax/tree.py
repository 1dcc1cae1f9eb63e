"""Small walks over a tree-sitter tree. None recurses, because real trees can be very deep."""

from bisect import bisect_left
from collections.abc import Container, Iterator
from operator import attrgetter

from tree_sitter import Node

from sitdoc.syntax.source import Span

# What a query said of each node, by the node's id.
Marks = dict[int, set[str]]


def code_children(node: Node | None) -> list[Node]:
    """Return the named children that are not comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def count_before(ordered: list[Node], offset: int) -> int:
    """Return how many nodes of a list in source order start before `offset`."""
    return bisect_left(ordered, offset, key=attrgetter("start_byte"))


def starting_in(ordered: list[Node], span: Span) -> list[Node]:
    return ordered[count_before(ordered, span.start) : count_before(ordered, span.end)]


def leaves(root: Node, ignored_ids: Container[int] = ()) -> Iterator[Node]:
    """Yield the tokens in source order."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.id in ignored_ids:
            continue
        if node.child_count:
            pending += reversed(node.children)
        else:
            yield node


def errors(root: Node) -> list[Node]:
    """Return the outermost nodes that the grammar could not read, in source order."""
    found, pending = [], [root]
    while pending:
        node = pending.pop()
        if node.has_error:
            broken = [] if node.is_error else [c for c in node.children if c.has_error]
            pending += reversed(broken)
            found += [] if broken else [node]
    return found


def enclosing(node: Node, within: Node) -> Iterator[Node]:
    """Yield the nodes between `within` and `node`, outermost first."""
    step = within.child_with_descendant(node)
    while step and step != node:
        yield step
        step = step.child_with_descendant(node)


def extent(node: Node) -> Span:
    """Return a node's span without the line break that some grammars count into a comment."""
    return Span(node.start_byte, node.start_byte + len((node.text or b"").rstrip()))
