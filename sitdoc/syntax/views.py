"""The three graphs of a definition, as edges between byte spans."""

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node, QueryCursor

from sitdoc.syntax.data import data_edges
from sitdoc.syntax.flow import flow_edges
from sitdoc.syntax.language import Language
from sitdoc.syntax.source import Edge, Span
from sitdoc.syntax.tree import Marks


class Views(NamedTuple):
    """An edge joins every token in one span to every token in the other, both ways."""

    syntax: tuple[Edge, ...] = ()
    flow: tuple[Edge, ...] = ()
    data: tuple[Edge, ...] = ()


def build_views(
    root: Node, language: Language, is_shown: Callable[[Span], bool] = lambda span: True
) -> Views:
    """Build the graphs over the part of a definition that the model is shown."""
    marks: dict[str, Marks] = {"flow": {}, "data": {}}
    for capture, nodes in QueryCursor(language.views_query).captures(root).items():
        view, _, role = capture.partition(".")
        for node in nodes if view in marks else ():
            marks[view].setdefault(node.id, set()).add(role)
    return Views(
        tuple(syntax_edges(root, is_shown)),
        tuple(flow_edges(root, marks["flow"], is_shown)),
        tuple(data_edges(root, marks["data"], is_shown)),
    )


def syntax_edges(root: Node, is_shown: Callable[[Span], bool]) -> list[Edge]:
    """Join each node to its parent, and each token to itself so that its pieces are joined.

    A node stands at its first own token, or else where its first child stands.
    """
    families, pending = [], [root]
    while pending:
        node = pending.pop()
        children = [c for c in node.children if not c.is_extra and is_shown(Span.of(c))]
        families.append((node, children))
        pending += children

    places: dict[int, Span] = {}
    edges: list[Edge] = []
    for node, children in reversed(families):
        if not children:
            place = places[node.id] = Span.of(node)
            edges.append((place, place))
            continue
        first = next((child for child in children if not child.is_named), children[0])
        place = places[node.id] = places[first.id]
        edges += [(place, places[child.id]) for child in children if child != first]
    return edges
