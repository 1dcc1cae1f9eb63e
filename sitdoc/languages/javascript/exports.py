"""Which names a module hands to others, in either module system."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sitdoc.syntax.reader import Reader
from sitdoc.syntax.tree import code_children

COMMONJS = re.compile(r"(module\.)?exports\b(?!\$)")

# Expressions that pass on the values in them.
_CARRIERS = frozenset(
    {
        *("object", "pair", "array", "spread_element", "parenthesized_expression"),
        *("assignment_expression", "as_expression", "satisfies_expression", "new_expression"),
        *("lexical_declaration", "variable_declaration", "variable_declarator"),
    }
)
_CALLS = frozenset({"call_expression", "arguments"})


def exported_names(reader: Reader) -> frozenset[str] | None:
    """Return the names exported apart from their definitions, or None for a plain script."""
    # An `export` inside a namespace does not make the file a module.
    statements = [node for node in reader.root.children if node.type == "export_statement"]
    assignments = list(_commonjs_assignments(reader))
    if not statements and not assignments:
        return None
    names = [name for node in assignments for name in _carried(node, through_calls=True)]
    for statement in statements:
        if declaration := statement.child_by_field_name("declaration"):
            names += _carried(declaration, through_calls=False)
        elif not statement.child_by_field_name("source"):
            for value in code_children(statement):
                specifiers = code_children(value) if value.type == "export_clause" else []
                names += [specifier.named_children[0] for specifier in specifiers]
                names += _carried(value, through_calls=True)
    return frozenset(map(reader.text, names))


def _commonjs_assignments(reader: Reader) -> Iterator[Node]:
    """Yield the whole of each chain such as `const app = module.exports = create`."""
    for node in reader.captures["commonjs"]:
        parent = node.parent if COMMONJS.match(reader.text(node)) else None
        while parent and parent.type in ("member_expression", "subscript_expression"):
            node, parent = parent, parent.parent
        if parent and parent.type == "assignment_expression" and parent.children[0] == node:
            while parent and parent.type in ("assignment_expression", "variable_declarator"):
                node, parent = parent, parent.parent
            yield node


def _carried(value: Node, through_calls: bool) -> Iterator[Node]:
    """Yield the names that a value gives access to: `A` and `b` in `{ a: wrap(A), b }`."""
    pending = [value]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier"):
            yield node
        elif node.type in _CARRIERS or (through_calls and node.type in _CALLS):
            callee = node.child_by_field_name("function")
            if callee and callee.text == b"Object.keys":
                continue
            pending += [child for child in node.named_children if child != callee]
