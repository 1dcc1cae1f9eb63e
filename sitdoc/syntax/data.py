"""The data view: each definition of a variable to each of its other occurrences.

| Capture | Marks |
|---|---|
| `@data.use` | any name that may be a variable |
| `@data.ignore` | a name that is not one, such as a field or a keyword argument |
| `@data.scope` | a node whose variables end with it |
| `@data.members` | a scope that the scopes inside it cannot see into (a Python class) |
| `@data.define` | a name that makes a variable for the whole of its scope |
| `@data.declare` | a name that makes one from the end of its `@data.declaration` on |
| `@data.assign` | a name that writes the nearest such variable, or else makes one |
| `@data.outer` | a name that its scope shares with the scopes around it (`nonlocal`) |
| `@data.outside` | a node that belongs to the scope around the one it stands in |

A capture that is not itself a name, such as a tuple pattern, stands for every name inside it;
`@data.read` marks a part of it that is only read after all, such as a default or a subscript.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from tree_sitter import Node

from sitdoc.syntax.source import Edge, Span
from sitdoc.syntax.tree import Marks

_MODES = ("ignore", "outer", "read", "define", "declare", "assign")


@dataclass
class _Variable:
    visible_from: int = 0
    definitions: list[Span] = field(default_factory=list)
    uses: list[Span] = field(default_factory=list)


@dataclass
class _Scope:
    parent: "_Scope | None" = None
    hides_members: bool = False
    variables: dict[bytes, list[_Variable]] = field(default_factory=dict)
    shared: set[bytes] = field(default_factory=set)

    def lookup(self, name: bytes, offset: int) -> _Variable | None:
        scope: _Scope | None = self
        while scope:
            if scope is self or not scope.hides_members:
                for variable in reversed(scope.variables.get(name, [])):
                    if variable.visible_from <= offset:
                        return variable
            scope = scope.parent
        return None


@dataclass(frozen=True)
class _Occurrence:
    name: bytes
    span: Span
    mode: str
    scope: _Scope
    declaration_end: int


def data_edges(root: Node, marks: Marks, is_shown: Callable[[Span], bool]) -> list[Edge]:
    """Return the edges, each from a definition to a use or a later definition."""
    occurrences = _occurrences(root, marks, is_shown)
    for each in occurrences:
        if each.mode == "outer":
            each.scope.shared.add(each.name)

    variables: list[_Variable] = []
    # Definitions first, since a closure may use a variable that is made further down.
    for each in sorted(occurrences, key=lambda each: each.mode in ("read", "outer")):
        visible = each.scope.lookup(each.name, each.span.start)
        if each.mode in ("read", "outer"):
            if visible:
                visible.uses.append(each.span)
            continue
        own = each.scope.variables.setdefault(each.name, [])
        writes_visible = each.mode == "assign" or each.name in each.scope.shared
        if not (visible and (writes_visible or (own and each.mode == "define"))):
            visible = _Variable(each.declaration_end if each.mode == "declare" else 0)
            own.append(visible)
            variables.append(visible)
        visible.definitions.append(each.span)

    return [
        (definition, other)
        for variable in variables
        for index, definition in enumerate(variable.definitions)
        for other in variable.definitions[index + 1 :] + variable.uses
    ]


def _occurrences(root: Node, marks: Marks, is_shown: Callable[[Span], bool]) -> list[_Occurrence]:
    found = []
    pending = [(root, _Scope(), "read", 0)]
    while pending:
        node, scope, mode, declaration_end = pending.pop()
        if not is_shown(span := Span.of(node)):
            continue
        if own := marks.get(node.id):
            if "outside" in own:
                scope = scope.parent or scope
            if own & {"scope", "members"}:
                scope, mode = _Scope(scope, hides_members="members" in own), "read"
            if "declaration" in own:
                declaration_end = span.end
            mode = next((each for each in _MODES if each in own), mode)
            if "use" in own:
                if mode != "ignore":
                    found.append(_Occurrence(node.text or b"", span, mode, scope, declaration_end))
                continue
        pending += [(child, scope, mode, declaration_end) for child in node.named_children[::-1]]
    return found
