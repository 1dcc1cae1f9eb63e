"""Rust's definitions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from operator import attrgetter

from tree_sitter import Node

from sitdoc.languages.rust.attributes import Attributes, doc_value
from sitdoc.syntax.comments import CommentReader
from sitdoc.syntax.definition import Doc, Kind, Parameter, Signature, Skip, Slot
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Span
from sitdoc.syntax.tree import code_children, extent, starting_in

_MARKER = re.compile(rb"//[/!] ?")


class RustReader(CommentReader):
    prefixes = frozenset({"attribute_item"})

    def name(self, site: Site) -> str:
        # An `impl` goes by the bare name of its type: `Stack` for `&mut a::Stack<T>`.
        node = site.name
        while node and (bare := node.child_by_field_name("type")):
            node = bare
        return self.one_line(node and (node.child_by_field_name("name") or node))

    def kind(self, site: Site) -> Kind:
        return Kind.METHOD if _impl_of(site) and site.role is Role.FUNCTION else super().kind(site)

    def is_public(self, site: Site) -> bool:
        if site.is_local:
            return False
        if impl := _impl_of(site):
            own_type = self._type_of(impl)
            is_open = _is_pub(site) or impl.part("trait") is not None
            return is_open and (not own_type or self.is_public(own_type))
        if site.parent and site.is_member:
            return self.is_public(site.parent)
        return _is_pub(site) and all(
            _is_pub(outer) or self.name(outer) in self._reexported for outer in site.ancestors()
        )

    def parameters(self, site: Site) -> Iterator[Parameter]:
        for node in code_children(site.part("parameters")):
            pattern = node.child_by_field_name("pattern")
            if pattern and pattern.type == "identifier":
                annotation = self.one_line(node.child_by_field_name("type"))
                yield Parameter(self.text(pattern), type=annotation)

    def signature(self, site: Site) -> Signature:
        generics = code_children(site.part("type_parameters"))
        patterns = (
            n.child_by_field_name("pattern") for n in code_children(site.part("parameters"))
        )
        result = self.one_line(site.part("return_type"))
        return replace(
            super().signature(site),
            type_parameters=tuple(
                self.text(generic.child_by_field_name("name"))
                for generic in generics
                if generic.type in ("type_parameter", "const_parameter")
            ),
            returns=result not in ("", "()", "!"),
            return_type=result,
            takes_more=any(pattern and pattern.child_count for pattern in patterns),
        )

    def doc(self, site: Site) -> Doc | None:
        prefix = self._prefix_span(site)
        comments = self.comments_since_code(prefix.start) + self.comments_in(prefix)
        comments = [comment for comment in comments if comment.child_by_field_name("outer")]
        return self._doc_of(comments, self._attributes_of(site)) or self._doc_of(
            site.captures["inner_doc"], site.captures["inner_attribute"]
        )

    def slot(self, site: Site) -> Slot | None:
        start = self.anchor(site).start_byte
        line = self.source.line_start(start)
        is_clear = self.source.starts_line(start)
        return Slot(Span(line, line), self.source.indent(start)) if is_clear else None

    def skip(self, site: Site) -> Skip | None:
        if skip := self._attribute_skip(site):
            return skip
        if impl := _impl_of(site):
            own_type = self._type_of(impl)
            if own_type and self._attribute_skip(own_type) is Skip.HIDDEN:
                return Skip.HIDDEN
            return Skip.OVERRIDE if impl.part("trait") else None
        return None

    def _doc_of(self, comments: list[Node], attributes: list[Node]) -> Doc | None:
        """Join the pieces of a doc as rustdoc does, whichever way each is spelled."""
        lines: list[Span] = []
        pieces = sorted([*comments, *filter(doc_value, attributes)], key=attrgetter("start_byte"))
        for piece in pieces:
            if piece.type == "line_comment":
                lines += self.line_doc([piece], _MARKER).lines
            elif piece.type == "block_comment":
                lines += self.block_doc(piece).lines
            else:
                lines += self.source.lines(Span.of(doc_value(piece) or piece))
        if not pieces:
            return None
        return self.doc_from(Span(pieces[0].start_byte, extent(pieces[-1]).end), lines)

    def _attributes_of(self, site: Site) -> list[Node]:
        return starting_in(self.captures["attribute"], self._prefix_span(site))

    def _prefix_span(self, site: Site) -> Span:
        return Span(self.anchor(site).start_byte, site.node.start_byte)

    def _attribute_skip(self, site: Site | None) -> Skip | None:
        """Return what the attributes of a site say, or else of those around it, up to the file."""
        if site not in self._attribute_skips:
            if site:
                items = [*self._attributes_of(site), *site.captures["inner_attribute"]]
            else:
                items = [n for n in self.root.children if n.type == "inner_attribute_item"]
            own = next(filter(None, map(self._attributes.skip, items)), None)
            inherited = self._attribute_skip(site.parent) if site else None
            self._attribute_skips[site] = own or inherited
        return self._attribute_skips[site]

    def _type_of(self, impl: Site) -> Site | None:
        return self._types.get((impl.parent, self.name(impl)))

    @cached_property
    def _attribute_skips(self) -> dict[Site | None, Skip | None]:
        # By custom this file is the body of a `#[cfg(test)] mod tests;` elsewhere.
        return {None: Skip.TEST} if self.source.path.name == "tests.rs" else {}

    @cached_property
    def _attributes(self) -> Attributes:
        return Attributes(self.source.code)

    @cached_property
    def _types(self) -> dict[tuple[Site | None, str], Site]:
        return {(s.parent, self.name(s)): s for s in self.sites if s.role is Role.TYPE}

    @cached_property
    def _reexported(self) -> set[str]:
        """The names in `pub use`, through which a private module's items can be reached."""
        return set(re.findall(r"\w+", " ".join(map(self.text, self.captures["reexport"]))))


def _impl_of(site: Site) -> Site | None:
    return site.parent if site.parent and site.parent.node.type == "impl_item" else None


def _is_pub(site: Site) -> bool:
    # Not `pub(crate)` and the like, which have more text.
    return site.node.children[0].text == b"pub"
