"""Whether a file is valid Python, and a tree that tree-sitter gets right."""

import ast
import re
import symtable
import tokenize
import warnings
from io import BytesIO

from tree_sitter import Language, Node, Tree

from sitdoc.errors import FileError
from sitdoc.syntax.limits import bounded_parse, large_nodes, past_limit
from sitdoc.syntax.tree import errors

_LONE_CR = re.compile(rb"\r(?!\n)")
_LEXEME = re.compile(
    rb"""
      (?P<string> '''(?:\\.|[^\\])*?''' | \"""(?:\\.|[^\\])*?\"""
                | '(?:\\\r?.|[^\\'\n])*' | "(?:\\\r?.|[^\\"\n])*" )
    | (?P<blank> \#[^\n]* | \\?\r?\n )
    | (?P<decorator> ^[ \t]*@ )
    | (?P<header> \b(?:def|class|type)[ \t]+\w+ (?P<generic> [ \t]*\[ )? )
    | (?P<lazy> ^[ \t]*lazy[ \t]+(?:import|from)\b )
    | (?P<unpacking> (?<=\{)\*\* )
    | (?P<equals> = )
    | (?P<opening> [(\[{] )
    | (?P<closing> [)\]}] )
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_DOCUMENTED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# `ast` takes several times the memory that tree-sitter does.
_MAX_NODES = 1_000_000
# libcst takes more still, and crashes the process where it runs out of stack.
_MAX_NEWER_NODES = 500_000
_MAX_NEWER_DEPTH = 500
# What tree-sitter lists flat, but libcst nests or may nest.
_CHAINS = frozenset(
    {
        *("if_statement", "concatenated_string", "dotted_name", "ERROR", "generator_expression"),
        *("list_comprehension", "set_comprehension", "dictionary_comprehension"),
    }
)


def declared_encoding(saved: bytes) -> str:
    # Unlike Python itself, tokenize wants the lines up to the declaration to be UTF-8.
    readable = _LONE_CR.sub(b"\n", saved).decode(errors="replace").encode()
    try:
        encoding, _ = tokenize.detect_encoding(BytesIO(readable).readline)
        saved.decode(encoding).encode()
    except SyntaxError as error:
        raise FileError(error.msg, 1) from error
    except UnicodeDecodeError as error:
        line = saved.count(b"\n", 0, error.start) + 1
        raise FileError(f"is not valid {error.encoding}, and declares no other", line) from error
    except (LookupError, UnicodeError) as error:
        raise FileError("declares an encoding that is not for text", 1) from error
    return encoding


def parse_tree(grammar: Language, code: bytes) -> Tree:
    code = _LONE_CR.sub(b"\n", code)
    tree = bounded_parse(grammar, code, _MAX_NODES)
    if tree.root_node.has_error:
        return min(tree, bounded_parse(grammar, _simplified(code), _MAX_NODES), key=_damage)
    return tree


def check_size(grammar: Language, code: bytes) -> None:
    """Refuse code past the limits, for a caller that has no use for tree-sitter's tree."""
    if len(code) > _MAX_NODES // 2:
        bounded_parse(grammar, code, _MAX_NODES)


def _damage(tree: Tree) -> int:
    return sum(1 + node.end_byte - node.start_byte for node in errors(tree.root_node))


def _simplified(code: bytes) -> bytes:
    """Return a copy of the same length without the valid forms that the grammar misreads.

    It takes a dedent inside brackets, or a comment's below a decorator, for the end of a block,
    and it does not know defaults of type parameters, `lazy import` or `{**a for a in b}`.
    """
    depth, in_decorators, in_type_parameters = 0, False, False

    def simpler(lexeme: re.Match[bytes]) -> bytes:
        nonlocal depth, in_decorators, in_type_parameters
        kind, text = lexeme.lastgroup, lexeme[0]
        if not depth:
            in_decorators = kind == "decorator" or (in_decorators and kind != "header")
            in_type_parameters = bool(lexeme["generic"])
        depth += (kind == "opening" or bool(lexeme["generic"])) - (kind == "closing")
        if kind == "blank" and (depth or (in_decorators and text.startswith(b"#"))):
            return b" " * len(text)
        if kind == "lazy":
            return re.sub(rb"lazy\s+", b"", text).ljust(len(text))
        if kind == "unpacking":
            return b"0:"
        return b"," if kind == "equals" and in_type_parameters and depth == 1 else text

    return _LEXEME.sub(simpler, code)


def validate(grammar: Language, code: bytes) -> None:
    """Refuse what `parse_ast` would, mostly without the cost of building its tree."""
    try:
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(code.decode(), "<code>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # It also objects to some code that parses, such as a stray `nonlocal`.
        parse_ast(grammar, code)


def parse_ast(grammar: Language, code: bytes) -> ast.Module | None:
    """Return the tree, or None for syntax newer than this interpreter; refuse invalid code."""
    text = code.decode()
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (RecursionError, MemoryError) as error:
        raise past_limit("nests deeper than Python can parse") from error
    except ValueError as error:
        raise FileError(f"syntax error: {error}") from error
    except SyntaxError as error:
        fault = f"syntax error: {error.msg}"
        if "too many" in error.msg or "\0" in text:
            raise FileError(fault, error.lineno) from error
        if not _suits_libcst(parse_tree(grammar, code).root_node):
            hint = "if the file needs a newer Python, run sitdoc on that"
            raise FileError(f"{fault} ({hint})", error.lineno) from error
        if not _is_newer_syntax(text):
            raise FileError(fault, error.lineno) from error
        return None


def _suits_libcst(root: Node) -> bool:
    return root.descendant_count <= _MAX_NEWER_NODES and all(
        depth <= _MAX_NEWER_DEPTH for _, depth in large_nodes(root, _MAX_NEWER_DEPTH, _CHAINS)
    )


def _is_newer_syntax(text: str) -> bool:
    import libcst  # slow to import, and rarely needed

    try:
        libcst.parse_module(text)
    except libcst.CSTLogicError:  # it has parsed the code, but cannot join template strings
        return True
    except (libcst.ParserSyntaxError, libcst.CSTValidationError, RecursionError):
        return False
    return True


def without_docstrings(module: ast.Module) -> list[object]:
    """Flatten a tree into a list that is equal exactly when the code, docstrings aside, is."""
    flat: list[object] = []
    pending: list[object] = [module]
    while pending:
        item = pending.pop()
        if isinstance(item, ast.Constant):  # most of a table of data
            flat += (ast.Constant, item.value)
        elif isinstance(item, ast.AST):
            flat.append(type(item))
            fields = dict(ast.iter_fields(item))
            if isinstance(item, _DOCUMENTED) and ast.get_docstring(item, clean=False) is not None:
                fields["body"] = item.body[1:]
            pending += fields.values()
        elif isinstance(item, list):
            flat.append(len(item))
            pending += item
        else:
            flat.append(item)
    return flat
