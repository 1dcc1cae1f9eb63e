"""A Python file's `ast`, and the text that its nodes stand for.

Python's files are parsed with `ast` anyway, to know that they are valid. Reading the outline from
that tree as well takes under half the time of going through tree-sitter.
"""

import ast
import inspect
import re
import warnings
from itertools import accumulate

from sitdoc.errors import FileError
from sitdoc.languages.python import PYTHON
from sitdoc.languages.python.parsing import check_size, parse_ast, parse_tree
from sitdoc.pages.outlines.quoting import VALUE_BYTES, on_one_line, shown_value
from sitdoc.syntax.source import Source, Span

Placed = ast.stmt | ast.expr | ast.arg

_STRING_OR_COMMENT = re.compile(
    r"""("{3}|'{3}|["'])(?:\\.|[^\\])*?(?:\1|\Z)|(?P<comment>#[^\r\n]*)""", re.DOTALL
)
# In a doc of several lines these are talked about, and are not meant as characters.
_MENTIONED_ESCAPE = re.compile(r"\\\\|\\(?=[nrtx0])")
_NOT_A_BREAK = re.compile(rb"[^\r\n]")


class PythonText:
    def __init__(self, source: Source) -> None:
        self.source = source
        check_size(PYTHON.grammar, source.code)
        self.tree = parse_ast(PYTHON.grammar, source.code) or _parse_newer_syntax(source.code)
        self._lines = source.code.splitlines(keepends=True)
        self._starts = [0, 0, *accumulate(map(len, self._lines))]

    def start(self, node: Placed) -> int:
        return self._starts[node.lineno] + node.col_offset

    def span(self, node: Placed) -> Span:
        end = self._starts[node.end_lineno or node.lineno] + (node.end_col_offset or 0)
        return Span(self.start(node), end)

    def of(self, node: Placed | None) -> str:
        return on_one_line(without_comments(self.source.text(self.span(node)))) if node else ""

    def annotation(self, node: ast.expr | None) -> str:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return on_one_line(node.value)
        return self.of(node)

    def value(self, name: str, node: ast.expr | None) -> str:
        if not node:
            return ""
        start, end = self.span(node)
        head = self.source.text(Span(start, min(end, start + VALUE_BYTES)))
        return shown_value(name, without_comments(head))

    def string(self, statement: ast.stmt | None) -> str:
        """Return the doc that a statement is, if it is one."""
        literal = statement.value if isinstance(statement, ast.Expr) else None
        if not (isinstance(literal, ast.Constant) and isinstance(literal.value, str)):
            return ""
        doc, text = literal.value, self.source.text(self.span(literal))
        if (
            "\\" in text
            and text.startswith(('"""', "'''"))
            and literal.lineno != literal.end_lineno
        ):
            with warnings.catch_warnings(action="ignore"):
                doc = ast.literal_eval("(" + _MENTIONED_ESCAPE.sub(r"\\\\", text) + ")")
        return inspect.cleandoc(doc).strip()

    def doc_comment(self, statement: ast.stmt) -> str:
        """Return the `#:` comments above an assignment and beside it."""
        first = statement.lineno - 1
        while first and self._lines[first - 1].lstrip().startswith(b"#:"):
            first -= 1
        beside = self._lines[(statement.end_lineno or 1) - 1][statement.end_col_offset :]
        lines = (line.strip() for line in (*self._lines[first : statement.lineno - 1], beside))
        texts = (line[2:].removeprefix(b" ") for line in lines if line.startswith(b"#:"))
        return b"\n".join(texts).decode()


def without_comments(code: str) -> str:
    if "#" not in code:
        return code
    return _STRING_OR_COMMENT.sub(lambda found: "" if found["comment"] else found[0], code)


def _parse_newer_syntax(code: bytes) -> ast.Module:
    """Parse a copy of the same layout, in which what this Python lacks is blanked out."""
    copy, pending = bytearray(code), [parse_tree(PYTHON.grammar, code).root_node]

    def blank(start: int, end: int, opening: bytes = b"", closing: bytes = b"") -> None:
        inside = _NOT_A_BREAK.sub(b" ", code[start + len(opening) : end - len(closing)])
        copy[start:end] = opening + inside + closing

    while pending:
        node = pending.pop()
        start, end = node.byte_range
        if node.type in ("string", "concatenated_string") and b"{" in code[start:end]:
            if re.search(rb"(?i)(?:^|\s)r?[ft]r?[\"']", code[start:end]):
                blank(start, end, b"(", b")")
            continue
        pending += node.children
        if generics := node.child_by_field_name("type_parameters"):
            # Moving the bracket that follows keeps a list of several lines inside brackets.
            has_list = code[generics.end_byte : generics.end_byte + 1] == b"("
            blank(
                generics.start_byte, generics.end_byte + has_list, b"(", b"" if has_list else b")"
            )
        elif node.type == "type_alias_statement":
            name = re.match(rb"type\s+([^\s\[=]+)", code[start:end])
            blank(start, node.children[1].end_byte, name[1] if name else b"_")
        elif (
            node.type == "except_clause" and len(caught := node.children_by_field_name("value")) > 1
        ):
            blank(caught[0].start_byte, caught[-1].end_byte, b"(", b")")
    if tree := parse_ast(PYTHON.grammar, bytes(copy)):
        return tree
    raise FileError("has syntax that needs a newer Python than sitdoc is running on")
