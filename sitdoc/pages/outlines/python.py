"""Python: modules by their import names, `__all__`, and docs on variables."""

import ast
import re
from collections.abc import Iterator
from itertools import zip_longest

from sitdoc.pages.api import Argument, Item, Key, Module, key_of
from sitdoc.pages.outlines import quoting
from sitdoc.pages.outlines.python_all import read_all
from sitdoc.pages.outlines.python_text import PythonText, without_comments
from sitdoc.pages.outlines.roots import python_package, root_of
from sitdoc.syntax.source import Source, Span

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Assignment = ast.Assign | ast.AnnAssign

_TYPE_VARIABLE = re.compile(r"(?:\w+\.)?(?:TypeVar|TypeVarTuple|ParamSpec)\(")
_OVERLOAD = re.compile(r"@(?:\w+\.)?overload\b")
_DATACLASS = re.compile(r"@(?:dataclasses\.)?dataclass\b(?![^@]*init ?= ?False)")
_KINDS = {"classmethod": "class method", "staticmethod": "static method", "property": "property"}
_DECORATOR_KIND = re.compile(rf"@[\w.]*({'|'.join(_KINDS)})\b")


class Outliner:
    def __init__(self, source: Source, nested: bool) -> None:
        self.source, self.nested, self.text = source, nested, PythonText(source)
        self.statements = _flattened(self.text.tree.body)
        path, code = source.path, source.code
        self.package, self.is_package = python_package(path.parent), path.stem == "__init__"
        key = self.package if self.is_package else (*self.package, path.stem)
        is_test = path.stem == "tests" and (b"TestCase" in code or b"pytest" in code)
        self.module = Module(
            "python",
            path,
            root_of(path.parent),
            key,
            title=".".join(key) or path.parent.name,
            public=not is_test and not any(step.startswith("_") for step in key),
            doc=self._doc(self.text.tree),
        )
        self.all, borrowed = read_all(self.statements, self.text)
        self.module.exported_wildcards += [self.package + key_of(name) for name in borrowed]

    def read(self) -> list[Module]:
        for statement in self.statements:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self._import(statement)
        if self.all is not None:
            self.module.exports = list(self.all)
        self.module.items = self._items(self.statements, None)
        return [self.module]

    def _items(self, statements: list[ast.stmt], holder: Definition | None) -> list[Item]:
        found: dict[str, Item] = {}
        overloaded = set()
        for node in (each for each in statements if isinstance(each, Definition)):
            decorators = "\n".join(f"@{self.text.of(each)}" for each in node.decorator_list)
            item = self._item(node, decorators, holder)
            first = found.setdefault(item.name, item)
            if _OVERLOAD.search(decorators):
                overloaded.add(item.name)
                if first is not item:
                    first.add_overload(item)
            elif item.name in overloaded:
                # Callers never see the implementation's signature, but it carries the doc.
                item.signatures, item.doc = first.signatures, item.doc or first.doc
                item.variants = first.variants
                found[item.name] = item
            first.doc = first.doc or item.doc
        variables: dict[str, Item] = {}
        for item in () if isinstance(holder, Function) else self._variables(statements, holder):
            first = variables.setdefault(item.name, item)
            first.doc, first.type = first.doc or item.doc, first.type or item.type
        return [*(item for item in variables.values() if item.name not in found), *found.values()]

    def _item(self, node: Definition, decorators: str, holder: Definition | None) -> Item:
        doc, kind = self._doc(node), _kind(node, decorators, holder)
        item = Item(
            node.name,
            kind,
            self.module,
            node.lineno,
            public=self._is_offered(node.name, holder),
            is_hidden=quoting.hides(doc),
            doc=doc,
            signatures=[self._signature(node)],
            deprecation=quoting.deprecation_in(decorators) if decorators else None,
            is_special=kind == "method" and _is_special(node.name) and node.name != "__call__",
            code=b"" if doc else self.source.code[slice(*self.text.span(node))],
        )
        if isinstance(node, ast.ClassDef):
            item.is_type, item.bases = True, list(map(self.text.of, node.bases))
        else:
            has_receiver = kind not in ("function", "static method")
            item.arguments = list(self._arguments(node, has_receiver))
            item.type = self.text.annotation(node.returns)
        for member in (
            self._items(_flattened(node.body), node) if item.is_type or self.nested else ()
        ):
            item.adopt(member)
        if _DATACLASS.search(decorators) and not item.constructor:
            item.adopt(Item("__init__", "method", self.module, node.lineno, is_special=True))
        return item

    def _signature(self, node: Definition) -> str:
        first = node.body[0]
        inner = first.decorator_list if isinstance(first, Definition) else []
        span = Span(self.text.start(node), self.text.start(inner[0] if inner else first))
        parameters = list(_parameters(node)) if isinstance(node, Function) else []
        secrets = [
            self.text.span(default)
            for argument, _, default in parameters
            if default and quoting.is_credential(argument.arg, self.text.of(default))
        ]
        # `token: "Token"` is a type, though it looks like an entry of a dictionary.
        types = {self.text.start(a.annotation) + 1 for a, _, _ in parameters if a.annotation}
        secrets += [
            s for s in quoting.credentials_in(self.source.code, span) if s.start not in types
        ]
        masks = [(secret, quoting.MASK) for secret in secrets]
        header = without_comments(quoting.spliced(self.source, span, masks))
        indent = self.source.text(Span(span.start - node.col_offset, span.start))
        return quoting.shown_header(header.rpartition(":")[0], indent)

    def _arguments(self, node: Function, has_receiver: bool) -> Iterator[Argument]:
        for index, (argument, marker, default) in enumerate(_parameters(node)):
            if index or marker or not has_receiver:
                name, type_ = argument.arg, self.text.annotation(argument.annotation)
                yield Argument(name, marker + name, type_, self.text.value(name, default))

    def _variables(self, statements: list[ast.stmt], holder: ast.ClassDef | None) -> Iterator[Item]:
        for target, node, after in _assignments(statements):
            if isinstance(target, ast.Name):
                item = self._variable(target.id, node, after, holder)
                item.value = self.text.value(item.name, node.value)
                is_meant = holder or self.all or item.doc or item.type or not item.name.islower()
                item.public &= bool(is_meant) and not _TYPE_VARIABLE.match(item.value)
                item.public &= not _is_special(item.name) or item.name in (self.all or ())
                yield item
        for method in statements if holder else ():
            if isinstance(method, Function) and method.name == "__init__":
                yield from self._instance_attributes(method)

    def _instance_attributes(self, constructor: Function) -> Iterator[Item]:
        types = {each.arg: each.annotation for each, _, _ in _parameters(constructor)}
        for target, node, after in _assignments(_flattened(constructor.body)):
            if isinstance(target, ast.Attribute) and _name_in(target.value) == "self":
                item = self._variable(target.attr, node, after, constructor)
                item.public = not item.name.startswith("_")
                item.type = item.type or self.text.annotation(types.get(_name_in(node.value)))
                yield item

    def _variable(
        self, name: str, node: Assignment, after: ast.stmt | None, holder: Definition | None
    ) -> Item:
        doc = self.text.string(after) or self.text.doc_comment(node)
        return Item(
            name,
            "attribute" if holder else "constant",
            self.module,
            node.lineno,
            public=self._is_offered(name, holder),
            is_hidden=quoting.hides(doc),
            doc=doc,
            type=self.text.annotation(node.annotation) if isinstance(node, ast.AnnAssign) else "",
        )

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        module = self.module
        origin = self._origin(node) if isinstance(node, ast.ImportFrom) else ()
        is_own = bool(origin) and origin[:1] == module.key[:1]
        for imported in node.names:
            steps, alias = key_of(imported.name), imported.asname
            if imported.name == "*":
                module.wildcards.append(origin)
                is_private = any(step.startswith("_") for step in origin)
                if self.all is None and (self.is_package or is_private):
                    module.exported_wildcards.append(origin)
                continue
            local = alias or steps[0]
            module.imports.setdefault(local, origin + (steps if alias else steps[:1]))
            # As type checkers have it: `import x as x`, or a package's import from itself.
            if not local.startswith("_") and (steps == (alias,) or (is_own and self.is_package)):
                module.exports.append(local)

    def _origin(self, node: ast.ImportFrom) -> Key:
        start = self.package[: max(len(self.package) - node.level + 1, 0)] if node.level else ()
        return start + key_of(node.module or "")

    def _is_offered(self, name: str, holder: Definition | None) -> bool:
        if holder:
            return isinstance(holder, ast.ClassDef) and (name[0] != "_" or _is_special(name))
        return name[0] != "_" if self.all is None else name in self.all

    def _doc(self, node: Definition | ast.Module) -> str:
        return self.text.string(node.body[0]) if node.body else ""


def _kind(node: Definition, decorators: str, holder: Definition | None) -> str:
    if isinstance(node, ast.ClassDef) or not isinstance(holder, ast.ClassDef):
        return "class" if isinstance(node, ast.ClassDef) else "function"
    if node.name in ("__init__", "__new__"):
        return "constructor"
    decorated = _DECORATOR_KIND.search(decorators)
    return _KINDS[decorated[1]] if decorated else "method"


def _parameters(node: Function) -> Iterator[tuple[ast.arg, str, ast.expr | None]]:
    """Yield each parameter with its stars and its default."""
    listed = node.args
    positional = listed.posonlyargs + listed.args
    defaults = [None] * (len(positional) - len(listed.defaults)) + listed.defaults
    yield from ((each, "", default) for each, default in zip(positional, defaults, strict=True))
    if listed.vararg:
        yield listed.vararg, "*", None
    for each, default in zip(listed.kwonlyargs, listed.kw_defaults, strict=True):
        yield each, "", default
    if listed.kwarg:
        yield listed.kwarg, "**", None


def _flattened(statements: list[ast.stmt]) -> list[ast.stmt]:
    """Put the statements under `if`, `try` and `with` in their places."""
    found, pending = [], statements[::-1]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Try):
            handled = (each for handler in node.handlers for each in handler.body)
            pending += reversed([*node.body, *node.orelse, *handled, *node.finalbody])
        elif isinstance(node, ast.With):
            pending += reversed(node.body)
        elif not isinstance(node, ast.If):
            found.append(node)
        elif isinstance(node.test, ast.Compare) and _name_in(node.test.left) == "__name__":
            pending += reversed(
                node.body if isinstance(node.test.ops[0], ast.NotEq) else node.orelse
            )
        else:
            pending += reversed(node.body + node.orelse)
    return found


def _assignments(
    statements: list[ast.stmt],
) -> Iterator[tuple[ast.expr, Assignment, ast.stmt | None]]:
    """Yield each target with its assignment and the statement after it."""
    for node, after in zip_longest(statements, statements[1:]):
        if type(node).__name__ == "TypeAlias":
            # From Python 3.12 on. To an older one the statement is shown as an assignment.
            node = ast.copy_location(ast.Assign([vars(node)["name"]], vars(node)["value"]), node)
        if isinstance(node, ast.Assign):
            for target in node.targets:
                yield from ((name, each, after) for name, each in _unpacked(target, node))
        elif isinstance(node, ast.AnnAssign):
            yield node.target, node, after


def _unpacked(target: ast.expr, node: ast.Assign) -> Iterator[tuple[ast.expr, ast.Assign]]:
    """Take `A, B = 1, 2` for two assignments."""
    names = target.elts if isinstance(target, ast.Tuple) else [target]
    values = node.value.elts if isinstance(node.value, ast.Tuple) and len(names) > 1 else []
    for index, name in enumerate(names):
        has_own = len(values) == len(names)
        yield name, ast.copy_location(ast.Assign([name], values[index]), node) if has_own else node


def _name_in(node: ast.expr | None) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
