"""Ruby's definitions."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from operator import attrgetter

from tree_sitter import Node

from sitdoc.languages.ruby.core import is_core_method
from sitdoc.languages.ruby.inheritance import file_stem, methods_of
from sitdoc.languages.ruby.results import ends_in_value
from sitdoc.languages.ruby.sorbet import Sig, is_sig
from sitdoc.languages.ruby.visibility import Visibility
from sitdoc.syntax.comments import CommentReader
from sitdoc.syntax.definition import Doc, Kind, Parameter, Signature, Skip, Slot
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Span
from sitdoc.syntax.tree import code_children, extent

_MARKER = re.compile(rb"#+ ?")
_SPLATS = {"splat_parameter": "*", "hash_splat_parameter": "**", "block_parameter": "&"}
# Comments that speak of the file or of a region, and so stay apart from any doc.
_STANDALONE = re.compile(
    r"#(?:!|\s*(?:-\*-|vim?:|(?:(?:en)?coding|frozen.string.literal|warn.indent|typed|rbs_inline"
    r"|shareable.constant.value)\s*[:=]\s*[\w-]+\s*$|(?:rubocop|standard) ?: ?enable\b"
    r"|@!?(?:end)?group\b|:(?:startdoc|stopdoc|enddoc|section|nocov):|\+\+\s*$|--\s*$))",
    re.IGNORECASE,
)
_LICENCE = re.compile(r"copyright|licen[sc]e|\(c\)", re.IGNORECASE)
_LICENCE_LINES = 5
_NODOC = re.compile(r"(?<![\w:]):nodoc:(\s+all\b)?")
_PRIVATE_TAG = re.compile(r"^@(?:api +)?private\b", re.MULTILINE)
_TEST_FILE = re.compile(r"(?:^|/)(test|spec)/(?:.*/)?(?:\1_[^/]*|[^/]*_\1\.rb)$")
_EXAMPLE_GROUP = re.compile(rb"^(?:RSpec\.)?describe[ (]", re.MULTILINE)
_TEST_BASE = re.compile(r"(?:Test|TestCase|Spec)$")
_HOLDS_METHODS = frozenset({"method", "singleton_method", "singleton_class"})
_NOT_WORTH_LISTING = frozenset({"NotImplementedError"})


class RubyReader(CommentReader):
    prefixes = frozenset({"call"})
    directive = re.compile(
        r"#(?:: |\s*(?:(?:rubocop|standard|steep|sitdoc) ?:(?! ?enable)|:reek:|:nodoc:|@rbs\b|$))"
    )

    def outermost(self, site: Site) -> Node:
        """Return a definition with the calls that it is handed to, as in `private def`."""
        node = site.node
        while (arguments := node.parent) and arguments.type == "argument_list":
            if not arguments.parent or arguments.start_byte != node.start_byte:
                break
            node = arguments.parent
        return node

    def is_prefix(self, node: Node) -> bool:
        return is_sig(node)

    def scope(self, site: Site) -> tuple[str, ...]:
        named = [outer for outer in site.ancestors() if outer.name][::-1]
        names = [name for outer in named for name in (*self._path(outer), self.name(outer))]
        return (*names, *self._path(site))

    def kind(self, site: Site) -> Kind:
        if site.role is Role.TYPE:
            return Kind.TYPE
        if self.name(site) == "initialize":
            return Kind.CONSTRUCTOR
        in_class = site.parent and site.parent.role is not Role.FUNCTION
        return Kind.METHOD if in_class or site.part("object") else Kind.FUNCTION

    def owner(self, site: Site) -> str:
        outer = next((each for each in site.ancestors() if each.name), None)
        if not outer or outer.role is Role.FUNCTION:
            return ""
        keyword = "module" if outer.node.type == "module" else "class"
        name = self.text(outer.part("name") or outer.name)
        return f"{keyword} {name} {self.one_line(outer.part('superclass'))}".rstrip()

    def header_end(self, site: Site) -> int:
        superclass = site.part("superclass")
        return superclass.end_byte if superclass else super().header_end(site)

    def is_public(self, site: Site) -> bool:
        if site.is_local or self._is_test_file:
            return False
        family = (site, *site.ancestors())
        return not any(self._visibility.is_private(s) or s in self._tagged_private for s in family)

    def parameters(self, site: Site) -> Iterator[Parameter]:
        types = self._sig(site).parameter_types
        for node in code_children(site.part("parameters")):
            if name := self.text(node if node.type == "identifier" else _field(node, "name")):
                is_optional = _field(node, "value") is not None
                yield Parameter(name, _SPLATS.get(node.type, ""), types.get(name, ""), is_optional)

    def signature(self, site: Site) -> Signature:
        signature = super().signature(site)
        if site.role is Role.TYPE:
            return signature
        name, declared = self.name(site), self._sig(site).return_type
        is_stub = not self.body(site) or not _NOT_WORTH_LISTING.isdisjoint(signature.raises)
        if declared:
            returns = declared not in ("void", "T.noreturn")
        elif name == "initialize" or name == "[]=" or _is_setter(site):
            returns = False
        else:
            returns = signature.returns or name.endswith("?") or ends_in_value(self.body(site))
        kinds = {node.type for node in code_children(site.part("parameters"))}
        yielded = code_children(next(iter(site.captures["yield"]), None))
        return replace(
            signature,
            returns=returns,
            return_type=declared or ("Boolean" if name.endswith("?") else ""),
            yield_type=", ".join(
                self.text(n) if n.type == "identifier" else "value" for n in yielded
            ),
            raises=tuple(each for each in signature.raises if each not in _NOT_WORTH_LISTING),
            takes_more=bool(kinds - {"identifier", "optional_parameter", "keyword_parameter"}),
            uncertain=is_stub,
        )

    def may_catch(self, guarded: Node, raised: Node) -> bool:
        part = guarded.child_with_descendant(raised)
        return not part or part.type not in ("rescue", "else", "ensure")

    def doc(self, site: Site) -> Doc | None:
        starts = dict.fromkeys(n.start_byte for n in (self.anchor(site), self.outermost(site)))
        return next(filter(None, map(self._doc_above, starts)), None)

    def slot(self, site: Site) -> Slot | None:
        start = self.anchor(site).start_byte
        if not self.source.starts_line(start):
            return None
        slot = super().slot(site)
        # Without a blank line, YARD would take a magic comment for the start of the doc.
        if slot and self.comments_touching(slot.span.start):
            return replace(slot, before="\n")
        return slot

    def skip(self, site: Site) -> Skip | None:
        family = (site, *site.ancestors())
        if self._is_hidden(site) or any(map(self._visibility.is_switched_off, family)):
            return Skip.HIDDEN
        if any(map(self._is_test, family[:2])):
            return Skip.TEST
        if site.role is Role.TYPE:
            return Skip.NAMESPACE if self._is_namespace(site) else None
        if _is_setter(site) and self._visibility.has_getter(site):
            return Skip.SETTER
        overrides = site.captures["super"] or self._sig(site).overrides or self._is_inherited(site)
        return Skip.OVERRIDE if overrides and self.name(site) != "initialize" else None

    def _is_inherited(self, site: Site) -> bool:
        # An override with a doc of its own is still compared with it.
        if not site.parent or self.doc(site):
            return False
        superclass = self.text(site.parent.part("superclass")).lstrip("< ")
        name = "self." * bool(site.part("object")) + self.name(site)
        if site.parent.node.type != "singleton_class" and is_core_method(name, superclass):
            return True
        return name in methods_of(superclass, self.source.path, len(self.scope(site)))

    def _doc_above(self, start: int) -> Doc | None:
        comments = self.comments_touching(start)
        # YARD and RDoc both look past one blank line.
        if not comments and (above := self.comments_above(start)):
            last = above[-1]
            if len(self.source.lines(Span(extent(last).end, start))) == 3:
                comments = [*self.comments_touching(last.start_byte), last]
                if any(
                    _LICENCE.search(self.text(comment)) for comment in comments[:_LICENCE_LINES]
                ):
                    return None
        comments = [each for each in comments if not _STANDALONE.match(self.text(each))]
        words = [each for each in comments if not self.directive.match(self.text(each))]
        if not words:
            return None
        if self.text(words[-1]).startswith("=begin"):
            span = extent(words[-1])
            return self.doc_from(span, self.source.lines(span)[1:-1])
        return self.line_doc(comments[: comments.index(words[-1]) + 1], _MARKER)

    def _is_hidden(self, site: Site) -> bool:
        """Apply `:nodoc:`, which hides a class's methods too, and with `all` its classes."""
        marks = self._nodocs
        holder = next((outer for outer in site.ancestors() if outer.name), None)
        hides_methods = site.role is Role.FUNCTION and holder in marks
        return site in marks or hides_methods or any(map(marks.get, site.ancestors()))

    def _is_test(self, site: Site) -> bool:
        if not _TEST_BASE.search(self.text(site.part("superclass"))):
            return False
        name = self.name(site)
        return name != "TestCase" and (name.startswith("Test") or name.endswith(("Test", "Spec")))

    def _is_namespace(self, site: Site) -> bool:
        """Tell whether a module has no methods, or a class nothing but other classes."""
        if site.node.type == "module":
            return not any(child.node.type in _HOLDS_METHODS for child in site.children)
        kinds = {statement.type for statement in code_children(self.body(site))}
        # A file in the class's own folder only reopens it, even if it repeats the superclass.
        is_reopened = self.source.path.absolute().parent.name == file_stem(self.name(site))
        is_declared = site.part("superclass") and not is_reopened
        return bool(kinds) and kinds <= {"class", "module"} and not is_declared

    def _sig(self, site: Site) -> Sig:
        return Sig(self, self.anchor(site))

    def _path(self, site: Site) -> list[str]:
        """Return `A` and `B` for `class A::B::C` and for `def A.c`."""
        name = site.part("name")
        prefix = self.text(site.part("object") or (name and _field(name, "scope")))
        return [part for part in prefix.split("::") if part not in ("", "self")]

    @cached_property
    def _is_test_file(self) -> bool:
        path = self.source.path.as_posix()
        # Outside a test folder the name is not enough: `gem_spec.rb` may be a library's own code.
        return bool(_TEST_FILE.search(path)) or (
            path.endswith(("_test.rb", "_spec.rb"))
            and bool(_EXAMPLE_GROUP.search(self.source.code) or any(map(self._is_test, self.sites)))
        )

    @cached_property
    def _nodocs(self) -> dict[Site, bool]:
        """The definitions marked `:nodoc:`, and whether `all` follows."""
        marks = {}
        for site in self.sites if b":nodoc:" in self.source.code else ():
            if site.name:
                comments = self.header_comments(site)
                if found := _NODOC.search("\n".join(map(self.text, comments))):
                    marks[site] = bool(found[1])
        return marks

    @cached_property
    def _tagged_private(self) -> set[Site]:
        """The definitions under YARD's `@api private` or `@private`, or in an `if` that is."""
        tagged = {site for site in self.sites if site.name and _is_private(self.doc(site))}
        for condition in self.captures["condition"]:
            if _is_private(self._doc_above(condition.start_byte)):
                tagged.update(self._sites_in(condition))
        return tagged

    def _sites_in(self, node: Node) -> list[Site]:
        start, end = (
            bisect_left(self.sites, offset, key=attrgetter("node.start_byte"))
            for offset in node.byte_range
        )
        return self.sites[start:end]

    @cached_property
    def _visibility(self) -> Visibility:
        return Visibility(self)


def _field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def _is_private(doc: Doc | None) -> bool:
    return bool(doc and _PRIVATE_TAG.search(doc.text))


def _is_setter(site: Site) -> bool:
    return site.name is not None and site.name.type == "setter"
