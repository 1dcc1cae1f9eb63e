"""Rust: the tree of modules, `pub use`, and `impl` blocks wherever they stand."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tree_sitter import Node

from sitdoc.pages.api import Item, Key, Module, key_of
from sitdoc.pages.outlines.base import BaseOutliner, children, field
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Span
from sitdoc.syntax.tree import code_children
from sitdoc.tool_settings import tables_in, value_at

_INNER_DOC = re.compile(r"//! ?|/\*!|\*/$")
_PATH = re.compile(r"(?:\w+::)+\w+")
# Macros such as `cfg_if!` hold declarations that the grammar leaves as tokens.
_MOD_IN_MACRO = re.compile(r"^\s*(?:pub\([\w :]+\)\s+)?mod (\w+);", re.MULTILINE)
_USE_IN_MACRO = re.compile(r"^\s*pub use ([\w:]+?)(?:::\{([\w\s,]*)\})?;", re.MULTILINE)


class Outliner(BaseOutliner):
    def describe_module(self) -> Module:
        steps = self.path.relative_to(self.project).with_suffix("").parts
        steps = steps[steps[0] == "src" and len(steps) > 1 :]
        is_binary = steps[0] in ("bin", "main") and (self.project / "src" / "lib.rs").exists()
        is_root = steps[-1] == "mod" or (steps in (("lib",), ("main",)) and not is_binary)
        key = (_crate_name(self.project), *(steps[:-1] if is_root else steps))
        return self.new_module(key, "::".join(key), not is_binary)

    def read(self) -> list[Module]:
        return self._read(self.module, self.reader.root, self.top_sites)

    def is_public(self, site: Site) -> bool:
        return not site.is_local and (site.is_member or _is_pub(site.node))

    def header(self, site: Site) -> Span:
        body = self.reader.body(site)
        is_tuple = body is not None and body.type == "ordered_field_declaration_list"
        return Span.of(site.node) if is_tuple else super().header(site)

    def bases(self, site: Site) -> list[str]:
        bounds = [b for b in code_children(site.part("bounds")) if b.type != "lifetime"]
        derived = re.findall(r"#\[derive\(([^)]*)\)", self._attributes(site))
        return [*map(self.reader.one_line, bounds), *re.findall(r"[\w:]+", " ".join(derived))]

    def variables(self, body: Node, owner: Site | None) -> Iterator[Item]:
        kinds = {"const_item": "constant", "static_item": "static", "field_declaration": "field"}
        for node in children(body, *kinds, "enum_variant"):
            public = _is_pub(node) or (owner is not None and owner.node.type != "struct_item")
            yield self.variable(
                node,
                field(node, "name") or node,
                kinds.get(node.type, "variant"),
                public and not self.is_hidden(Site(Role.TYPE, node, node, field(node, "name"))),
                field(node, "type", "body"),
                field(node, "value"),
            )

    def _read(self, module: Module, body: Node, sites: list[Site]) -> list[Module]:
        self.module, modules = module, [module]
        inner = (each for each in body.named_children if each.is_extra and field(each, "inner"))
        module.doc += "\n".join(_INNER_DOC.sub("", self.text(each).rstrip()) for each in inner)
        module.items += [*self.variables(body, None), *self.items(sites)]
        module.imports |= {"crate": module.key[:1], "self": module.key, "super": module.key[:-1]}
        # In the 2015 edition a path starts from the crate's root.
        module.wildcards.append(module.key[:1])
        for statement in children(body, "use_declaration"):
            site = Site(Role.TYPE, statement, statement, None)
            is_pub = _is_pub(statement) and not self.is_hidden(site)
            self._use(field(statement, "argument"), (), is_pub)
        for macro in map(self.text, children(body, "macro_invocation")):
            module.private_submodules += _MOD_IN_MACRO.findall(macro)
            for path, names in _USE_IN_MACRO.findall(macro):
                for steps in [(name,) for name in re.findall(r"\w+", names)] or [()]:
                    self._bind(key_of(path) + steps, "", is_pub=True)
        for definition in children(body, "macro_definition"):
            self._export_macro(definition)
        for site in sites:
            if site.node.type == "impl_item" and not self.is_hidden(site):
                self._implement(site)
        for site in (each for each in sites if each.node.type == "mod_item"):
            name = self.reader.name(site)
            if not _is_pub(site.node) or self.is_hidden(site):
                module.private_submodules.append(name)
            if block := site.part("body"):
                key = (*module.key, name)
                submodule = self.new_module(key, "::".join(key), module.public)
                submodule.doc = self.doc_above(site.node)
                modules += self._read(submodule, block, site.children)
        return modules

    def _export_macro(self, definition: Node) -> None:
        """Under `#[macro_export]` a macro belongs to the crate's root, wherever it stands."""
        name = field(definition, "name") or definition
        site = Site(Role.TYPE, definition, definition, name)
        if "#[macro_export" in self._attributes(site) and not self.is_hidden(site):
            macro = self.variable(definition, name, "macro", public=True)
            macro.signatures = [f"macro_rules! {macro.name}"]
            macro.name += "!"
            self.module.extensions.append((("crate",), macro))

    def _attributes(self, site: Site) -> str:
        span = Span(self.reader.anchor(site).start_byte, site.node.start_byte)
        return self.reader.source.text(span)

    def _implement(self, impl: Site) -> None:
        path = _PATH.match(self.text(impl.part("type")))
        name, body = key_of(path[0]) if path else (self.reader.name(impl),), impl.part("body")
        if trait := impl.part("trait"):
            self.module.implementations.append((name, self.reader.one_line(trait)))
        elif body:
            members = [*self.variables(body, None), *self.items(impl.children)]
            self.module.extensions += [(name, member) for member in members]

    def _use(self, tree: Node | None, prefix: Key, is_pub: bool) -> None:
        if not tree:
            return
        if tree.type in ("use_list", "scoped_use_list"):
            path = prefix + key_of(self.text(field(tree, "path")))
            for branch in code_children(field(tree, "list") or tree):
                self._use(branch, path, is_pub)
        else:
            steps = key_of(self.text(field(tree, "path") if tree.type == "use_as_clause" else tree))
            steps = () if prefix and steps == ("self",) else steps
            self._bind(prefix + steps, self.text(field(tree, "alias")), is_pub)

    def _bind(self, path: Key, alias: str, is_pub: bool) -> None:
        # Every path starts from a name in this module, if only `crate`, unless it leaves the crate.
        module, origin = self.module, self.module.key + path
        if len(path) > 1 and path[0] in ("crate", "self", "super"):
            # Spelled out, so that in `pub use self::parse::parse` the first is the module.
            origin = module.imports[path[0]] + path[1:]
        if path[-1:] == ("*",):
            module.wildcards.insert(0, origin[:-1])
            module.exported_wildcards += [origin[:-1]] * is_pub
        elif path and (name := alias or path[-1]) != "_":
            module.imports.setdefault(name, origin)
            module.exports += [name] * is_pub


def _is_pub(node: Node) -> bool:
    return node.children[0].text == b"pub"


@cache
def _crate_name(project: Path) -> str:
    manifest = tables_in(project / "Cargo.toml")
    name = value_at(manifest, "lib", "name") or value_at(manifest, "package", "name") or "crate"
    return str(name).replace("-", "_")
