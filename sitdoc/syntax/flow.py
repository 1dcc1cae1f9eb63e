"""The flow view: the tokens of each statement, and each statement to its successors.

| Capture | Marks |
|---|---|
| `@flow.block` | its named children are statements that run in order |
| `@flow.branch` | runs one of its parts, or none unless one is `@flow.else` |
| `@flow.arm`, `@flow.else` | a part: a block, or the lone statement in its place |
| `@flow.elif` | a part with a test of its own, reached when the tests before it fail |
| `@flow.switch` | a branch that `break` leaves |
| `@flow.falls` | a part that runs on into the next one |
| `@flow.loop` | repeats its part, then runs its `@flow.else` |
| `@flow.try` | with parts `@flow.catch`, `@flow.else` and `@flow.finally` |
| `@flow.return`, `@flow.raise`, `@flow.break`, `@flow.continue` | a jump |
| `@flow.function` | a function, whose jumps stay inside it |
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tree_sitter import Node

from sitdoc.syntax.source import Edge, Span
from sitdoc.syntax.tree import Marks, code_children

_JUMPS = frozenset({"return", "raise", "break", "continue"})
_CONTROLS = frozenset({"branch", "switch", "loop", "try", "function"}) | _JUMPS
# Statements nested deeper than this count as one, which keeps the recursion within bounds.
_MAX_DEPTH = 100


@dataclass(frozen=True)
class _Context:
    # For each kind of jump, the statements that take it to the nearest place it can land.
    jumps: dict[str, list[Span]] = field(default_factory=lambda: {jump: [] for jump in _JUMPS})
    depth: int = 0

    def catching(self, *jumps: str) -> "_Context":
        return replace(self, jumps=self.jumps | {jump: [] for jump in jumps})


def flow_edges(root: Node, roles: Marks, is_shown: Callable[[Span], bool]) -> list[Edge]:
    """Return the edges, each from a statement to itself or to one that can run next."""
    flow = _Flow(roles, is_shown)
    flow.run(root, [], _Context())
    return list(dict.fromkeys(flow.edges))


class _Flow:
    """Each method takes the statements that can run before a node, and returns its last ones."""

    def __init__(self, roles: Marks, is_shown: Callable[[Span], bool]) -> None:
        self.is_shown = is_shown
        self.edges: list[Edge] = []
        self.statements: list[Span] = []
        self.roles = roles

    def run(self, node: Node, before: list[Span], context: _Context) -> list[Span]:
        if not self.is_shown(Span.of(node)):
            return before
        if context.depth > _MAX_DEPTH:
            return self.step(Span.of(node), before)
        context = replace(context, depth=context.depth + 1)
        roles = self.roles_of(node)
        if "try" in roles:
            return self.attempt(node, before, context)
        if "block" in roles:
            return self.sequence(code_children(node), before, context)
        children = code_children(node)
        if not roles & _CONTROLS and len(children) == 1 and self.roles_of(children[0]):
            return self.run(children[0], before, context)

        parts = self.parts(node)
        head = self.step(_header(node, parts, "loop" in roles), before)
        if "function" in roles:
            self.sequence(parts, head, context.catching(*_JUMPS))
            return head
        if "loop" in roles:
            return self.loop(parts, head, context)
        if "switch" in roles:
            context = context.catching("break")
            return self.branch(parts, head, context) + context.jumps["break"]
        if "branch" in roles:
            return self.branch(parts, head, context)
        last = self.sequence(parts, head, context)
        for jump in roles & _JUMPS:
            context.jumps[jump] += last
            return []
        return last

    def sequence(self, nodes: list[Node], before: list[Span], context: _Context) -> list[Span]:
        for node in nodes:
            before = self.run(node, before, context)
        return before

    def branch(self, parts: list[Node], test: list[Span], context: _Context) -> list[Span]:
        last: list[Span] = []
        fallen: list[Span] = []
        exhaustive = False
        for part in parts:
            roles = self.roles_of(part)
            if "elif" in roles and self.is_shown(Span.of(part)):
                inner = self.parts(part)
                test = self.step(_header(part, inner), test)
                last += self.sequence(inner, test, context)
                continue
            ends = self.run(part, test + fallen, context)
            last, fallen = (last, ends) if "falls" in roles else (last + ends, [])
            exhaustive |= "else" in roles
        return list(dict.fromkeys(last + fallen + ([] if exhaustive else test)))

    def loop(self, parts: list[Node], head: list[Span], context: _Context) -> list[Span]:
        otherwise = self.having("else", parts)
        inside = context.catching("break", "continue")
        last = self.sequence([part for part in parts if part not in otherwise], head, inside)
        self.edges += [(end, start) for end in last + inside.jumps["continue"] for start in head]
        return self.sequence(otherwise, head, context) + inside.jumps["break"]

    def attempt(self, node: Node, before: list[Span], context: _Context) -> list[Span]:
        is_block = "block" in self.roles_of(node)
        parts = code_children(node) if is_block else self.parts(node)
        handlers, otherwise, cleanup = (self.having(r, parts) for r in ("catch", "else", "finally"))
        body = [part for part in parts if part not in handlers + otherwise + cleanup]
        before = before if is_block else self.step(_header(node, parts), before)
        inside = context.catching(*_JUMPS) if cleanup else context

        first = len(self.statements)
        last = self.sequence(body, before, inside.catching("raise") if handlers else inside)
        may_raise = self.statements[first:]
        last = self.sequence(otherwise, last, inside)
        for handler in handlers:
            last = last + self.run(handler, may_raise, inside)
        if not cleanup:
            return last

        # A jump out of the body runs the cleanup first, and goes on from its end.
        jumping = [span for jump in sorted(_JUMPS) for span in inside.jumps[jump]]
        cleaned = self.sequence(cleanup, last + jumping, context)
        for jump in _JUMPS:
            context.jumps[jump] += cleaned if inside.jumps[jump] else []
        return cleaned if last else []

    def step(self, statement: Span, before: list[Span]) -> list[Span]:
        self.statements.append(statement)
        self.edges += [(earlier, statement) for earlier in (*before, statement)]
        return [statement]

    def parts(self, statement: Node) -> list[Node]:
        """Return the outermost nodes inside a statement that have a flow of their own."""
        parts, pending = [], statement.named_children[::-1]
        while pending:
            node = pending.pop()
            if node.id in self.roles:
                parts.append(node)
            elif self.is_shown(Span.of(node)):
                pending += node.named_children[::-1]
        return parts

    def having(self, role: str, nodes: list[Node]) -> list[Node]:
        return [node for node in nodes if role in self.roles_of(node)]

    def roles_of(self, node: Node) -> set[str]:
        return self.roles.get(node.id, set())


def _header(statement: Node, parts: list[Node], is_loop: bool = False) -> Span:
    """Return the first stretch of a statement outside its parts, like `if x:`."""
    text, base = statement.text or b"", statement.start_byte
    holes = sorted(n.byte_range for n in (*parts, *(c for c in statement.children if c.is_extra)))
    bounds = [0, *(edge - base for hole in holes for edge in hole), len(text)]
    stretches = []
    for start, end in list(pairwise(bounds))[::2]:
        piece = text[start:end]
        stretches.append(Span(base + end - len(piece.lstrip()), base + start + len(piece.rstrip())))
    if is_loop:  # its test may come last, as in `do ... while (x)`
        return max(stretches, key=lambda span: span.end - span.start)
    return next((span for span in stretches if span.start < span.end), Span.of(statement))
