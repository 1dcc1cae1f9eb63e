"""Java."""

import html
import re
from collections.abc import Iterator
from typing import ClassVar

import tree_sitter_java
from tree_sitter import Node

from sitdoc.languages.classes import ClassReader
from sitdoc.syntax.comments import block_comment, without_block_end
from sitdoc.syntax.definition import Doc, Parameter, Signature, Skip
from sitdoc.syntax.language import Language, Voice
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.tree import code_children

_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_INTERFACES = ("interface_declaration", "annotation_type_declaration")
_BASE_CLAUSES = ("superclass", "super_interfaces", "extends_interfaces")
_OBJECT_METHODS = frozenset({("toString",), ("hashCode",), ("clone",), ("equals", "Object")})
_HIDING_TAG = re.compile(r"^[ \t]*\{?@(hidden|hide)\b", re.MULTILINE)
_MARKDOWN_MARKER = re.compile(rb"///(?!/)[ \t]?")
# What `List` has to lose to be compared with `java.util.List<@Nullable T>`.
_ERASED = re.compile(r"<.*>|@[\w.]+|\b\w+\.(?!\.)|\s")


class JavaReader(ClassReader):
    directive = re.compile(
        r"/[/*]\s*(noinspection|nosemgrep|prettier-ignore|NOSONAR|@?SuppressWarnings"
        r"|SUPPRESS CHECKSTYLE|CHECKSTYLE[. ](SUPPRESS|IGNORE)|cspell:disable-next|codeql\[)"
    )
    annotation_skips: ClassVar = {
        Skip.OVERRIDE: r"Override",
        Skip.GENERATED: r"Generated",
        Skip.TEST: r"(Parameterized|Repeated)?Test|Test(Factory|Template)"
        r"|(Before|After)(Each|All|Class|Method|Suite|Test)",
        # Maven makes a goal's help from its Javadoc.
        Skip.COMMAND: r"Mojo",
        Skip.ROUTE: r"(Request|Get|Post|Put|Patch|Delete)Mapping|RestController"
        r"|GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Path",
        Skip.SCHEMA: r"Schema|ApiModel(Property)?|ConfigurationProperties|Config(Mapping|Root)",
    }

    def modifiers(self, site: Site) -> list[Node]:
        first = site.node.child(0)
        return first.children if first and first.type == "modifiers" else []

    def annotations(self, site: Site) -> list[str]:
        names = (modifier.child_by_field_name("name") for modifier in self.modifiers(site))
        return [self.text(name) for name in names if name]

    def bases(self, site: Site) -> list[str]:
        clauses = (c for c in code_children(site.node) if c.type in _BASE_CLAUSES)
        return [
            _erased(self.one_line(base))
            for clause in clauses
            for child in code_children(clause)
            for base in (code_children(child) if child.type == "type_list" else [child])
        ]

    def is_constructor(self, site: Site) -> bool:
        return site.node.type in _CONSTRUCTORS

    def overrides(self, method: Site, owner: Site) -> bool:
        types = self._erased_types(method)
        if (self.name(method), *types) in _OBJECT_METHODS:
            return True
        return not self.has_modifier(method, "static") and any(
            self._accepts(inherited, types) for inherited in self.inherited(method, owner)
        )

    def is_public(self, site: Site) -> bool:
        return not site.is_local and all(map(self.is_exposed, (site, *site.ancestors())))

    def parameters(self, site: Site) -> Iterator[Parameter]:
        # A compact constructor takes its record's components.
        is_compact = site.node.type == "compact_constructor_declaration"
        declaring = site.parent if is_compact and site.parent else site
        for node in code_children(declaring.part("parameters")):
            if node.type == "formal_parameter":
                name, *pieces = map(node.child_by_field_name, ("name", "type", "dimensions"))
                # The grammar takes an annotated receiver for a parameter.
                if self.text(name) != "this":
                    yield Parameter(self.text(name), type="".join(map(self.one_line, pieces)))
            elif node.type == "spread_parameter":
                *leading, declarator = code_children(node)
                element = next(each for each in leading if each.type != "modifiers")
                yield Parameter(self.text(declarator), type=f"{self.one_line(element)}...")

    def signature(self, site: Site) -> Signature:
        return_type = self.one_line(site.part("type")) + self.one_line(site.part("dimensions"))
        return Signature(
            parameters=tuple(self.parameters(site)),
            type_parameters=self._type_parameters(site),
            returns=return_type not in ("", "void"),
            return_type=return_type,
            raises=self.raises(site) if site.role is Role.FUNCTION else (),
        )

    def raises(self, site: Site) -> tuple[str, ...]:
        # In code that compiles, whatever escapes is unchecked or declared, as doclint demands;
        # Lombok lifts that rule.
        if any(name.endswith("SneakyThrows") for name in self.annotations(site)):
            return tuple(map(self.text, site.captures["declared"]))
        unlisted = {"AssertionError", *(self.name(local) for local in site.children)}
        return tuple("".join(name.split()) for name in super().raises(site) if name not in unlisted)

    def doc(self, site: Site) -> Doc | None:
        """Read a Javadoc comment, or the `///` lines that Java 23 takes for one."""
        if doc := super().doc(site):
            return doc
        touching = self.comments_touching(site.node.start_byte)
        markdown = [comment for comment in touching if _MARKDOWN_MARKER.match(comment.text or b"")]
        return self.line_doc(markdown, _MARKDOWN_MARKER) if markdown else None

    def is_doc(self, comment: Node) -> bool:
        # javac takes a banner of stars for a doc too.
        return self.text(comment).startswith("/**") and self.text(comment) != "/**/"

    def is_exposed(self, site: Site) -> bool:
        if site.role is Role.TYPE and (doc := self.doc(site)) and _HIDING_TAG.search(doc.text):
            return False
        if site.parent and site.parent.node.type in _INTERFACES:
            return not self.has_modifier(site, "private")
        return self.has_modifier(site, "public", "protected")

    def _type_parameters(self, site: Site) -> tuple[str, ...]:
        return tuple(
            self.text(child)
            for parameter in code_children(site.part("type_parameters"))
            for child in parameter.named_children
            if child.type == "type_identifier"
        )

    def _erased_types(self, method: Site) -> list[str]:
        return [_erased(parameter.type) for parameter in self.parameters(method)]

    def _accepts(self, inherited: Site, types: list[str]) -> bool:
        """Tell whether a method with these parameter types overrides, rather than overloads."""
        declared = self._erased_types(inherited)
        variables = self._type_parameters(inherited.parent or inherited)
        return len(declared) == len(types) and all(
            theirs == ours or theirs.rstrip("[]") in variables
            for theirs, ours in zip(declared, types, strict=True)
        )


def _erased(type_name: str) -> str:
    return _ERASED.sub("", type_name).replace("...", "[]")


def _escape(prose: str) -> str:
    inert = html.escape(prose, quote=False).replace("@", "&#64;")
    return _without_codes(without_block_end(inert))


def _without_codes(text: str) -> str:
    # javac reads a backslash and `u` as a character's code, even inside a comment.
    return text.replace("\\u", "&#92;u")


JAVA = Language(
    name="java",
    load_grammar=tree_sitter_java.language,
    query_files=("java.scm",),
    reader=JavaReader,
    conventions=("javadoc",),
    voice=Voice.THIRD_PERSON,
    line_length=100,
    escape=_escape,
    delimit=lambda lines, width: block_comment(list(map(_without_codes, lines)), width),
    margin=len(" * "),
    surroundings=("class Example {\n%s\n}\n",),
)
