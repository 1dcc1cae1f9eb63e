"""TypeScript's definitions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node, Tree

from sitdoc.languages.javascript.reader import EcmaScriptReader
from sitdoc.languages.typescript.parsing import parse_patched, unread_bytes
from sitdoc.syntax.definition import Kind, Parameter, Signature, Skip
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.tree import code_children

_NO_RESULT = re.compile(r"void|never|undefined|Promise<(void|never|undefined)>|asserts .*")
_NAMESPACES = ("internal_module", "module")
_DECLARATION_FILE = re.compile(r"\.d\.[cm]?ts$")


class TypeScriptReader(EcmaScriptReader):
    prefixes = frozenset({"decorator"})

    def parse(self) -> Tree:
        tree = super().parse()
        if not tree.root_node.has_error:
            return tree
        return min(parse_patched(self.language.grammar, self.parsable()), tree, key=unread_bytes)

    def declared_parameters(self, site: Site) -> list[Node]:
        nodes = super().declared_parameters(site)
        return [node for node in nodes if self.text(node.child_by_field_name("pattern")) != "this"]

    def parameters(self, site: Site) -> Iterator[Parameter]:
        for node in self.declared_parameters(site):
            pattern = node.child_by_field_name("pattern") or node
            is_rest = pattern.type == "rest_pattern"
            name = code_children(pattern)[0] if is_rest else pattern
            if name.type == "identifier":
                yield Parameter(
                    self.text(name),
                    marker="..." if is_rest else "",
                    type=self._annotation(node.child_by_field_name("type")),
                    optional=node.type == "optional_parameter"
                    or node.child_by_field_name("value") is not None,
                )

    def signature(self, site: Site) -> Signature:
        signature = super().signature(site)
        if site.role is Role.TYPE or self.is_disguised(site):
            return signature
        return_type = self._annotation(site.part("return_type"))
        returns = signature.returns or (signature.uncertain and bool(return_type))
        return replace(
            signature,
            returns=returns and not _NO_RESULT.fullmatch(return_type),
            return_type=return_type,
        )

    def is_visible_member(self, site: Site) -> bool:
        if site.parent and site.parent.node.type in _NAMESPACES:
            return self.outermost(site).type == "export_statement" or self._is_ambient(site)
        return super().is_visible_member(site)

    def is_exported(self, site: Site) -> bool:
        extends_other_module = site.name is not None and site.name.type in ("global", "string")
        return extends_other_module or super().is_exported(site)

    def skip(self, site: Site) -> Skip | None:
        return super().skip(site) or (Skip.OVERLOAD if self._defers_to_overload(site) else None)

    def _defers_to_overload(self, site: Site) -> bool:
        """Callers see only the signatures, and editors fall back on the first one's doc."""
        if site.role is Role.TYPE or self.kind(site) is Kind.PROPERTY:
            return False
        overloads = self.namesakes(site)
        if self.body(overloads[0]) or (self.doc(site) and not self.body(site)):
            return False
        return site is not overloads[0] or any(map(self.doc, overloads))

    def _is_ambient(self, site: Site) -> bool:
        return bool(_DECLARATION_FILE.search(self.source.path.name)) or any(
            (parent := outer.node.parent) and parent.type == "ambient_declaration"
            for outer in site.ancestors()
        )

    def _annotation(self, node: Node | None) -> str:
        return self.one_line(node).removeprefix(":").strip()
