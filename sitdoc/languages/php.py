"""PHP."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import tree_sitter_php
from tree_sitter import Node

from sitdoc.languages.classes import ClassReader
from sitdoc.languages.php_bases import inherited_methods
from sitdoc.syntax.comments import block_comment
from sitdoc.syntax.definition import Parameter, Signature, Skip
from sitdoc.syntax.language import Language, Voice
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.tree import code_children, leaves

_DOC_OPENING = re.compile(rb"/\*\*[ \t\r\n]")
_TAG = re.compile(r"(?<![\w.])@([\w\\-]+)")
_INTERNAL_TAG = re.compile(r"^[ \t]*@internal\b", re.MULTILINE)
_BLANK_LINE = re.compile(rb"[ \t]*[\r\n]")
_HEADER_SIGN = re.compile(r"@(file|license)\b|\bcopyright\b|\bthis file\b", re.IGNORECASE)
_HEADER_TAGS = re.compile(
    r"file|(sub)?package|category|author|copyright|license|link|see|since|version"
)
_MARKUP = re.compile(r"@|(?<=\*)/|<(?=[A-Za-z/!?])|&(?=#?\w+;)")
# A plain type in a new doc would replace the exact one that analysers inherit from these.
_BUILT_IN_METHODS = {
    "ArrayAccess": {"offsetExists", "offsetGet", "offsetSet", "offsetUnset"},
    "Countable": {"count"},
    "Iterator": {"current", "key", "next", "rewind", "valid"},
    "IteratorAggregate": {"getIterator"},
    "JsonSerializable": {"jsonSerialize"},
}
# Robo, Drush and WP-CLI make a command of each public method, and its help from the docblock.
_COMMAND_BASES = frozenset({"Tasks", "DrushCommands", "WP_CLI_Command"})
_BASE_CLAUSES = ("base_clause", "class_interface_clause", "use_declaration")
_OWN_CLASS = frozenset({"this", "self", "static", "__CLASS__"})


class PhpReader(ClassReader):
    directive = re.compile(
        r"(//|#|/\*)\s*(@phpstan-ignore|@?phpcs:ignore|@codingStandardsIgnoreLine|@psalm-suppress"
        r"|@phan-suppress-next|@mago-|@?noinspection|nosemgrep|prettier-ignore|cspell:disable-next)"
    )
    annotation_skips: ClassVar = {
        Skip.OVERRIDE: r"Override|ReturnTypeWillChange",
        Skip.TEST: r"Test|(Before|After)(Class)?",
        Skip.ROUTE: r"Route|Get|Post|Put|Patch|Delete",
        Skip.SCHEMA: r"ApiResource|ApiProperty|Schema|OA\\\w+|Query|Mutation",
        Skip.TOOL: r"Mcp(Tool|Prompt|Resource\w*)",
    }

    def modifiers(self, site: Site) -> list[Node]:
        return [
            child
            for child in site.node.named_children
            if child.type == "attribute_list" or child.type.endswith("_modifier")
        ]

    def annotations(self, site: Site) -> list[str]:
        groups = code_children(site.part("attributes"))
        return [self.text(each.child(0)) for group in groups for each in code_children(group)]

    def bases(self, site: Site) -> list[str]:
        return [
            self.text(base).rpartition("\\")[2]
            for clause in (*site.node.named_children, *code_children(self.body(site)))
            if clause.type in _BASE_CLAUSES
            for base in code_children(clause)
            if base.type != "use_list"
        ]

    def is_constructor(self, site: Site) -> bool:
        return self.name(site).lower() == "__construct"

    def overrides(self, method: Site, owner: Site) -> bool:
        name = self.name(method)
        return (
            bool(self.inherited(method, owner))
            # PHP makes every class that has this method a `Stringable`.
            or (name == "__toString" and not self.doc(method))
            or any(name in _BUILT_IN_METHODS.get(base, ()) for base in self.ancestry(owner))
            or f"parent::{name}(" in self.text(self.body(method))
            or (self.name(owner) == self.source.path.stem and name in self._from_other_files)
        )

    def skip(self, site: Site) -> Skip | None:
        # What follows `__halt_compiler()` is data, such as a signed archive.
        if any(halt.start_byte < site.node.start_byte for halt in self.captures["halt"][:1]):
            return Skip.GENERATED
        owner = site.parent if site.parent and site.is_member else site
        is_command = site is owner or self.is_public(site)
        if is_command and _COMMAND_BASES.intersection(self.ancestry(owner)):
            return Skip.COMMAND
        names = {self.name(site), self.name(owner)}
        if self._reflected & (names | _OWN_CLASS if owner.role is Role.TYPE else names):
            return Skip.INTROSPECTED
        return super().skip(site)

    def is_public(self, site: Site) -> bool:
        if site.is_local or self.has_modifier(site, "private"):
            return False
        if not site.parent:
            return True
        if (doc := self.doc(site.parent)) and _INTERNAL_TAG.search(doc.text):
            return False
        is_enum = site.parent.node.type == "enum_declaration"
        is_final = is_enum or self.has_modifier(site.parent, "final")
        return not (is_final and self.has_modifier(site, "protected"))

    def parameters(self, site: Site) -> Iterator[Parameter]:
        for node in code_children(site.part("parameters")):
            variable = self.text(node.child_by_field_name("name"))
            by_reference = node.child_by_field_name("reference_modifier") or "&" in variable
            marker = "&" * bool(by_reference) + "..." * (node.type == "variadic_parameter") + "$"
            yield Parameter(
                variable.rpartition("$")[2],
                marker,
                self._type(node.child_by_field_name("type")),
                optional=node.child_by_field_name("default_value") is not None,
            )

    def signature(self, site: Site) -> Signature:
        if site.role is Role.TYPE:
            return Signature()
        parameters = tuple(self.parameters(site))
        # PHPDoc has no tag for yields: a generator is described by what it returns.
        return_type = self._type(site.part("return_type")) or (
            "\\Generator" if site.captures["yield"] else ""
        )
        returns = return_type.lower() not in ("void", "never") and bool(
            return_type or site.captures["return"]
        )
        return Signature(
            parameters=parameters,
            returns=returns,
            return_type=return_type,
            raises=tuple(name for name in self.raises(site) if name not in {*_OWN_CLASS, "parent"}),
            takes_more=bool(site.captures["hidden_arguments"])
            or any("..." in parameter.marker for parameter in parameters),
            uncertain=not return_type and self._is_stub(site),
        )

    def is_doc(self, comment: Node) -> bool:
        return bool(_DOC_OPENING.match(comment.text or b"")) and comment != self._file_header

    def _type(self, node: Node | None) -> str:
        pieces = (self.text(each) for each in leaves(node) if not each.is_extra) if node else ()
        return "".join(pieces)

    def _is_stub(self, site: Site) -> bool:
        statements = code_children(self.body(site))
        return all(self.text(statement).startswith("throw") for statement in statements)

    @cached_property
    def _file_header(self) -> Node | None:
        """The opening docblock, if it stands apart, speaks of the file and holds no annotation.

        PHP hands it to the first definition, but lets a docblock below it take its place.
        """
        first = next(
            (c for c in self.opening_comments() if _DOC_OPENING.match(c.text or b"")), None
        )
        if not first or not _BLANK_LINE.match(
            self.source.code, self.source.next_line(first.end_byte)
        ):
            return None
        text = self.text(first)
        only_file_tags = all(map(_HEADER_TAGS.fullmatch, _TAG.findall(text)))
        return first if only_file_tags and _HEADER_SIGN.search(text) else None

    @cached_property
    def _from_other_files(self) -> frozenset[str]:
        return inherited_methods(self.source.path, self.source.code.decode(errors="replace"))

    @cached_property
    def _reflected(self) -> set[str]:
        """The words in what the file reflects on, if it reads docblocks."""
        if not self.captures["reads_docblock"]:
            return set()
        return set(re.findall(r"\w+", " ".join(map(self.text, self.captures["reflected"]))))


def _escape(prose: str) -> str:
    # PHPUnit finds an annotation even in the middle of a word. Descriptions are Markdown.
    named = {"<": "&lt;", "&": "&amp;"}
    return _MARKUP.sub(lambda found: named.get(found[0], f"&#{ord(found[0])};"), prose)


PHP = Language(
    name="php",
    load_grammar=tree_sitter_php.language_php,
    query_files=("php.scm",),
    reader=PhpReader,
    conventions=("phpdoc",),
    voice=Voice.THIRD_PERSON,
    line_length=100,
    escape=_escape,
    delimit=block_comment,
    margin=len(" * "),
    surroundings=("<?php\n%s\n", "<?php\nclass Example {\n%s\n}\n"),
)
