"""One parsed file. A language subclasses `Reader` and overrides what is particular to it."""

import codecs
import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import dropwhile
from typing import ClassVar

from tree_sitter import Node, Tree

from sitdoc.syntax.definition import Doc, Kind, Parameter, Signature, Skip, Slot
from sitdoc.syntax.language import Language
from sitdoc.syntax.limits import bounded_parse
from sitdoc.syntax.sites import Role, Site, find_sites
from sitdoc.syntax.source import Source, Span
from sitdoc.syntax.tree import count_before, enclosing, extent, leaves

_OPENERS = frozenset({"hash_bang_line", "shebang", "php_tag"})
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Reader(ABC):
    # Parents that belong to the definition they hold, such as `export`.
    wrappers: ClassVar[frozenset[str]] = frozenset()
    # Earlier siblings that belong to the definition, such as Rust's attributes.
    prefixes: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, language: Language, source: Source) -> None:
        self.language = language
        self.source = source
        self.root = self.parse().root_node
        self._children: dict[Node, list[Node]] = {}
        self.sites, self.captures = find_sites(language.definitions_query, self.root)

    @abstractmethod
    def is_public(self, site: Site) -> bool: ...

    @abstractmethod
    def parameters(self, site: Site) -> Iterable[Parameter]:
        """Yield the parameters that a doc lists, so not the receiver."""

    @abstractmethod
    def doc(self, site: Site) -> Doc | None: ...

    @abstractmethod
    def slot(self, site: Site) -> Slot | None:
        """Return where a new doc goes, or None if there is no safe place."""

    def skip(self, site: Site) -> Skip | None:
        """Return why a doc here would be more than a doc, if it would."""
        return None

    @classmethod
    def encoding(cls, saved: bytes) -> str:
        return "utf-8-sig" if saved.startswith(codecs.BOM_UTF8) else "utf-8"

    def parse(self) -> Tree:
        return bounded_parse(self.language.grammar, self.parsable())

    def parsable(self) -> bytes:
        """Return the code as the grammar reads it best, with every token in its place."""
        # Grammars take a NUL for the end of the file, and then the rest of its comment for code.
        code = self.source.code.replace(b"\0", b"_")
        if not code.isascii():
            # A query's predicates fail on bytes that are not UTF-8, as in a Latin-1 comment.
            code = _STRAY_BYTE.sub("_", code.decode(errors="surrogateescape")).encode()
        code = code.replace(b"\r", b"\n") if self.source.newline == b"\r" else code
        # Go's grammar fails on a last line that has no ending.
        return code.removesuffix(b"\n") + b"\n"

    def validate(self) -> None:  # noqa: B027
        """Raise `FileError` if the code is invalid. tree-sitter alone is no judge of that."""

    def fingerprint(self) -> object:
        """Return what writing docs must leave equal."""
        return self.tokens_outside(self.captures["comment"])

    def tokens_outside(self, ignored: list[Node]) -> list[bytes | None]:
        return [leaf.text for leaf in leaves(self.root, {node.id for node in ignored})]

    def name(self, site: Site) -> str:
        return self.text(site.name)

    def scope(self, site: Site) -> tuple[str, ...]:
        return tuple(self.name(outer) for outer in site.ancestors() if outer.name)[::-1]

    def kind(self, site: Site) -> Kind:
        if site.role is Role.TYPE:
            return Kind.TYPE
        return Kind.METHOD if site.is_member else Kind.FUNCTION

    def body(self, site: Site) -> Node | None:
        return site.part("body")

    def header_end(self, site: Site) -> int:
        """Return an offset on the last line of a definition's header."""
        header = [site.name, site.part("parameters"), site.part("return_type")]
        return max(node.end_byte for node in header if node)

    def owner(self, site: Site) -> str:
        """Return the header of the type or scope that holds a definition."""
        outer = site.parent
        if not outer or not outer.name or outer.role is Role.FUNCTION:
            return ""
        body = self.body(outer)
        inside = [body, *outer.captures["comment"][:1], outer.children[0].node]
        end = min(n.start_byte for n in inside if n and n.start_byte >= outer.name.end_byte)
        return " ".join(self.source.text(Span(outer.node.start_byte, end)).split()).rstrip(":{ ")

    def signature(self, site: Site) -> Signature:
        """Return what holds in most languages; a subclass amends it with `replace`."""
        if site.role is Role.TYPE:
            return Signature()
        return Signature(
            parameters=tuple(self.parameters(site)),
            returns=bool(site.captures["return"]),
            return_type=self.text(site.part("return_type")),
            yields=bool(site.captures["yield"]),
            raises=self.raises(site),
            uncertain=self.body(site) is None,
        )

    def raises(self, site: Site) -> tuple[str, ...]:
        guards = {guard.id for guard in site.captures["guarded"]}
        escaping = (
            self.text(raised)
            for raised in site.captures["raise"]
            if not guards
            or not any(
                node.id in guards and self.may_catch(node, raised)
                for node in enclosing(raised, within=site.node)
            )
        )
        return tuple(dict.fromkeys(escaping))

    def may_catch(self, guarded: Node, raised: Node) -> bool:
        """Tell whether a handler could stop an exception; in doubt it is not documented."""
        return True

    def anchor(self, site: Site) -> Node:
        """Return the first node of a definition, counting its decorators and the like."""
        first = self.outermost(site)
        for sibling in self._earlier_siblings(first) if self.prefixes else ():
            if not sibling.is_extra:
                if not self.is_prefix(sibling):
                    break
                first = sibling
        return first

    def _earlier_siblings(self, node: Node) -> Iterator[Node]:
        """Yield them nearest first; `prev_named_sibling` would count from the start each time."""
        if parent := node.parent:
            if parent not in self._children:
                self._children[parent] = parent.named_children
            siblings = self._children[parent]
            place = count_before(siblings, node.start_byte)
            yield from (siblings[index] for index in reversed(range(place)))

    def outermost(self, site: Site) -> Node:
        node = site.node
        while self.wrappers and (parent := node.parent) and parent.type in self.wrappers:
            node = parent
        return node

    def is_prefix(self, node: Node) -> bool:
        return node.type in self.prefixes

    def opening_comments(self) -> list[Node]:
        """Return the comments above the file's first statement."""
        code = (n for n in self.root.named_children if not n.is_extra and n.type not in _OPENERS)
        return self.comments_in(Span(0, next(code, self.root).start_byte))

    def preamble(self, first: Site) -> list[Node]:
        """Return the nodes in which a generator would leave its mark."""
        return self.comments_in(Span(0, self.anchor(first).start_byte))

    def comments_since_code(self, offset: int) -> list[Node]:
        """Return all the comments between `offset` and the code before it."""
        comments = self.captures["comment"]
        first = last = bisect_left(self._comment_starts, offset)
        while first and self.source.is_blank(Span(comments[first - 1].end_byte, offset)):
            first -= 1
            offset = comments[first].start_byte
        return comments[first:last]

    def comments_above(self, offset: int) -> list[Node]:
        """Return the comments that lead up to `offset`, without one that trails earlier code."""
        comments = self.comments_since_code(offset)
        return list(dropwhile(lambda each: not self.source.starts_line(each.start_byte), comments))

    def comments_touching(self, offset: int) -> list[Node]:
        """Return the comments above `offset` that no blank line parts from it."""
        touching: list[Node] = []
        for comment in reversed(self.comments_above(offset)):
            if len(self.source.lines(Span(extent(comment).end, offset))) > 2:
                break
            touching.append(comment)
            offset = comment.start_byte
        return touching[::-1]

    def header_comments(self, site: Site) -> list[Node]:
        """Return the comments right above a definition and on the lines of its header."""
        start = self.anchor(site).start_byte
        header = Span(start, self.source.next_line(self.header_end(site)))
        return self.comments_touching(start) + self.comments_in(header)

    def comments_in(self, span: Span) -> list[Node]:
        first, last = (bisect_left(self._comment_starts, offset) for offset in span)
        return self.captures["comment"][first:last]

    def text(self, node: Node | None) -> str:
        # The busiest function of all, so it builds no `Span`.
        code = self.source.code[node.start_byte : node.end_byte] if node else b""
        return code.decode(errors="replace")

    def one_line(self, node: Node | None) -> str:
        """Return a node's text with its line breaks and comments taken out, as for a type."""
        text = self.text(node)
        if node and ("\n" in text or "\r" in text):
            text = re.sub(r"(?<=[(\[<]) |,? (?=[)\]])", "", self.bare_words(Span.of(node)))
        return text

    def bare_words(self, span: Span) -> str:
        """Return a span's text without its comments, and with single spaces between words."""
        text = self.source.text(span)
        for comment in self.comments_in(span):
            text = text.replace(self.text(comment), "")
        return " ".join(text.split())

    def doc_from(self, span: Span, lines: Iterable[Span]) -> Doc:
        """Build a doc from lines whose markers are already left out."""
        lines = tuple(lines)
        return Doc(span, lines, "\n".join(map(self.source.text, lines)))

    @cached_property
    def mentions_sitdoc(self) -> bool:
        return b"sitdoc:" in self.source.code

    @cached_property
    def _comment_starts(self) -> list[int]:
        return [comment.start_byte for comment in self.captures["comment"]]
