"""How a file's sites become items, as far as the languages agree."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from tree_sitter import Node

from sitdoc.folders import has_manifest, project_root
from sitdoc.pages.api import Argument, Item, Key, Module
from sitdoc.syntax.credentials import credential_spans
from sitdoc.syntax.definition import Kind, Skip
from sitdoc.syntax.reader import Reader
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.source import Span
from sitdoc.syntax.tree import code_children

MASK = "..."
_LONGEST_VALUE = 60
_LONGEST_SIGNATURE_LINES = 60
_STRING = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`""")
_DEPRECATED = re.compile(r"(?:@|#\[)[\w.\\]*deprecated\b(.*)", re.IGNORECASE | re.DOTALL)
_MESSAGE = re.compile(
    r"""(?:\(\s*|^\s*=\s*|\b(?:note|message|reason)\s*[=:]\s*)(["'])((?:\\.|(?!\1)[^\\])*)\1""",
    re.DOTALL,
)
_HIDING_TAG = re.compile(
    r"^\s*(?:\{?@(?:private|internal|hidden|hide|ignore|(?:api|access) private)\b|:meta private:)",
    re.MULTILINE,
)
_TYPE_WORD = re.compile(r"class|interface|enum|record|struct|union|trait|module|annotation")


class BaseOutliner(ABC):
    def __init__(self, reader: Reader, nested: bool) -> None:
        self.reader = reader
        self.nested = nested
        self.path = reader.source.path
        self.project = root_of(self.path.parent)
        self.text = reader.text
        self.top_sites = [site for site in reader.sites if not site.parent]
        self.module = self.describe_module()

    @abstractmethod
    def describe_module(self) -> Module:
        """Return the file's module, still without items."""

    @abstractmethod
    def variables(self, body: Node, owner: Site | None) -> Iterable[Item]:
        """Yield the constants and fields that a file or a type's body declares."""

    def bases(self, site: Site) -> list[str]:
        return []

    def is_public(self, site: Site) -> bool:
        return self.reader.is_public(site)

    def is_hidden(self, site: Site) -> bool:
        """Tell whether its author has taken it out of the docs by other means than a tag."""
        return self.reader.skip(site) in (Skip.HIDDEN, Skip.TEST)

    def read(self) -> list[Module]:
        self.module.items += self.variables(self.reader.root, None)
        self.module.items += self.items(self.top_sites)
        return [self.module]

    def new_module(self, key: Key, title: str, public: bool = True, doc: str = "") -> Module:
        return Module(self.reader.language.name, self.path, self.project, key, title, public, doc)

    def items(self, sites: list[Site]) -> list[Item]:
        """Return the items for sibling sites, with each function's overloads as one."""
        found: dict[tuple[str, bool], Item] = {}
        for site in sites:
            if site.role in (Role.FUNCTION, Role.TYPE):
                item = self.item(site)
                first = found.setdefault((item.name, item.kind == "class method"), item)
                if first is not item:
                    self.merge(first, item, site)
        return list(found.values())

    def merge(self, first: Item, later: Item, site: Site) -> None:
        """Fold a second definition of a name into the first: a setter, or another platform's."""
        first.doc = first.doc or later.doc
        known = {member.name for member in first.members}
        for member in later.members:
            if member.name not in known:
                first.adopt(member)

    def add_overload(self, first: Item, later: Item) -> None:
        """Put a signature with the one before it, unless it has a doc of its own."""
        last = first.variants[-1] if first.variants else first
        if not later.public or later.is_hidden:
            return
        if not first.public or first.is_hidden:
            vars(first).update(vars(later))
        elif later.doc and last.doc and later.doc != last.doc:
            first.variants.append(later)
        else:
            last.signatures += later.signatures
            if later.doc and not last.doc:
                last.doc, last.arguments, last.type = later.doc, later.arguments, later.type

    def item(self, site: Site) -> Item:
        reader, doc = self.reader, self.doc(site)
        item = Item(
            reader.name(site),
            self.kind(site),
            self.module,
            self.line(site.name or site.node),
            public=self.is_public(site),
            is_hidden=self.is_hidden(site) or bool(_HIDING_TAG.search(doc)),
            doc=doc,
            signatures=[self.signature(site)],
            is_type=site.role is Role.TYPE,
            deprecation=self.deprecation(site),
            code=b"" if doc else reader.source.code[slice(*reader.outermost(site).byte_range)],
        )
        if site.role is Role.TYPE:
            item.bases = self.bases(site)
            body = reader.body(site)
            for member in [*(self.variables(body, site) if body else ()), *self.members(site)]:
                item.adopt(member)
        else:
            item.arguments, item.type = self.arguments(site), self.result_type(site)
            for member in self.members(site) if self.nested else ():
                item.adopt(member)
        return item

    def members(self, site: Site) -> list[Item]:
        return self.items(site.children)

    def kind(self, site: Site) -> str:
        if site.role is not Role.TYPE:
            return self.reader.kind(site)
        word = _TYPE_WORD.search(site.target.type)
        return word[0] if word else Kind.TYPE

    def doc(self, site: Site) -> str:
        doc = self.reader.doc(site)
        return doc.text if doc and doc.text.strip() else ""

    def doc_above(self, node: Node) -> str:
        return self.doc(Site(Role.SCOPE, node, node, None))

    def header(self, site: Site) -> Span:
        body = self.reader.body(site)
        return Span(site.node.start_byte, body.start_byte if body else site.node.end_byte)

    def signature(self, site: Site) -> str:
        """Return a header as its author laid it out, without comments and credentials."""
        span, source = self.header(site), self.reader.source
        cuts = [(Span.of(comment), "") for comment in self.reader.comments_in(span)]
        cuts += [
            (Span.of(value), MASK)
            for name, value in self._defaults(site).items()
            if _is_credential(name, self.text(value))
        ]
        pieces, position = [], span.start
        for cut, text in sorted(cuts):
            if position <= cut.start < span.end:
                pieces += [source.text(Span(position, cut.start)), text]
                position = cut.end
        text = "".join([*pieces, source.text(Span(position, span.end))])
        indent = source.indent(span.start)
        lines = [line.removeprefix(indent).rstrip() for line in text.splitlines() if line.strip()]
        if len(lines) > _LONGEST_SIGNATURE_LINES:
            lines[_LONGEST_SIGNATURE_LINES - 1 : -1] = ["    …"]
        return _without_credentials("\n".join(lines).expandtabs(4).rstrip(":;= \n"))

    def arguments(self, site: Site) -> list[Argument]:
        defaults = self._defaults(site)
        return [
            Argument(p.name, p.label, p.type, self.shown(p.name, defaults.get(p.name)))
            for p in self.reader.parameters(site)
        ]

    def result_type(self, site: Site) -> str:
        return self.reader.signature(site).return_type

    def deprecation(self, site: Site) -> str | None:
        before_name = Span(self.reader.anchor(site).start_byte, (site.name or site.node).start_byte)
        if not (found := _DEPRECATED.search(self.reader.source.text(before_name))):
            return None
        message = _MESSAGE.search(re.split(r"\n\s*(?:@|#\[)", found[1])[0])
        return " ".join(re.sub(r"(?s)\\(.)", r"\1", message[2]).split()) if message else ""

    def variable(
        self,
        declaration: Node,
        name: Node,
        kind: str,
        public: bool,
        type: Node | None = None,
        value: Node | None = None,
    ) -> Item:
        # Its doc stands where that of a type would.
        site = Site(Role.TYPE, declaration, declaration, name)
        doc = self.variable_doc(site)
        return Item(
            self.text(name),
            kind,
            self.module,
            self.line(name),
            public=public,
            is_hidden=bool(_HIDING_TAG.search(doc)),
            doc=doc,
            type=self.reader.one_line(type).removeprefix(":").strip(),
            value=self.shown(self.text(name), value),
            deprecation=self.deprecation(site),
        )

    def variable_doc(self, site: Site) -> str:
        return self.doc(site)

    def shown(self, name: str, value: Node | None) -> str:
        """Return a value as it may stand in a table."""
        if not value:
            return ""
        if _is_credential(name, self.text(value)):
            return MASK
        start = Span(value.start_byte, min(value.end_byte, value.start_byte + 20 * _LONGEST_VALUE))
        text = self.reader.source.text(start)
        for comment in self.reader.comments_in(start):
            text = text.replace(self.text(comment).rstrip(), "")
        first, *rest = (line.strip() for line in text.splitlines() or [""])
        text = re.sub(r"(?<=[(\[])\n|,?\n(?=[)\]])", "", "\n".join([first, *filter(None, rest)]))
        text = text.replace("\n", " ")
        return text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…"

    def line(self, node: Node) -> int:
        return self.reader.source.line_number(node.start_byte)

    def _defaults(self, site: Site) -> dict[str, Node]:
        return {
            self.text(field(node, "name", "pattern", "left")).lstrip("&$"): value
            for node in code_children(site.part("parameters"))
            if (value := field(node, "value", "default_value", "right"))
        }


@cache
def root_of(folder: Path) -> Path:
    """Return the folder that modules are named from, even where no project marks one."""
    root = project_root(folder)
    if is_project(root):
        return root
    if sources := next((f for f in (root, *root.parents[:4]) if f.name in ("src", "lib")), None):
        return sources.parent
    return Path.cwd() if root.is_relative_to(Path.cwd()) else root


def is_project(folder: Path) -> bool:
    return has_manifest(folder) or (folder / ".git").exists()


def field(node: Node | None, *names: str) -> Node | None:
    """Return the first of these fields that a node has."""
    return next(filter(None, map(node.child_by_field_name, names)), None) if node else None


def children(node: Node | None, *types: str) -> list[Node]:
    return [child for child in node.named_children if child.type in types] if node else []


def _is_credential(name: str, value: str) -> bool:
    """Judge each string in a value as if it were assigned to the name directly."""
    if not (strings := _STRING.findall(value)):
        return False
    code = "\n".join([value, *(f"{name} = {string}" for string in strings)]).encode()
    return bool(credential_spans(code, Span(0, len(code))))


def _without_credentials(signature: str) -> str:
    """Mask those that are no parameter's default, such as one in a destructured argument."""
    if not _STRING.search(signature):
        return signature
    code = signature.encode()
    for start, end in reversed(credential_spans(code, Span(0, len(code)))):
        code = code[:start] + MASK.encode() + code[end:]
    return code.decode()
