"""Whether a file is valid Python, and a tree that tree-sitter gets right."""

import ast
import re
import tokenize
import warnings
from io import BytesIO

from tree_sitter import Language, Parser, Tree

from sitdoc.errors import FileError

_LONE_CR = re.compile(rb"\r(?!\n)")
_LEXEME = re.compile(
    rb"""
      (?P<string> '''(?:\\.|[^\\])*?''' | \"""(?:\\.|[^\\])*?\"""
                | '(?:\\\r?.|[^\\'\n])*' | "(?:\\\r?.|[^\\"\n])*" )
    | (?P<blank> \#[^\n]* | \\?\r?\n )
    | (?P<opening> [(\[{] )
    | (?P<closing> [)\]}] )
    """,
    re.VERBOSE | re.DOTALL,
)
_DOCUMENTED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def declared_encoding(saved: bytes) -> str:
    try:
        encoding, _ = tokenize.detect_encoding(BytesIO(_LONE_CR.sub(b"\n", saved)).readline)
        saved.decode(encoding)
    except SyntaxError as error:
        raise FileError(error.msg, 1) from error
    except UnicodeDecodeError as error:
        line = saved.count(b"\n", 0, error.start) + 1
        raise FileError(f"is not valid {error.encoding}, and declares no other", line) from error
    except LookupError as error:
        raise FileError("declares an encoding that is not for text", 1) from error
    return encoding


def parse_tree(grammar: Language, code: bytes) -> Tree:
    parser = Parser(grammar)
    code = _LONE_CR.sub(b"\n", code)
    tree = parser.parse(code)
    if tree.root_node.has_error:
        # The grammar takes a dedent inside brackets for the end of a block.
        retried = parser.parse(_without_breaks_in_brackets(code))
        return tree if retried.root_node.has_error else retried
    return tree


def _without_breaks_in_brackets(code: bytes) -> bytes:
    depth = 0

    def blanked(lexeme: re.Match[bytes]) -> bytes:
        nonlocal depth
        depth += (lexeme.lastgroup == "opening") - (lexeme.lastgroup == "closing")
        return b" " * len(lexeme[0]) if depth and lexeme.lastgroup == "blank" else lexeme[0]

    return _LEXEME.sub(blanked, code)


def parse_ast(code: bytes) -> ast.Module | None:
    """Return the tree, or None for syntax newer than this interpreter; refuse invalid code."""
    text = code.decode()
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (RecursionError, MemoryError) as error:
        raise FileError("nests deeper than Python can parse") from error
    except ValueError as error:
        raise FileError(f"syntax error: {error}") from error
    except SyntaxError as error:
        if "too many" in error.msg or not _is_newer_syntax(text):
            raise FileError(f"syntax error: {error.msg}", error.lineno) from error
        return None


def _is_newer_syntax(text: str) -> bool:
    import libcst  # slow to import, and rarely needed

    try:
        libcst.parse_module(text)
    except (libcst.ParserSyntaxError, libcst.CSTValidationError, RecursionError):
        return False
    return True


def without_docstrings(module: ast.Module) -> list[object]:
    """Flatten a tree into a list that is equal exactly when the code, docstrings aside, is."""
    flat: list[object] = []
    pending: list[object] = [module]
    while pending:
        item = pending.pop()
        if isinstance(item, ast.AST):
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
