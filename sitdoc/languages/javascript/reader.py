"""The definitions of JavaScript and TypeScript, as far as the two agree."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from tree_sitter import Node

from sitdoc.languages.javascript.comments import JSDocReader
from sitdoc.languages.javascript.exports import COMMONJS, exported_names
from sitdoc.syntax.definition import Kind, Signature, Skip
from sitdoc.syntax.limits import MAX_ANCESTORS
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Span
from sitdoc.syntax.tree import code_children, starting_in

_DECLARATIONS = frozenset({"lexical_declaration", "variable_declaration"})
_MEMBERS = frozenset(
    {
        *("method_definition", "method_signature", "abstract_method_signature"),
        *("field_definition", "public_field_definition", "pair"),
    }
)
_GLOBAL = re.compile(r"(window|globalThis|global|self)\.")
_NOTHING = re.compile(r"undefined$|void\b")
_STUB_STATEMENT = re.compile(r"throw\b|return undefined;?$")
_DEFAULT_ANSWER = re.compile(r"""return (null|true|false|this|0|\[\]|\{\}|''|"");?$""")
_PROTOCOL = re.compile(r"to(Locale)?String|toJSON|valueOf|\[Symbol\.\w+\]")
_HOOK_TAG = re.compile(r"@(abstract|virtual)\b")
_LONE_EXPORT = re.compile(rb"^([ \t]*export)([ \t]*\r?\n)", re.MULTILINE)
_TEST_FILE = re.compile(r"\.(test|spec|cy)\.\w+$|(^|/)__tests__/")
# These build an API's public description from the comments of decorated classes and methods.
_PUBLISHERS = frozenset(
    {"tsoa", "@tsoa/runtime", "@nestjs/swagger", "@nestia/core", "typescript-rest-swagger"}
)

# The site that holds a function, its dotted name there, and whether it is static.
_Key = tuple[Site | None, str, bool]


class EcmaScriptReader(JSDocReader):
    wrappers = _DECLARATIONS | {
        *("export_statement", "ambient_declaration", "expression_statement"),
        *("variable_declarator", "assignment_expression"),
    }

    def declared_parameters(self, site: Site) -> list[Node]:
        """Return a node for each argument that a caller passes, named or not."""
        lone = site.part("parameter")
        return [lone] if lone else code_children(site.part("parameters"))

    def parsable(self) -> bytes:
        # The grammar takes an `export` that has a line to itself for a variable.
        return _LONE_EXPORT.sub(lambda found: found[1].ljust(len(found[0])), super().parsable())

    def name(self, site: Site) -> str:
        return (self._path(site) or [self.text(site.name)])[-1]

    def scope(self, site: Site) -> tuple[str, ...]:
        outer = [name for each in list(site.ancestors())[::-1] for name in self._path(each)]
        return (*outer, *self._path(site)[:-1])

    def kind(self, site: Site) -> Kind:
        if site.role is Role.TYPE:
            return Kind.TYPE
        if self.modifiers(site) & {"get", "set"}:
            return Kind.PROPERTY
        if site.node.type.startswith("method") and self.name(site) == "constructor":
            return Kind.CONSTRUCTOR
        is_method = site.node.type in _MEMBERS or ".prototype." in self._assigned(site)
        return Kind.METHOD if is_method else Kind.FUNCTION

    def body(self, site: Site) -> Node | None:
        is_own_body = site.target.type in ("object", "object_type", "statement_block")
        return site.target if is_own_body else site.part("body")

    def outermost(self, site: Site) -> Node:
        node = site.node
        while (parent := node.parent) and parent.type in self.wrappers:
            # A doc above `const a = ..., b = ...` belongs to `a` alone.
            if parent.type in _DECLARATIONS and parent.named_child(0) != node:
                break
            node = parent
        return node

    def is_public(self, site: Site) -> bool:
        if site.is_local:
            return False
        *members, top = site, *site.ancestors()
        names = (*self.scope(site), self.name(site))
        return (
            not any(name.startswith(("_", "#")) for name in names)
            and all(map(self.is_visible_member, members))
            and self.is_exported(top)
            and not self.is_tagged_private(site)
        )

    def is_visible_member(self, site: Site) -> bool:
        return "private" not in self.modifiers(site)

    def is_exported(self, site: Site) -> bool:
        assigned = self._assigned(site)
        return (
            self._exported is None
            or self.outermost(site).type == "export_statement"
            or bool(COMMONJS.match(assigned) or _GLOBAL.match(assigned))
            or not self._exported.isdisjoint(self._path(site)[:1])
        )

    def signature(self, site: Site) -> Signature:
        if site.role is Role.TYPE:
            return Signature()
        if self.is_disguised(site):
            return Signature(takes_more=True, uncertain=True)
        signature, body = super().signature(site), self.body(site)
        is_expression = body is not None and body.type != "statement_block"
        results = [body] if is_expression else site.captures["return"]
        is_generator = any(child.type == "*" for child in site.target.children)
        named = [parameter for parameter in signature.parameters if not parameter.marker]
        return replace(
            signature,
            returns=not is_generator and not all(_NOTHING.match(self.text(r)) for r in results),
            takes_more=len(named) < len(self.declared_parameters(site))
            or self._hides_parameters(site),
            uncertain=self._is_decorated(site) or (not is_expression and self._is_stub(site)),
        )

    def _hides_parameters(self, site: Site) -> bool:
        """Tell whether a function reads `arguments`, is curried, or has a type of its own."""
        uses = starting_in(self.captures["arguments"], Span.of(site.node))
        body = self.body(site)
        is_curried = body is not None and body.type == "arrow_function"
        return bool(uses) or is_curried or site.node.child_by_field_name("type") is not None

    def _is_decorated(self, site: Site) -> bool:
        return self.source.code.startswith(b"@", self.anchor(site).start_byte)

    def _is_stub(self, site: Site) -> bool:
        """Tell whether a body only stands in for those of subclasses, which may take more."""
        statements = [self.text(each) for each in code_children(self.body(site))[:2]]
        if all(map(_STUB_STATEMENT.match, statements)):
            return True
        doc = self.doc(site)
        is_hook = _DEFAULT_ANSWER.match(statements[0]) or (doc and _HOOK_TAG.search(doc.text))
        return bool(is_hook) and self.kind(site) is Kind.METHOD

    def is_disguised(self, site: Site) -> bool:
        """Tell whether callers see only what a wrapper or a cast makes of a function."""
        return site.node.child_by_field_name("value") not in (None, site.target)

    def skip(self, site: Site) -> Skip | None:
        if _TEST_FILE.search("/".join(self.source.path.parts[-2:])):
            return Skip.TEST
        if self._imports_publisher and self._is_decorated(site):
            return Skip.ROUTE
        if "set" in self.modifiers(site) and any(
            "get" in self.modifiers(other) for other in self.namesakes(site)
        ):
            return Skip.SETTER
        return Skip.OVERRIDE if self._overrides(site) or self._is_protocol(site) else None

    def modifiers(self, site: Site) -> set[str]:
        """Return the words before a member's name, such as `static`, `get` and `private`."""
        if site.node.type not in _MEMBERS or not site.name:
            return set()
        before = (child for child in site.node.children if child.end_byte <= site.name.start_byte)
        return {word for child in before if not child.is_extra for word in self.text(child).split()}

    def namesakes(self, site: Site) -> list[Site]:
        """Return the functions that share a scope and a name with this one, itself included."""
        return self._functions.get(self._key(site.parent, site), [])

    def _key(self, holder: Site | None, site: Site) -> _Key:
        return holder, ".".join(self._path(site)), "static" in self.modifiers(site)

    def _overrides(self, site: Site) -> bool:
        """Tell whether a method says that it overrides, or a base in this file has it too."""
        if not site.parent or not site.is_member or self.kind(site) is Kind.CONSTRUCTOR:
            return False
        seen, pending = {site.parent}, [site.parent]
        while pending and len(seen) <= MAX_ANCESTORS:
            for base in self._bases[pending.pop()] - seen:
                if self._key(base, site) in self._functions:
                    return True
                seen.add(base)
                pending.append(base)
        return "override" in self.modifiers(site)

    def _is_protocol(self, site: Site) -> bool:
        """Tell whether the language says what a member is for, and no doc says more."""
        is_member = self.kind(site) in (Kind.METHOD, Kind.PROPERTY)
        is_instance = is_member and "static" not in self.modifiers(site)
        return is_instance and bool(_PROTOCOL.fullmatch(self.name(site))) and not self.doc(site)

    def _assigned(self, site: Site) -> str:
        """Return what a definition is assigned to, such as `Queue.prototype.push`."""
        if site.node.type == "call_expression":
            return self.one_line(site.name)
        return self.one_line(site.node.child_by_field_name("left"))

    def _path(self, site: Site) -> list[str]:
        """Return the names that a site adds to its scope: `Queue`, `push` for the above."""
        if assigned := self._assigned(site):
            exports = COMMONJS.match(assigned)
            steps = (
                step.strip() for step in assigned[exports.end() if exports else 0 :].split(".")
            )
            path = [step for step in steps if step not in ("", "this", "prototype")]
            own_name = site.part("name")
            return path or ([self.text(own_name)] if own_name else [])
        if not site.name or (site.name.type == "default" and site.role is Role.SCOPE):
            return []
        return [self.one_line(site.name).strip("'\"")]

    @cached_property
    def _functions(self) -> dict[_Key, list[Site]]:
        functions = defaultdict(list)
        for site in self.sites:
            if site.role is Role.FUNCTION:
                functions[self._key(site.parent, site)].append(site)
        return functions

    @cached_property
    def _bases(self) -> dict[Site, set[Site]]:
        """For each type, those in this file that it extends or implements."""
        types = [site for site in self.sites if site.role is Role.TYPE]
        by_name = {self.name(site): site for site in types}
        return {
            site: {by_name[name] for name in self._base_names(site) if name in by_name}
            for site in types
        }

    def _base_names(self, site: Site) -> list[str]:
        names = []
        pending = [n for n in site.target.children if n.type.endswith(("_heritage", "_clause"))]
        while pending:
            node = pending.pop()
            if node.type.endswith(("_heritage", "_clause", "generic_type")):
                pending += node.named_children
            else:
                names.append(self.text(node))
        return names

    @cached_property
    def _exported(self) -> frozenset[str] | None:
        return exported_names(self)

    @cached_property
    def _imports_publisher(self) -> bool:
        return any(self.text(source)[1:-1] in _PUBLISHERS for source in self.captures["import"])
