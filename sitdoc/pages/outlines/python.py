"""Python: modules by their import names, `__all__`, and docs on variables."""

import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from tree_sitter import Node

from sitdoc.folders import project_root
from sitdoc.languages.python.placement import docstring_pieces, is_plain_string
from sitdoc.pages.api import Item, Key, Module, key_of
from sitdoc.pages.outlines.base import BaseOutliner, children, field, is_project, root_of
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Span
from sitdoc.syntax.tree import code_children, leaves

_SOURCE_FOLDERS = ("src", "lib", "python", "source")
_BRANCHES = frozenset(
    {"if_statement", "elif_clause", "else_clause", "try_statement", "except_clause", "block"}
)
_CHANGES_ALL = re.compile(r"__all__\s*(?:[:=]|\+=|\.(?:extend|append)\b)")
_TYPE_VARIABLE = re.compile(r"(?:\w+\.)?(?:TypeVar|TypeVarTuple|ParamSpec)\(")
_ESCAPE = re.compile(
    r"""\\(?:[\n\\'"nt]|[bf](?=\n)|u[\dA-Fa-f]{4}|U[\dA-Fa-f]{8}|N\{[A-Za-z -]+\})"""
)
_DATACLASS = re.compile(r"@(?:dataclasses\.)?dataclass\b(?![^@]*init ?= ?False)")
_OVERLOAD = re.compile(r"@(?:\w+\.)?overload\b")
_KINDS = {"classmethod": "class method", "staticmethod": "static method", "property": "property"}
_DECORATOR_KIND = re.compile(rf"@[\w.]*({'|'.join(_KINDS)})\b")


class Outliner(BaseOutliner):
    def describe_module(self) -> Module:
        key = _package_of(self.path.parent) + (() if self._is_package else (self.path.stem,))
        code = self.reader.source.code
        is_test = self.path.stem == "tests" and (b"TestCase" in code or b"pytest" in code)
        public = not is_test and not any(step.startswith("_") for step in key)
        doc = self._evaluated(docstring_pieces(self.reader.root))
        return self.new_module(key, ".".join(key) or self.path.parent.name, public, doc)

    def read(self) -> list[Module]:
        for statement in self._top_level:
            if statement.type in ("import_statement", "import_from_statement"):
                self._import(statement)
        if self._all is not None:
            self.module.exports = list(self._all)
        return super().read()

    def is_public(self, site: Site) -> bool:
        return self._is_offered(self.reader.name(site), site.parent) and not site.is_local

    def is_hidden(self, site: Site) -> bool:
        return False

    def item(self, site: Site) -> Item:
        item = super().item(site)
        item.is_special = _is_special(item.name) and item.kind == "method"
        item.is_special &= item.name != "__call__"
        if _OVERLOAD.search(self._decorators(site)):
            self._overloaded.add((site.parent, item.name))
        if _DATACLASS.search(self._decorators(site)) and not item.constructor:
            item.adopt(Item("__init__", "method", self.module, item.line, is_special=True))
        return item

    def merge(self, first: Item, later: Item, site: Site) -> None:
        if (site.parent, first.name) not in self._overloaded:
            super().merge(first, later, site)
        elif _OVERLOAD.search(self._decorators(site)):
            first.signatures += later.signatures
            first.doc = first.doc or later.doc
        else:
            # Callers never see the implementation's signature, but it carries the doc.
            first.doc, first.line, first.code = later.doc or first.doc, later.line, later.code
            first.arguments, first.type = later.arguments, later.type

    def kind(self, site: Site) -> str:
        if site.role is Role.TYPE or not site.is_member:
            return "class" if site.role is Role.TYPE else "function"
        if self.reader.name(site) in ("__init__", "__new__"):
            return "constructor"
        decorated = _DECORATOR_KIND.search(self._decorators(site))
        return _KINDS[decorated[1]] if decorated else "method"

    def doc(self, site: Site) -> str:
        return self._evaluated(docstring_pieces(site.part("body")))

    def result_type(self, site: Site) -> str:
        return self.reader.one_line(site.part("return_type")).strip("'\"")

    def bases(self, site: Site) -> list[str]:
        arguments = code_children(site.part("superclasses"))
        return [self.reader.one_line(a) for a in arguments if a.type != "keyword_argument"]

    def variables(self, body: Node, owner: Site | None) -> Iterator[Item]:
        found: dict[str, Item] = {}
        for item in self._assigned(self._statements(body) if owner else self._top_level, owner):
            first = found.setdefault(item.name, item)
            first.doc, first.type = first.doc or item.doc, first.type or item.type
        defined = set(map(self.reader.name, owner.children if owner else self.top_sites))
        return (item for name, item in found.items() if name not in defined)

    def variable_doc(self, site: Site) -> str:
        """Read the `#:` comments above or beside an assignment."""
        reader, end = self.reader, site.node.end_byte
        comments = reader.comments_touching(site.node.start_byte)
        comments += reader.comments_in(Span(end, reader.source.next_line(end)))
        texts = [text[2:] for text in map(self.text, comments) if text.startswith("#:")]
        return "\n".join(text.removeprefix(" ").rstrip() for text in texts)

    def deprecation(self, site: Site) -> str | None:
        return super().deprecation(site) if b"eprecated" in self.reader.source.code else None

    def _assigned(self, statements: list[Node], owner: Site | None) -> Iterator[Item]:
        for statement, name, assignment, doc in self._assignments(statements):
            value = field(assignment, "right")
            if name.type != "identifier" or _TYPE_VARIABLE.match(self.text(value)):
                continue
            text, annotation = self.text(name), field(assignment, "type")
            kind = "attribute" if owner else "constant"
            item = self.variable(statement, name, kind, True, annotation, value)
            item.doc, item.type = doc or item.doc, item.type.strip("'\"")
            is_meant = owner or item.doc or annotation or self._all or not text.islower()
            item.public &= bool(is_meant) and self._is_offered(text, owner)
            item.public &= not _is_special(text) or text in (self._all or ())
            yield item
        for method in owner.children if owner else ():
            if self.reader.name(method) == "__init__" and (body := method.part("body")):
                yield from self._instance_attributes(method, body)

    def _instance_attributes(self, constructor: Site, body: Node) -> Iterator[Item]:
        types = {
            parameter.name: parameter.type for parameter in self.reader.parameters(constructor)
        }
        for statement, target, assignment, doc in self._assignments(self._statements(body)):
            name = field(target, "attribute")
            if name and self.text(field(target, "object")) == "self":
                public = not self.text(name).startswith("_")
                if public or self.nested:
                    item = self.variable(
                        statement, name, "attribute", public, field(assignment, "type")
                    )
                    passed = types.get(self.text(field(assignment, "right")), "")
                    item.doc, item.type = doc or item.doc, item.type.strip("'\"") or passed
                    yield item

    def _assignments(self, statements: list[Node]) -> Iterator[tuple[Node, Node, Node, str]]:
        """Yield each assignment's statement, target and node, and the string that follows it."""
        values = [s.named_child(0) if s.type == "expression_statement" else s for s in statements]
        for statement, value, after in zip(statements, values, [*values[1:], None], strict=False):
            if value and value.type == "type_alias_statement":
                target = next(leaves(value.named_children[0]))
            elif value and value.type == "assignment":
                target = value.named_children[0]
            else:
                continue
            doc = self._evaluated([after]) if after and is_plain_string(after) else ""
            yield statement, target, value, doc

    def _statements(self, block: Node) -> list[Node]:
        """Return a block's statements, with those under `if` and `try` in their places."""
        found, pending = [], block.named_children[::-1]
        while pending:
            node = pending.pop()
            if node.type not in _BRANCHES:
                found += [node] if node.type.endswith(("_statement", "_definition")) else []
            elif "__name__" not in self.text(field(node, "condition")):
                pending += node.named_children[::-1]
        return found

    def _import(self, statement: Node) -> None:
        module, origin = self.module, self._origin(field(statement, "module_name"))
        is_own = bool(origin) and origin[:1] == module.key[:1]
        if children(statement, "wildcard_import"):
            module.wildcards.append(origin)
            is_private = any(step.startswith("_") for step in origin)
            if self._all is None and (self._is_package or is_private):
                module.exported_wildcards.append(origin)
        for imported in statement.children_by_field_name("name"):
            steps = key_of(self.text(field(imported, "name") or imported))
            alias = self.text(field(imported, "alias"))
            local = alias or steps[0]
            module.imports.setdefault(local, origin + (steps if alias else steps[:1]))
            # As type checkers have it: `import x as x`, or a package's import from itself.
            if not local.startswith("_") and (steps == (alias,) or (is_own and self._is_package)):
                module.exports.append(local)

    def _origin(self, name: Node | None) -> Key:
        text, package = self.text(name), _package_of(self.path.parent)
        if level := len(text) - len(text.lstrip(".")):
            return package[: max(len(package) - level + 1, 0)] + key_of(text)
        return key_of(text)

    def _is_offered(self, name: str, owner: Site | None) -> bool:
        if owner:
            return not name.startswith("_") or _is_special(name)
        return not name.startswith("_") if self._all is None else name in self._all

    def _decorators(self, site: Site) -> str:
        start = self.reader.outermost(site).start_byte
        return self.reader.source.text(Span(start, site.node.start_byte))

    def _evaluated(self, literals: list[Node]) -> str:
        texts = []
        for literal in literals:
            first, *_, last = literal.children
            text = self.reader.source.text(Span(first.end_byte, last.start_byte))
            text = text.replace("\r\n", "\n").replace("\r", "\n")
            texts.append(text if "r" in self.text(first).lower() else _unescaped(text))
        return inspect.cleandoc("".join(texts)).strip() if texts else ""

    @property
    def _is_package(self) -> bool:
        return self.path.stem == "__init__"

    @cached_property
    def _overloaded(self) -> set[tuple[Site | None, str]]:
        return set()

    @cached_property
    def _top_level(self) -> list[Node]:
        return self._statements(self.reader.root)

    @cached_property
    def _all(self) -> dict[str, None] | None:
        """The names in `__all__`, unless it is absent or only running the code could tell."""
        if b"__all__" not in self.reader.source.code:
            return None
        changes = [s for s in self._top_level if _CHANGES_ALL.match(self.text(s))]
        tokens = [token for change in changes for token in leaves(change)]
        if not changes or any(token.type == "for" for token in tokens):
            return None
        for borrowed in re.findall(r"([\w.]+)\.__all__", " ".join(map(self.text, changes))):
            self.module.exported_wildcards.append(_package_of(self.path.parent) + key_of(borrowed))
        return dict.fromkeys(self.text(t) for t in tokens if t.type == "string_content")


def _unescaped(text: str) -> str:
    """Read a string's escapes, except those that a doc of several lines only talks about."""

    def meaning(escape: re.Match[str]) -> str:
        if escape[0] in ("\\n", "\\t") and is_laid_out:
            return escape[0]
        with suppress(UnicodeError):
            return escape[0].encode().decode("unicode_escape")
        return escape[0]

    is_laid_out = "\n" in text or '"\\n"' in text or "'\\n'" in text
    return _ESCAPE.sub(meaning, text)


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


@cache
def _package_of(folder: Path) -> Key:
    """Return the name by which a folder is imported; it need not hold an `__init__.py`."""
    root = project_root(folder)
    if not is_project(root):
        # With no project to go by, look just far enough for a `src` or for a package above.
        near = (root, *root.parents[:2])
        if package := next((each for each in near if _has_init(each)), None):
            root = project_root(package)
        elif root == folder or any(each.name == "src" for each in near):
            root = root_of(folder)
    elif _has_init(root):
        root = root.parent
    steps: list[str] = []
    while folder != root and folder.name.isidentifier():
        if folder.name in _SOURCE_FOLDERS and not (_has_init(folder) or _has_init(folder.parent)):
            break
        steps.append(folder.name)
        folder = folder.parent
    return tuple(reversed(steps))


def _has_init(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()
