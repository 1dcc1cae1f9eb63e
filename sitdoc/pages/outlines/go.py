"""Go: the files of a package share a page, and methods join their types across them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from tree_sitter import Node

from sitdoc.pages.api import Item, Key, Module
from sitdoc.pages.outlines.base import BaseOutliner, children, field
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Span

_MODULE_PATH = re.compile(r"""^module\s+"?([^\s"]+)""", re.MULTILINE)
_MAJOR_VERSION = re.compile(r"/v\d+$")
_NEVER_BUILT = re.compile(rb"^//(?:go:build| ?\+build) ignore\b", re.MULTILINE)
_KINDS = {"struct_type": "struct", "interface_type": "interface"}


class Outliner(BaseOutliner):
    def describe_module(self) -> Module:
        root, folder = self.reader.root, self.path.parent.relative_to(self.project).parts
        clauses = children(root, "package_clause")
        name = self.text(clauses[0].named_child(0)) if clauses else ""
        home = _module_path(self.project)
        title = "/".join((home, *folder) if home else (*folder[:-1], name))
        is_built = not _NEVER_BUILT.search(self.reader.source.code)
        public = is_built and name != "main" and "internal" not in folder
        module = self.new_module(self._key_of(title), title, public)
        doc = self.doc_above(clauses[0]) if clauses else ""
        module.doc = doc if "Copyright" not in doc.partition("\n")[0] else ""
        for statement in children(root, "import_declaration"):
            for spec in _specs(statement, "import_spec"):
                origin = self._key_of(self.text(field(spec, "path"))[1:-1])
                module.imports[self.text(field(spec, "name")) or origin[-1]] = origin
        return module

    def items(self, sites: list[Site]) -> list[Item]:
        for site in sites:
            if site.part("receiver"):
                self.module.extensions.append((self.reader.scope(site), self.item(site)))
        return super().items([site for site in sites if not site.part("receiver")])

    def is_public(self, site: Site) -> bool:
        return self.reader.name(site)[:1].isupper() and not site.is_local

    def kind(self, site: Site) -> str:
        underlying = site.part("type") if site.role is Role.TYPE else None
        return _KINDS.get(underlying.type, "type") if underlying else super().kind(site)

    def header(self, site: Site) -> Span:
        body = self.reader.body(site)
        if site.role is not Role.TYPE or not body:
            return super().header(site)
        return Span(
            site.node.start_byte, (body.children[0] if body.type in _KINDS else body).end_byte
        )

    def signature(self, site: Site) -> str:
        return "type " * (site.role is Role.TYPE) + super().signature(site)

    def bases(self, site: Site) -> list[str]:
        body = self.reader.body(site)
        embedded = [field(node, "type") for node in _fields(body) if not field(node, "name")]
        return [self.reader.one_line(node) for node in (*embedded, *children(body, "type_elem"))]

    def variables(self, body: Node, owner: Site | None) -> Iterator[Item]:
        for node in _fields(body):
            yield from self._declared(node, "field")
        for declaration in children(body, "const_declaration", "var_declaration"):
            is_constant, inherited = declaration.type == "const_declaration", ""
            for index, spec in enumerate(_specs(declaration, "const_spec", "var_spec")):
                for item in self._declared(spec, "constant" if is_constant else "variable"):
                    # A bare constant repeats the one above, as with `iota`.
                    item.type = inherited = item.type or ("" if item.value else inherited)
                    item.doc = item.doc or ("" if index else self.doc_above(declaration))
                    yield item

    def _declared(self, spec: Node, kind: str) -> Iterator[Item]:
        names = [name for name in spec.children_by_field_name("name") if name.is_named]
        values = field(spec, "value")
        for index, name in enumerate(names):
            has_own = values and values.named_child_count == len(names)
            value = values.named_child(index) if values and has_own else values
            public = self.text(name)[:1].isupper()
            yield self.variable(spec, name, kind, public, field(spec, "type"), value)

    def _key_of(self, import_path: str) -> Key:
        """Name this project's packages from the last step of its module's path."""
        home = _module_path(self.project)
        if home and f"{import_path}/".startswith(f"{home}/"):
            import_path = _MAJOR_VERSION.sub("", home).rpartition("/")[2] + import_path[len(home) :]
        return tuple(import_path.split("/"))


def _specs(declaration: Node, *types: str) -> list[Node]:
    lists = children(declaration, "import_spec_list", "var_spec_list")
    return children(lists[0] if lists else declaration, *types)


def _fields(body: Node | None) -> list[Node]:
    lists = children(body, "field_declaration_list")
    return children(lists[0], "field_declaration") if lists else []


@cache
def _module_path(project: Path) -> str:
    with suppress(OSError):
        if found := _MODULE_PATH.search((project / "go.mod").read_text("utf-8-sig", "replace")):
            return found[1]
    return ""
