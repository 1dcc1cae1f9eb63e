"""Runs a language's query and arranges its captures by the definition they belong to.

| Capture | Marks |
|---|---|
| `@function`, `@type` | a definition; in the same pattern `@name`, and `@target` if |
| | its parameters and body are fields of another node (`const f = () => 1`) |
| `@scope` | a named container that gets no doc, with `@name`: a module, an `impl` |
| `@closure` | a nameless function or class, which keeps its own returns and members |
| `@return`, `@yield` | a value that is returned or yielded |
| `@raise` | the name of an exception that is thrown or declared |
| `@guarded` | code whose exceptions a handler may catch |
| `@comment` | any comment |

Any other capture is the language's own, and is filed in the same way; those in a definition's
own pattern are dropped.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto

from tree_sitter import Node, Query, QueryCursor

from sitdoc.syntax.limits import MAX_NESTING, past_limit


class Role(StrEnum):
    FUNCTION = auto()
    TYPE = auto()
    SCOPE = auto()
    CLOSURE = auto()


_ROLES = tuple(Role)


@dataclass(eq=False)
class Site:
    """A definition, scope or closure in the tree."""

    role: Role
    node: Node
    target: Node
    name: Node | None
    parent: "Site | None" = None
    children: list["Site"] = field(default_factory=list)
    # What was captured inside it, but not inside any of its children.
    captures: dict[str, list[Node]] = field(default_factory=lambda: defaultdict(list))

    def part(self, field_name: str) -> Node | None:
        return self.target.child_by_field_name(field_name)

    def ancestors(self) -> Iterator["Site"]:
        """Yield the enclosing sites, innermost first."""
        site = self.parent
        while site:
            yield site
            site = site.parent

    @property
    def is_local(self) -> bool:
        return any(site.role in (Role.FUNCTION, Role.CLOSURE) for site in self.ancestors())

    @property
    def is_member(self) -> bool:
        return self.parent is not None and self.parent.role is Role.TYPE


def find_sites(query: Query, root: Node) -> tuple[list[Site], dict[str, list[Node]]]:
    """Return the sites, and all other captures by name, both in source order."""
    sites: dict[int, Site] = {}
    others: dict[tuple[str, int], Node] = {}
    for _, match in QueryCursor(query).matches(root):
        if not match.keys().isdisjoint(_ROLES):
            role = next(role for role in _ROLES if role in match)
            node = match[role][0]
            target = match.get("target", [node])[0]
            site = Site(role, node, target, match["name"][0] if "name" in match else None)
            # Keyed by target, so that `const f = () => 1` is a function and not a closure too.
            if target.id not in sites or sites[target.id].role is Role.CLOSURE:
                sites[target.id] = site
        else:
            for name, nodes in match.items():
                for node in nodes:
                    others[name, node.id] = node

    # Outermost first; and a capture that is itself a closure belongs to the code around it.
    marks: list[tuple[Node, str | Site]] = [(node, name) for (name, _), node in others.items()]
    marks += [(site.node, site) for site in sites.values()]
    marks.sort(key=lambda mark: (mark[0].start_byte, -mark[0].end_byte))

    ordered: list[Site] = []
    captures: dict[str, list[Node]] = defaultdict(list)
    open_sites: list[Site] = []
    for node, mark in marks:
        while open_sites and open_sites[-1].node.end_byte <= node.start_byte:
            open_sites.pop()
        if isinstance(mark, str):
            captures[mark].append(node)
            if open_sites:
                open_sites[-1].captures[mark].append(node)
            continue
        if len(open_sites) >= MAX_NESTING:
            line = node.start_point.row + 1
            raise past_limit(f"definitions nest more than {MAX_NESTING} deep", line)
        if open_sites:
            mark.parent = open_sites[-1]
            mark.parent.children.append(mark)
        open_sites.append(mark)
        ordered.append(mark)
    return ordered, captures
