"""JavaScript and TypeScript: modules by their import paths, in either module system."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from tree_sitter import Node

from sitdoc.folders import relative_name
from sitdoc.languages.javascript.reader import EcmaScriptReader
from sitdoc.pages.api import Item, Key, Module, key_of
from sitdoc.pages.outlines.base import BaseOutliner, children, field
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Span
from sitdoc.syntax.tree import code_children

_SUFFIX = re.compile(r"(\.d)?\.[cm]?[jt]sx?$", re.IGNORECASE)
_PRIVATE_STEP = re.compile(r"[_.]|(internals?|private)$")
_ABOUT_FILE = re.compile(r"@(file|fileoverview|overview|module|packageDocumentation)\b")
_DECLARATIONS = ("lexical_declaration", "variable_declaration")
_FIELDS = ("field_definition", "public_field_definition", "property_signature")
_REQUIRE = re.compile(r"""require\(\s*["']([^"']+)["']\s*\)(?:\.(\w+))?$""")
_COMMONJS_TARGET = re.compile(r"(?:module\.)?exports(?:\.([\w$]+))?$")
_DEFAULT = "default"


class Outliner(BaseOutliner):
    reader: EcmaScriptReader

    def describe_module(self) -> Module:
        key = self._key_of(self.path)
        opening = filter(lambda c: self.text(c).startswith("/**"), self.reader.opening_comments())
        about = next((each for each in opening if _ABOUT_FILE.search(self.text(each))), None)
        public = not any(map(_PRIVATE_STEP.match, key[1:] if _name_of(self.project) else key))
        doc = self.reader.block_doc(about).text if about else ""
        return self.new_module(key, "/".join(key) or "index", public, doc)

    def read(self) -> list[Module]:
        module = self.module
        super().read()
        for statement in self.reader.root.named_children:
            if statement.type == "import_statement":
                self._import(statement)
            elif statement.type == "export_statement":
                self._export(statement)
            elif statement.type in _DECLARATIONS:
                self._require(statement)
            elif statement.type == "expression_statement":
                self._export_commonjs(statement.named_children[0])
        module.imports.setdefault(_DEFAULT, module.key)
        return [module]

    def items(self, sites: list[Site]) -> list[Item]:
        """Send what is assigned to `Queue.prototype.push` to its type, and open objects up."""
        own, held = [], []
        for site in sites:
            path = self.reader.scope(site) if not site.parent and site.name else ()
            if site.role is Role.SCOPE:
                held += self._scope(site)
            elif path:
                self.module.extensions += [(path, item) for item in super().items([site])]
            else:
                own.append(site)
        return super().items(own) + held

    def item(self, site: Site) -> Item:
        item = super().item(site)
        if not site.parent and self._is_default(site):
            if item.name == _DEFAULT or item.name == "exports":
                item.name = self.text(site.part("name")) or (self.module.key or (_DEFAULT,))[-1]
            self.module.imports[_DEFAULT] = (*self.module.key, item.name)
            self.module.default_only = item.name
        return item

    def merge(self, first: Item, later: Item, site: Site) -> None:
        if first.is_type or later.is_type or first.kind == "property":
            super().merge(first, later, site)
        elif not self.reader.body(site):
            self.add_overload(first, later)
        elif not first.doc:
            first.doc, first.arguments = later.doc, later.arguments
        elif later.doc and not first.variants:
            first.variants.append(later)

    def is_public(self, site: Site) -> bool:
        if site.is_local or self.reader.name(site).startswith(("_", "#")):
            return False
        if site.parent:
            return self.reader.is_visible_member(site)
        return bool(self.reader.scope(site)) or self.reader.is_exported(site)

    def is_hidden(self, site: Site) -> bool:
        return False

    def kind(self, site: Site) -> str:
        return "type" if site.node.type == "type_alias_declaration" else super().kind(site)

    def header(self, site: Site) -> Span:
        is_alias = site.node.type == "type_alias_declaration" and not self.reader.body(site)
        outer = self.reader.outermost(site)
        start = site.node.start_byte
        if site.node.type == "variable_declarator" and outer != site.node:
            start = (field(outer, "declaration") or outer).start_byte
        elif decorators := children(site.node, "decorator"):
            start = (decorators[-1].next_sibling or site.node).start_byte
        return Span(start, site.node.end_byte if is_alias else super().header(site).end)

    def signature(self, site: Site) -> str:
        signature = super().signature(site)
        return f"{signature} …" if signature.endswith("=>") else signature

    def bases(self, site: Site) -> list[str]:
        names, pending = [], children(site.target, "class_heritage", "extends_type_clause")
        while pending:
            node = pending.pop()
            if node.type.endswith(("_heritage", "_clause")):
                pending += reversed(code_children(node))
            elif node.type != "type_arguments":
                names.append(self.reader.one_line(node))
        return names

    def variables(self, body: Node, owner: Site | None) -> Iterator[Item]:
        for node in body.named_children:
            name = field(node, "name", "property")
            if body.type == "enum_body" and not node.is_extra:
                yield self.variable(node, name or node, "member", True, None, field(node, "value"))
            elif node.type in _FIELDS and name and node.id not in self._defined:
                is_private = self.text(name).startswith(("_", "#")) or any(
                    self.text(each) == "private"
                    for each in children(node, "accessibility_modifier")
                )
                yield self._variable(node, name, "property", not is_private)
            elif not owner or owner.role is Role.SCOPE:
                yield from self._constants(node)

    def _constants(self, statement: Node) -> Iterator[Item]:
        declaration = field(statement, "declaration") or statement
        if declaration.type == "ambient_declaration":
            declaration = declaration.named_children[0]
        for node in children(declaration, "variable_declarator"):
            name = node.named_children[0]
            is_import = _REQUIRE.match(self.text(field(node, "value")))
            if name.type == "identifier" and not is_import and node.id not in self._defined:
                public = statement.type == "export_statement" and self.text(name)[0] != "_"
                yield self._variable(node, name, "constant", public)

    def _variable(self, node: Node, name: Node, kind: str, public: bool) -> Item:
        return self.variable(node, name, kind, public, field(node, "type"), field(node, "value"))

    @cached_property
    def _defined(self) -> set[int]:
        """The nodes that are definitions, which an object of plain values is not."""
        named = [site for site in self.reader.sites if site.role in (Role.FUNCTION, Role.TYPE)]
        return {each.node.id for site in named for each in (site, *site.ancestors())}

    def _scope(self, site: Site) -> list[Item]:
        """Return a namespace or an object of functions; a nameless one's members stand alone."""
        is_object, members = site.target.type == "object", self.items(site.children)
        if not is_object and (body := self.reader.body(site)):
            members = [*self.variables(body, site), *members]
        if not members:
            return []
        name, kind = self.reader.name(site), "object" if is_object else "namespace"
        if name in ("exports", _DEFAULT):
            return members
        holder = Item(name, kind, self.module, self.line(site.node), self.is_public(site))
        holder.doc, holder.is_type = self.doc(site), True
        holder.signatures = [f"{name} = {{ … }}" if is_object else f"namespace {name}"]
        for member in members:
            holder.adopt(member)
        return [holder]

    def _is_default(self, site: Site) -> bool:
        outer = self.reader.outermost(site)
        return any(child.type == _DEFAULT for child in outer.children) or (
            self.text(field(site.node, "left")) == "module.exports"
        )

    def _import(self, statement: Node) -> None:
        origin = self._origin(self.text(field(statement, "source"))[1:-1])
        for clause in children(statement, "import_clause"):
            for node in code_children(clause):
                if node.type == "identifier":
                    self.module.imports[self.text(node)] = (*origin, _DEFAULT)
                elif node.type == "namespace_import":
                    self.module.imports[self.text(node.named_children[0])] = origin
                for name, alias in self._specifiers(node):
                    self.module.imports[alias] = (*origin, name)

    def _export(self, statement: Node) -> None:
        source = field(statement, "source")
        origin = self._origin(self.text(source)[1:-1]) if source else self.module.key
        if source and any(child.type == "*" for child in statement.children):
            self._hand_on_all(origin)
        for node in code_children(statement):
            if node.type == "namespace_export":
                self._hand_on(self.text(node.children[-1]), origin)
            elif node.type == "identifier":
                self._hand_on(_DEFAULT, (*origin, self.text(node)))
            for name, alias in self._specifiers(node):
                self._hand_on(alias, (*origin, name))

    def _specifiers(self, clause: Node) -> Iterator[tuple[str, str]]:
        for node in children(clause, "import_specifier", "export_specifier"):
            yield self.text(field(node, "name")), self.text(field(node, "alias", "name"))

    def _require(self, declaration: Node) -> None:
        for declarator in children(declaration, "variable_declarator"):
            if found := _REQUIRE.match(self.text(field(declarator, "value"))):
                origin, pattern = self._origin(found[1]), declarator.named_children[0]
                if pattern.type == "identifier":
                    self.module.imports[self.text(pattern)] = (*origin, found[2] or _DEFAULT)
                for node in code_children(pattern):
                    name, alias = (self.text(field(node, f) or node) for f in ("key", "value"))
                    self.module.imports[alias] = (*origin, name)

    def _export_commonjs(self, assignment: Node) -> None:
        value = field(assignment, "right")
        while value and value.type == "assignment_expression":
            assignment, value = value, field(value, "right")
        target = _COMMONJS_TARGET.match(self.text(field(assignment, "left")))
        if not target or not value:
            return
        if origin := self._stands_for(value):
            if not target[1] and value.type != "identifier":
                self._hand_on_all(origin[:-1])
            self._hand_on(target[1] or _DEFAULT, origin)
        elif target[1] and assignment.id not in self._defined:
            self._export_value(assignment, field(field(assignment, "left"), "property"), value)
        for node in code_children(value) if value.type == "object" and not target[1] else ():
            if node.type == "spread_element":
                self._hand_on_all(self._stands_for(node.named_children[0])[:-1])
            elif origin := self._stands_for(field(node, "value") or node):
                self._hand_on(self.text(field(node, "key") or node), origin)
            elif node.type == "pair" and node.id not in self._defined:
                self._export_value(node, field(node, "key"), field(node, "value"))

    def _export_value(self, node: Node, name: Node | None, value: Node | None) -> None:
        public = not self.text(name).startswith("_")
        self.module.items.append(self.variable(node, name or node, "constant", public, None, value))

    def _stands_for(self, value: Node) -> Key:
        if value.type in ("identifier", "shorthand_property_identifier"):
            return (*self.module.key, self.text(value))
        found = _REQUIRE.match(self.text(value)) if value.type != "object" else None
        return (*self._origin(found[1]), found[2] or _DEFAULT) if found else ()

    def _hand_on(self, name: str, origin: Key) -> None:
        module = self.module
        if origin != (*module.key, name):
            module.imports[name] = origin
        own = module.by_name.get(origin[-1]) if origin and origin[:-1] == module.key else None
        if own and name not in (own.name, _DEFAULT) and own.name not in module.exports:
            own.public = False
        if name != _DEFAULT or own:
            module.exports.append(own.name if own and name == _DEFAULT else name)

    def _hand_on_all(self, origin: Key) -> None:
        self.module.wildcards.append(origin)
        self.module.exported_wildcards.append(origin)

    def _origin(self, specifier: str) -> Key:
        if not specifier.startswith("."):
            return key_of(specifier) if "@" not in specifier else (specifier,)
        return self._key_of(Path(os.path.normpath(self.path.parent / specifier)))

    def _key_of(self, path: Path) -> Key:
        steps = _SUFFIX.sub("", relative_name(path, self.project)).split("/")
        steps = steps[steps[0] in ("src", "lib", ".") :]
        steps = steps[:-1] if steps[-1:] == ["index"] else steps
        return (*filter(None, [_name_of(self.project)]), *steps)


@cache
def _name_of(project: Path) -> str:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return str(json.loads((project / "package.json").read_bytes())["name"])
    return ""
