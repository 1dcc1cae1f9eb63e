"""Where a Python docstring stands, and where a new one goes."""

import re

from tree_sitter import Node

from sitdoc.syntax.definition import Slot
from sitdoc.syntax.source import LINE_BREAK, Edit, Source, Span
from sitdoc.syntax.tree import code_children

_DEFINITIONS = frozenset({"function_definition", "class_definition", "decorated_definition"})
_SAME_LOGICAL_LINE = re.compile(rb"(?:[ \t\f]|\\(?:\r\n|\r|\n))*")
# These act on the whole function only while they are its first lines.
_LEADING_DIRECTIVE = re.compile(rb"[ \t]*# ?(?:type: ?\(|pylint: ?disable ?=)")
_TRAILING_DIRECTIVE = re.compile(rb"# ?(?:noqa|nosec|(?:type|pragma|pylint|pyright|ty|fmt):)", re.I)
_FIRST_INDENT = re.compile(rb":[ \t]*[\r\n]+([ \t]+)[^\s#]")


def docstring_pieces(body: Node | None) -> list[Node]:
    """Return the string literals that make up a body's docstring, if it has one."""
    first = next(iter(code_children(body)), None)
    if not first or first.type != "expression_statement" or first.child_count != 1:
        return []
    value = first.children[0]
    while value.type == "parenthesized_expression":
        value = code_children(value)[0]
    pieces = code_children(value) if value.type == "concatenated_string" else [value]
    return pieces if all(map(_is_plain_string, pieces)) else []


def _is_plain_string(node: Node) -> bool:
    return node.type == "string" and not (node.children[0].text or b"").strip(b"rRuU'\"")


def docstring_lines(source: Source, pieces: list[Node]) -> list[Span]:
    """Return a docstring's lines, dedented as `inspect.cleandoc` would."""
    lines: list[Span] = []
    for piece in pieces:
        content = Span(piece.children[0].end_byte, piece.children[-1].start_byte)
        first, *rest = source.lines(content)
        texts = [source.code[line.start : line.end] for line in rest]
        margin = min((len(t) - len(t.lstrip()) for t in texts if t.strip()), default=content.end)
        lines += [first, *(Span(min(line.start + margin, line.end), line.end) for line in rest)]
    return lines


def colon_of(definition: Node) -> Node | None:
    return next((child for child in definition.children if child.type == ":"), None)


def slot_in(source: Source, definition: Node, outermost: Node, unit: str) -> Slot | None:
    colon, statements = colon_of(definition), code_children(definition.child_by_field_name("body"))
    if not colon or not statements:
        return None
    first = statements[0]
    # Formatters set a class's docstring, and a nested definition, apart with a blank line.
    wants_blank = definition.type == "class_definition" or first.type in _DEFINITIONS
    gap = Span(colon.end_byte, first.start_byte)

    if not _SAME_LOGICAL_LINE.fullmatch(source.code, *gap):
        line = source.next_line(colon.end_byte)
        while _LEADING_DIRECTIVE.match(source.code, line):
            line = source.next_line(line)
        text_line = line
        while _is_blank(source, text_line):
            text_line = source.next_line(text_line)
        indent = source.indent(first.start_byte)
        above_first = source.lines(Span(text_line, first.start_byte))
        is_parted = any(_is_blank(source, each.start) for each in above_first)
        if definition.type == "class_definition" or (wants_blank and not is_parted):
            return Slot(Span(line, line), indent, after="\n" + "\n" * (line == text_line))
        # Linters allow no other blank line below a function's docstring, so it takes their place.
        return Slot(Span(line, text_line), indent)

    # The body moves to a line of its own, where a directive would no longer cover the header.
    end = statements[-1].end_byte
    following = source.next_line(end)
    if _TRAILING_DIRECTIVE.search(source.code, end, following):
        return None
    outer_indent = source.indent(definition.start_byte)
    if outer_indent and ("\t" in outer_indent) != (unit == "\t"):
        unit = "\t" if "\t" in outer_indent else "    "
    indent = outer_indent + unit
    # Formatters let `def f(): ...` touch the next definition, but only while it is one line.
    neighbour = outermost.next_named_sibling
    while neighbour and neighbour.is_extra:
        neighbour = neighbour.next_named_sibling
    spacing = []
    if neighbour and neighbour.type in _DEFINITIONS and not _is_blank(source, following):
        spacing.append(Edit(Span(following, following), "\n" if outer_indent else "\n\n"))
    after = "\n" + "\n" * wants_blank + indent
    return Slot(gap, indent, "\n", after, tuple(spacing), _joined_header(source, definition, gap))


def _joined_header(source: Source, definition: Node, gap: Span) -> Edit | None:
    """Return a stub's header on one line, if it is wrapped as formatters do it for length alone."""
    header = Span(source.line_start(definition.start_byte), gap.start)
    lines = [source.text(line) for line in source.lines(header)]
    if len(lines) != 3 or not source.code.startswith(b"...", gap.end):
        return None
    opening, items, closing = lines[0], lines[1].strip(), lines[2].strip()
    is_plain = opening.endswith("(") and closing.startswith(")") and not items.endswith(",")
    return Edit(header, opening + items + closing) if is_plain and "#" not in items else None


def _is_blank(source: Source, line: int) -> bool:
    return bool(LINE_BREAK.match(source.code[line : source.next_line(line)].lstrip(b" \t")))


def indent_unit(source: Source) -> str:
    found = _FIRST_INDENT.search(source.code)
    unit = found[1].decode() if found else ""
    return unit if unit in ("  ", "\t") else "    "
