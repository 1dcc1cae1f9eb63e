"""Python's definitions."""

import builtins
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from tree_sitter import Node, Tree

from sitdoc.languages.python import parsing, placement
from sitdoc.languages.python.behaviour import CONSTRUCTORS, Behaviour
from sitdoc.languages.python.private_modules import is_withheld
from sitdoc.syntax.definition import Doc, Kind, Parameter, Signature, Skip, Slot
from sitdoc.syntax.reader import Reader
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Span
from sitdoc.syntax.tree import code_children

# Other special methods mean the same in every class.
_PUBLIC_SPECIAL = CONSTRUCTORS | {"__call__"}
_NO_RESULT = re.compile(r"""['"]?(\w+\.)?(None|NoReturn|Never)['"]?""")
_ITERATOR = re.compile(r"(?:\w+\.)*(?:Async)?(?:Iterator|Iterable|Generator)\[(.*)\]")
_STUB_STATEMENT = re.compile(r"pass|\.\.\.|raise NotImplemented.*", re.DOTALL)
_CLASS_NAME = re.compile(r"(?:\w*\.)*_*(?![A-Z\d_]{2,}$)[A-Z]\w*")
_ABOUT_THE_FILE = re.compile(r"@generated|DO NOT EDIT|(?i:this (file|module))")
# Decorators known to leave parameters and result as they are.
_TRANSPARENT = re.compile(r"(.*\.)?(\w*method|\w*property|(lru_)?cache|final|override|setter)")


class PythonReader(Reader):
    wrappers = frozenset({"decorated_definition"})

    @classmethod
    def encoding(cls, saved: bytes) -> str:
        return parsing.declared_encoding(saved)

    def parse(self) -> Tree:
        return parsing.parse_tree(self.language.grammar, self.source.code)

    def validate(self) -> None:
        parsing.validate(self.language.grammar, self.source.code)

    def fingerprint(self) -> object:
        if tree := parsing.parse_ast(self.language.grammar, self.source.code):
            return parsing.without_docstrings(tree)
        docstrings = (placement.docstring_pieces(self.body(site)) for site in self.sites)
        return self.tokens_outside([piece for pieces in docstrings for piece in pieces])

    def kind(self, site: Site) -> Kind:
        kind = super().kind(site)
        if kind is Kind.METHOD and self.name(site) in CONSTRUCTORS:
            return Kind.CONSTRUCTOR
        if kind is Kind.METHOD and any(d.endswith("property") for d in self._decorators(site)):
            return Kind.PROPERTY
        return kind

    def is_public(self, site: Site) -> bool:
        names = (*self.scope(site), self.name(site))
        if site.is_local or (self._exported is not None and names[0] not in self._exported):
            return False
        if is_withheld(self.source.path, names[0]):
            return False
        return all(not name.startswith("_") or name in _PUBLIC_SPECIAL for name in names)

    def parameters(self, site: Site) -> Iterator[Parameter]:
        nodes = code_children(site.part("parameters"))
        has_receiver = site.is_member and (
            self.name(site) == "__new__" or "staticmethod" not in self._decorators(site)
        )
        for index, node in enumerate(nodes):
            typed = node.named_children[0] if node.type == "typed_parameter" else node
            label = self.text(node.child_by_field_name("name") or typed)
            name = label.lstrip("* \t")
            marker = "*" * label.count("*")
            if name not in ("", "/") and (index or marker or not has_receiver):
                annotation = self._annotation(node.child_by_field_name("type"))
                yield Parameter(name, marker, annotation, "default" in node.type)

    def signature(self, site: Site) -> Signature:
        signature = super().signature(site)
        if site.role is Role.TYPE:
            return signature
        return_type = self._annotation(site.part("return_type"))
        is_stub = self._is_stub(site)
        has_result = (signature.returns or (is_stub and bool(return_type))) and not (
            _NO_RESULT.fullmatch(return_type) or site.captures["generator"]
        )
        return replace(
            signature,
            returns=has_result,
            return_type=return_type,
            yield_type=_item_type(return_type),
            raises=tuple(name for name in signature.raises if _is_worth_listing(name, is_stub)),
            takes_more=any(parameter.marker for parameter in signature.parameters),
            uncertain=is_stub or not all(map(_TRANSPARENT.fullmatch, self._decorators(site))),
        )

    def may_catch(self, guarded: Node, raised: Node) -> bool:
        exception = getattr(builtins, self.text(raised), None)
        for clause in code_children(guarded.parent):
            if clause.type != "except_clause":
                continue
            caught = re.findall(r"[\w.]+", " ".join(map(self.text, code_children(clause)[:-1])))
            caught = caught[: caught.index("as")] if "as" in caught else caught
            handled = [getattr(builtins, name, None) for name in caught]
            # A variable or an alias, such as `ERRORS` or `socket.error`, may stand for any of them.
            if not all(_CLASS_NAME.fullmatch(name) for name in caught):
                return True
            # Only among the built-in exceptions is it known which is a kind of which.
            if not (handled and isinstance(exception, type)) or any(
                isinstance(kind, type) and issubclass(exception, kind) for kind in handled
            ):
                return True
        return False

    def doc(self, site: Site) -> Doc | None:
        body = self.body(site)
        if pieces := placement.docstring_pieces(body):
            statement = code_children(body)[0]
            doc = self.doc_from(Span.of(statement), placement.docstring_lines(self.source, pieces))
            return replace(doc, is_joined=len(pieces) > 1)
        return None

    def slot(self, site: Site) -> Slot | None:
        return placement.slot_in(self.source, site.node, self.outermost(site), self._indent_unit)

    def skip(self, site: Site) -> Skip | None:
        return self._behaviour.skip(site)

    def header_end(self, site: Site) -> int:
        return (placement.colon_of(site.node) or site.node).end_byte

    def preamble(self, first: Site) -> list[Node]:
        docstring = placement.docstring_pieces(self.root)
        # There is no statement where the grammar takes the whole file for an error.
        code_start = [*code_children(self.root)[bool(docstring) :], first.node][0].start_byte
        # Further down, a comment mostly speaks of one constant.
        return docstring + [
            comment
            for comment in super().preamble(first)
            if comment.start_byte < code_start or _ABOUT_THE_FILE.search(self.text(comment))
        ]

    def _decorators(self, site: Site) -> list[str]:
        return self._behaviour.decorators(site)

    def _annotation(self, node: Node | None) -> str:
        text = self.one_line(node)
        return text[1:-1] if re.fullmatch(r""""[^"]*"|'[^']*'""", text) else text

    def _is_stub(self, site: Site) -> bool:
        body = self.body(site)
        statements = code_children(body)[bool(placement.docstring_pieces(body)) :]
        return all(_STUB_STATEMENT.fullmatch(self.text(statement)) for statement in statements)

    @cached_property
    def _behaviour(self) -> Behaviour:
        return Behaviour(self)

    @cached_property
    def _indent_unit(self) -> str:
        return placement.indent_unit(self.source)

    @cached_property
    def _exported(self) -> frozenset[str] | None:
        """The names in `__all__`, if one literal gives them all."""
        if self.source.code.count(b"__all__") != 1:
            return None
        for statement in self.root.named_children:
            assignment = statement.named_child(0) if statement.named_child_count else None
            if assignment and self.text(assignment.child_by_field_name("left")) == "__all__":
                value = assignment.child_by_field_name("right")
                items = code_children(value)
                is_literal = value is not None and value.type in ("list", "tuple")
                if is_literal and all(item.type == "string" for item in items):
                    return frozenset(self.text(item).strip("'\"") for item in items)
        return None


def _is_worth_listing(exception: str, is_stub: bool) -> bool:
    # A lower-case name is a variable or a factory; a stub's error is for those who implement it.
    *_, last = names = exception.split(".")
    return all(map(str.isidentifier, names)) and last.lstrip("_")[:1].isupper() and not is_stub


def _item_type(return_type: str) -> str:
    """Return `int` for `Iterator[int]` and for `Generator[int, None, None]`."""
    found = _ITERATOR.fullmatch(return_type)
    arguments, depth = found[1] if found else "", 0
    for index, character in enumerate(arguments):
        depth += (character in "[(") - (character in "])")
        if character == "," and not depth:
            return arguments[:index]
    return arguments
