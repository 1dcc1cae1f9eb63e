"""Reads a Python module's `__all__` without running it."""

import ast
import re

from sitdoc.pages.outlines.python_text import PythonText

_CHANGES_ALL = re.compile(
    rb"__all__\s*(?:[:=]|\+=|\.(?:extend|append|(?P<removes>remove))\b)"
    rb"|from \S+ import __all__(?! as)"
)


def read_all(
    statements: list[ast.stmt], text: PythonText
) -> tuple[dict[str, None] | None, list[str]]:
    """Return the names in `__all__`, and the modules whose `__all__` it takes in.

    There are no names if there is no `__all__`, or if only running it could tell.
    """
    names: dict[str, None] | None = None
    borrowed = []
    for statement in statements:
        if not (change := _CHANGES_ALL.match(text.source.code, text.start(statement))):
            continue
        nodes = list(ast.walk(statement))
        if any(map(_is_computed, nodes)):
            return None, []
        attributes = (node for node in nodes if isinstance(node, ast.Attribute))
        borrowed += [text.of(each.value) for each in attributes if each.attr == "__all__"]
        strings = sorted((node for node in nodes if isinstance(node, ast.Constant)), key=text.start)
        names = names or {}
        for name in (str(each.value) for each in strings):
            if change["removes"]:
                names.pop(name, None)
            else:
                names[name] = None
    return names, borrowed


def _is_computed(node: ast.AST) -> bool:
    """Tell whether a part of `__all__` brings in names that it does not spell out."""
    if isinstance(node, ast.Starred | ast.BinOp | ast.Assign | ast.AnnAssign | ast.AugAssign):
        operands = (getattr(node, side, None) for side in ("value", "left", "right"))
        return any(isinstance(each, ast.Name) and each.id != "__all__" for each in operands)
    is_own_name = isinstance(node, ast.Attribute) and node.attr == "__name__"
    return is_own_name or isinstance(node, ast.comprehension | ast.ImportFrom)
