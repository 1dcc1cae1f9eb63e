"""What a Sorbet `sig { params(...).returns(...) }` declares about the method below it."""

from tree_sitter import Node

from sitdoc.syntax.reader import Reader
from sitdoc.syntax.tree import code_children


class Sig:
    """Declares nothing unless `first`, the first node of a definition, is a `sig`."""

    def __init__(self, reader: Reader, first: Node) -> None:
        self._reader = reader
        # The arguments of each link in the chain of calls.
        self._calls: dict[str, list[Node]] = {}
        block = first.child_by_field_name("block") if is_sig(first) else None
        link = next(iter(code_children(block and block.child_by_field_name("body"))), None)
        while link:
            name = reader.text(_method(link) or link)
            self._calls[name] = code_children(link.child_by_field_name("arguments"))
            link = link.child_by_field_name("receiver")

    @property
    def overrides(self) -> bool:
        return "override" in self._calls

    @property
    def parameter_types(self) -> dict[str, str]:
        types = {}
        for pair in self._calls.get("params", []):
            key, value = map(pair.child_by_field_name, ("key", "value"))
            types[self._reader.text(key)] = self._reader.one_line(value)
        return types

    @property
    def return_type(self) -> str:
        if "void" in self._calls:
            return "void"
        return "".join(map(self._reader.one_line, self._calls.get("returns", [])))


def is_sig(node: Node) -> bool:
    method = _method(node)
    return bool(method and method.text == b"sig" and node.child_by_field_name("block"))


def _method(node: Node) -> Node | None:
    return node.child_by_field_name("method") if node.type == "call" else None
