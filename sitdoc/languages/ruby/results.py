"""Every Ruby method has a value. This tells whether its last expression plainly means one."""

import re

from tree_sitter import Node

from sitdoc.syntax.tree import code_children

_SEQUENCES = frozenset({"body_statement", "begin", "then", "else", "parenthesized_statements"})
_BRANCHES = frozenset({"if", "unless", "elsif", "case", "case_match", "conditional"})
_CLAUSES = frozenset({"when", "in_clause", "rescue_modifier"})
_HANDLERS = frozenset({"rescue", "ensure"})
_STATEMENTS = re.compile(
    r"assignment|(?:if|unless|while|until)_modifier|while|until|for|nil|return|yield|super"
    r"|method|singleton_method|alias|undef|empty_statement"
)
# Methods that are called for what they do.
_COMMAND = re.compile(
    rb"puts|print|printf|pp?|warn|raise|fail|throw|exit|abort|sleep|loop|times|upto|downto|step"
    rb"|(?:reverse_)?each(?!_with_object)\w*|debug|info|error|fatal|super|require\w*|include|extend"
    rb"|prepend|alias_method|instance_variable_set|(?:class|module)_eval|signal|broadcast"
    rb"|(?:add|append|assert|clear|close|concat|define|delete|flush|log|notify|push|register|remove"
    rb"|replace|reset|set|stop|store|unshift|update|validate|write)(?:_\w+)?|\w+!"
)


def ends_in_value(body: Node | None) -> bool:
    pending = [body] if body else []
    while pending:
        node = pending.pop()
        if _is_value(node):
            return True
        pending += _last_parts(node)
    return False


def _last_parts(node: Node) -> list[Node]:
    """Return the expressions from which a compound one takes its value."""
    children = code_children(node)
    if node.type in _SEQUENCES:
        return [child for child in children if child.type not in _HANDLERS][-1:]
    if node.type in _BRANCHES:
        tests = (node.child_by_field_name("condition"), node.child_by_field_name("value"))
        return [child for child in children if child not in tests]
    if node.type in _CLAUSES:
        return node.children_by_field_name("body")
    if node.type == "binary" and _field_text(node, "operator") in (b"and", b"&&"):
        return node.children_by_field_name("right")
    return []


def _is_value(node: Node) -> bool:
    if node.type in _SEQUENCES | _BRANCHES | _CLAUSES:
        return False
    if node.type == "operator_assignment":
        return _field_text(node, "operator") == b"||="
    if node.type == "binary":
        return _field_text(node, "operator") not in (b"<<", b"and", b"&&")
    if node.type == "identifier":
        return not _COMMAND.fullmatch(node.text or b"")
    if node.type == "call":
        # By custom, a call with no receiver and no parentheses is a command.
        arguments = _field_text(node, "arguments")
        is_bare = arguments and not arguments.startswith(b"(") and not _field_text(node, "receiver")
        return not is_bare and not _COMMAND.fullmatch(_field_text(node, "method"))
    return not _STATEMENTS.fullmatch(node.type)


def _field_text(node: Node, name: str) -> bytes:
    child = node.child_by_field_name(name)
    return (child.text or b"") if child else b""
