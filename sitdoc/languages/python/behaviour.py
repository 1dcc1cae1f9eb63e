"""The Python definitions whose docstring would change what a program does or publishes."""

import re
from functools import cached_property

from tree_sitter import Node

from sitdoc.languages.python.names import Ancestry, Class, Module
from sitdoc.syntax.definition import Skip
from sitdoc.syntax.reader import Reader
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.tree import code_children

CONSTRUCTORS = frozenset({"__init__", "__new__"})

# Matched against a decorator's full name.
_DECORATORS = {
    Skip.OVERLOAD: r"(.*\.)?overload",
    Skip.SETTER: r".*\.(setter|deleter)",
    Skip.OVERRIDE: r"(.*\.)?overrides?",
    Skip.WRAPPED: r"(.*\.)?(wraps|\w*(copy|inherit|append)_?doc\w*)",
    Skip.COMMAND: r"(.*\.)?((sub|slash_|hybrid_)?command|group)|argh\.\w+"
    r"|(async|rich_)?click\.(option|argument)|(invoke|fabric)\.task|nox\.session"
    r"|hydra\.main|.*\.(line|cell|line_cell)_magic",
    Skip.ROUTE: r"(.*\.)?((api_)?route|api_view|websocket|view_config)"
    r"|(litestar|ninja\w*|rest_framework\.decorators)\..*",
    Skip.TOOL: r"(.*\.)?((function_|beta_|beta_async_)?tool|tool_plain|(kernel|ai)_function)"
    r"|(?!click\.).*\.(prompt|resource)",
    Skip.SCHEMA: r"(.*\.)?computed_field|pydantic\..*dataclass|(strawberry|graphene)\..*",
    Skip.GRAMMAR: r"ply\..*",
}
_HTTP_METHOD = re.compile(r"(?!.*mock\.).*\.(get|post|put|patch|delete|head|options|trace)")
# Matched against the full name of each of a class's ancestors.
_BASES = {
    Skip.SCHEMA: r"(.*\.)?(BaseModel|BaseSettings|RootModel|SQLModel)|graphene\..*"
    r"|(pydantic|ninja|marshmallow|msgspec|rest_framework)\..*(Model|Schema|Struct|Serializer)",
    Skip.TOOL: r"dspy\.(.*\.)?Signature|(langchain|crewai|smolagents).*Tool",
    Skip.ROUTE: r"(rest_framework\.(views|viewsets|generics)|flask_rest\w+|flask\.views)\..*",
    Skip.TEST: r"(.*\.)?\w*TestCase",
}
# Calls that publish the docstring of what they are handed.
_REGISTRARS = {
    Skip.COMMAND: r"typer\.run|Fire|dispatch_commands?|add_commands|defopt\.run|clize\.run"
    r"|(?:command|callback)\(.*\)",
    Skip.ROUTE: r"add_(?:api_)?route|add_url_rule|(?:route|get|post|put|delete)\(\s*f?['\"]/.*\)",
    Skip.TOOL: r"(?:add|bind)_tools?|from_function|from_defaults|(?:Function)?Tool|tool(?:\(.*\))?"
    r"|create_\w*agent",
    Skip.WRAPPED: r"wraps\(.*\)",
}
# typer's takes only keywords; Dash's takes its outputs, and ExitStack's is not called.
_CLI_CALLBACK = re.compile(r"\.callback\(\s*(?:\)|\w+\s*=)")
_DOC_USE = re.compile(
    r"\b(\w+)\.__doc__|\b(?:getdoc\(|getattr\((?=[\w.]+, *.__doc__))\s*(?:\w+\.)*(\w+)"
)
# `wrapper.__doc__ = function.__doc__` only hands a doc on.
_DOC_COPY = re.compile(r"\.__doc__ *= *(?:\w+\.__doc__|getattr\(\w+, *.__doc__.*)(?= *[\r\n]|\Z)")
# A name that is passed or listed, rather than called.
_VALUE = re.compile(r"\b(\w+)(?=\s*[,)\]}])")
_SUPER_CALL = re.compile(r"\bsuper\([\w., ]*\)\.(\w+)\(")
_UNBOUND_CALL = re.compile(r"(?<![\w.])([\w.]+)\(\s*self\b")
_TOOL_LIST = re.compile(r"\btools\s*=\s*\[([^\[\]]*)\]")
_ROUTE_METHODS = frozenset(
    {"get", "post", "put", "patch", "delete", "list", "create", "retrieve", "update", "destroy"}
)
_SCHEMA_PACKAGES = frozenset({"pydantic", "fastapi", "sqlmodel", "litestar", "ninja"})
_SCHEMA_PARTS = re.compile(r"enum\..*|typing\w*\.TypedDict|dataclasses\.dataclass")
_TEST_FILE = re.compile(r"test_.*|.*_test|tests?")


class Behaviour:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.module = Module(reader)
        self.code = reader.source.code.decode()
        self._uses_docs = "__doc__" in self.code or "getdoc" in self.code
        self._ancestries: dict[Site, Ancestry] = {}

    def skip(self, site: Site) -> Skip | None:
        own = self._type_skip(site) if site.role is Role.TYPE else self._function_skip(site)
        return self._decorator_skip(site) or self._named_skips.get(self.reader.name(site)) or own

    def decorators(self, site: Site) -> list[str]:
        """Return the full names of a definition's decorators, without their arguments."""
        return [self._callee(decorator) for decorator in self._decorator_nodes(site)]

    def _decorator_nodes(self, site: Site) -> list[Node]:
        outermost = self.reader.outermost(site)
        return [child for child in outermost.children if child.type == "decorator"]

    def _callee(self, decorator: Node) -> str:
        node: Node | None = decorator
        while node and node.type in ("decorator", "call", "parenthesized_expression"):
            node = next(iter(code_children(node)), None)
        return self.module.full_name(re.sub(r"[\s\\]", "", self.reader.text(node)))

    def _decorator_skip(self, site: Site) -> Skip | None:
        for decorator in self._decorator_nodes(site):
            name = self._callee(decorator)
            if skip := _first_match(_DECORATORS, name):
                return skip
            if _HTTP_METHOD.fullmatch(name) and "(" in self.reader.text(decorator):
                return Skip.ROUTE
            if name.endswith(".callback") and _CLI_CALLBACK.search(self.reader.text(decorator)):
                return Skip.COMMAND
            if name in self._doc_handlers:
                return Skip.INTROSPECTED
        return None

    def _type_skip(self, site: Site) -> Skip | None:
        ancestry = self._ancestry(site)
        if skip := self._base_skip(site):
            return skip
        if self.reader.name(site).startswith("Test") and self._is_test_file:
            return Skip.TEST
        traits = (*ancestry.names, *self.decorators(site))
        if self.module.packages & _SCHEMA_PACKAGES and any(map(_SCHEMA_PARTS.fullmatch, traits)):
            return Skip.SCHEMA
        if any(c.reads_own_doc for c in (self._class(site), *ancestry.classes)):
            return Skip.INTROSPECTED
        statements = code_children(site.part("body"))
        if any((statement.text or b"").startswith(b"__doc__") for statement in statements):
            return Skip.WRAPPED
        return None

    def _function_skip(self, site: Site) -> Skip | None:
        name = self.reader.name(site)
        if name.startswith("test") and self._is_test_file:
            return Skip.TEST
        if name.startswith(("t_", "p_")) and self._is_grammar:
            return Skip.GRAMMAR
        if site.parent is None and name in self._values_with_read_docs:
            return Skip.INTROSPECTED
        if self._fires_whole_module and not site.is_local:
            return Skip.COMMAND
        return self._method_skip(site, site.parent) if site.parent and site.is_member else None

    def _method_skip(self, site: Site, owner: Site) -> Skip | None:
        name, ancestry, inherited = (
            self.reader.name(site),
            self._ancestry(owner),
            self._base_skip(owner),
        )
        if name.startswith(("test", "setUp", "tearDown")) and inherited is Skip.TEST:
            return Skip.TEST
        if name in _ROUTE_METHODS and inherited is Skip.ROUTE:
            return Skip.ROUTE
        if name.startswith("do_") and any(n.endswith(("Cmd", "Pdb")) for n in ancestry.names):
            return Skip.COMMAND
        if self._named_skips.get(self.reader.name(owner)) is Skip.COMMAND:
            return Skip.COMMAND
        if name not in CONSTRUCTORS and (
            any(name in ancestor.methods for ancestor in ancestry.classes)
            or self._calls_base_method(site, ancestry)
        ):
            return Skip.OVERRIDE
        return None

    def _calls_base_method(self, site: Site, ancestry: Ancestry) -> bool:
        name, code = self.reader.name(site), self.reader.text(site.node)
        if f".{name}(" not in code:
            return False
        unbound = set(map(self.module.full_name, _UNBOUND_CALL.findall(code)))
        return name in _SUPER_CALL.findall(code) or any(
            f"{base}.{name}" in unbound for base in ancestry.names
        )

    def _base_skip(self, site: Site) -> Skip | None:
        # A relative name is the project's own class, and its ancestors are listed as well.
        outside = sorted(name for name in self._ancestry(site).names if not name.startswith("."))
        return next(filter(None, (_first_match(_BASES, name) for name in outside)), None)

    def _ancestry(self, site: Site) -> Ancestry:
        if site not in self._ancestries:
            self._ancestries[site] = self.module.ancestry(self._class(site))
        return self._ancestries[site]

    def _class(self, site: Site) -> Class:
        return self.module.class_at[site.node.start_byte]

    @cached_property
    def _named_skips(self) -> dict[str, Skip]:
        """The names whose docstring some other line of the file reads or replaces."""
        skips = {}
        if self._uses_docs:
            skips = {a or b: Skip.INTROSPECTED for a, b in _DOC_USE.findall(self._bare_code)}
        for call in self.reader.captures["handover"]:
            callee = self.module.full_name(self.reader.text(call.child_by_field_name("function")))
            names = re.findall(r"\b(\w+)(?=\s*[,)\]}]|\(\))", self._arguments(call))
            if callee.endswith("update_wrapper"):
                skips |= dict.fromkeys(names[:1], Skip.WRAPPED)
            for skip, registrars in _REGISTRARS.items():
                if re.fullmatch(rf"(?:.*\.)?(?:{registrars})", callee, re.DOTALL):
                    skips |= dict.fromkeys(names, skip)
        for tools in _TOOL_LIST.findall(self.code) if "tools" in self.code else ():
            skips |= dict.fromkeys(_VALUE.findall(tools + ","), Skip.TOOL)
        return skips

    def _arguments(self, call: Node) -> str:
        return self.reader.text(call.child_by_field_name("arguments"))

    @cached_property
    def _bare_code(self) -> str:
        """The code without docstrings, so that what sitdoc writes cannot change what it skips."""
        code = bytearray(self.reader.source.code)
        for site in self.reader.sites:
            if site.name and (doc := self.reader.doc(site)):
                code[doc.span.start : doc.span.end] = b" " * (doc.span.end - doc.span.start)
        return code.decode()

    @cached_property
    def _doc_handlers(self) -> set[str]:
        """The file's own functions and classes that read a docstring, for use as decorators."""
        return {
            self.reader.name(site)
            for site in (self.reader.sites if self._uses_docs else ())
            if site.parent is None and _doc_reads(self.reader.text(site.node))
        }

    @cached_property
    def _values_with_read_docs(self) -> set[str]:
        """The names that are passed or listed, in a file that reads the doc of some variable."""
        if not self._uses_docs:
            return set()
        known = {"self", "cls", *self.module.imports, *map(self.reader.name, self.reader.sites)}
        reads_variable = _doc_reads(self._bare_code) - known
        return set(_VALUE.findall(self._bare_code)) if reads_variable else set()

    @cached_property
    def _is_test_file(self) -> bool:
        named = bool(_TEST_FILE.fullmatch(self.reader.source.path.stem))
        return named or "pytest" in self.module.packages

    @cached_property
    def _is_grammar(self) -> bool:
        imports_ply = any("ply" in origin.split(".") for origin in self.module.imports.values())
        return imports_ply or bool(re.search(r"\bdef [tp]_error\b|\b(lex|yacc)\.\1\(", self.code))

    @cached_property
    def _fires_whole_module(self) -> bool:
        return "fire" in self.module.packages and "Fire()" in self.code


def _doc_reads(code: str) -> set[str]:
    """Return the names whose docstring the code reads or replaces."""
    return {a or b for a, b in _DOC_USE.findall(_DOC_COPY.sub("", code))}


def _first_match(patterns: dict[Skip, str], name: str) -> Skip | None:
    return next((skip for skip, pattern in patterns.items() if re.fullmatch(pattern, name)), None)
