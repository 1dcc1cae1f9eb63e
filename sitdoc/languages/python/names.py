"""What the names in a module stand for, followed through imports without running anything."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tree_sitter import Node

from sitdoc.errors import FileError
from sitdoc.syntax import neighbours
from sitdoc.syntax.extract import decode
from sitdoc.syntax.language import Language
from sitdoc.syntax.limits import MAX_ANCESTORS
from sitdoc.syntax.reader import Reader
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.tree import code_children

_OWN_DOC = re.compile(
    rb"(?:\b(?:self|cls|__class__)|\(self\))\.__doc__(?! *=[^=])"
    rb"|\bgetdoc\((?:self|cls|self\.__class__|type\(self\))\)"
)


@dataclass(frozen=True)
class Class:
    bases: tuple[str, ...]
    methods: frozenset[str]
    reads_own_doc: bool


@dataclass(frozen=True)
class Ancestry:
    """The ancestors whose source is in the project, and the full names of all of them."""

    classes: tuple[Class, ...]
    names: frozenset[str]


class Module:
    def __init__(self, reader: Reader) -> None:
        self.path = reader.source.path
        self.language = reader.language
        self.imports = {
            local: origin
            for statement in reader.captures["import"]
            for local, origin in _bindings(reader, statement)
        }
        self.packages = {origin.partition(".")[0] for origin in self.imports.values()}
        types = [site for site in reader.sites if site.role is Role.TYPE]
        # By where each starts. No site is kept, since that would keep the whole tree.
        self.class_at = {site.node.start_byte: _describe_class(reader, site) for site in types}
        # Of two classes with one name, the one at the top level is the one that others mean.
        self.classes = {
            reader.name(site): self.class_at[site.node.start_byte]
            for site in sorted(types, key=lambda site: site.parent is None)
        }

    def full_name(self, name: str) -> str:
        """Spell out an alias: `t.overload` after `import typing as t` is `typing.overload`."""
        head, dot, rest = name.partition(".")
        return self.imports.get(head, head) + dot + rest

    def ancestry(self, start: Class) -> Ancestry:
        classes: list[Class] = []
        names: set[str] = set()
        seen: set[tuple[Path, str]] = set()
        pending = [(self, base) for base in start.bases]
        while pending and len(classes) < MAX_ANCESTORS:
            module, name = pending.pop()
            if (module.path, name) in seen:
                continue
            seen.add((module.path, name))
            found = module.classes.get(name)
            # `class Command(Command)` extends the imported one.
            if found and found is not start and name not in module.imports:
                classes.append(found)
                pending += [(module, base) for base in found.bases]
                continue
            names.add(full_name := module.full_name(name))
            origin, _, member = full_name.rpartition(".")
            if origin and (imported := module.load(origin if origin.strip(".") else origin + ".")):
                pending.append((imported, member))
        return Ancestry(tuple(classes), frozenset(names))

    def load(self, dotted: str) -> "Module | None":
        level = len(dotted) - len(dotted.lstrip("."))
        folders = self.path.absolute().parents
        roots = folders[level - 1 : level] if level else _import_roots(folders[0])
        for root in roots:
            target = root.joinpath(*dotted.lstrip(".").split("."))
            for path in (target / "__init__.py", target.parent / f"{target.name}.py"):
                if neighbours.is_file(path):
                    return _read_module(path, self.language)
        return None


def _describe_class(reader: Reader, site: Site) -> Class:
    arguments = code_children(site.part("superclasses"))
    bases = [reader.text(base).partition("[")[0] for base in arguments]
    code = site.node.text or b""
    return Class(
        bases=tuple(base for base in bases if "=" not in base and "(" not in base),
        methods=frozenset(reader.name(child) for child in site.children),
        reads_own_doc=(b"__doc__" in code or b"getdoc" in code) and bool(_OWN_DOC.search(code)),
    )


def _bindings(reader: Reader, statement: Node) -> Iterator[tuple[str, str]]:
    module = reader.text(statement.child_by_field_name("module_name"))
    prefix = module if module.endswith(".") or not module else module + "."
    for imported in statement.children_by_field_name("name"):
        name = reader.text(imported.child_by_field_name("name") or imported)
        if alias := imported.child_by_field_name("alias"):
            yield reader.text(alias), prefix + name
        else:
            head = name.partition(".")[0]
            yield head, prefix + head


@neighbours.remembered
@neighbours.watched
def _import_roots(folder: Path) -> tuple[Path, ...]:
    """Return the folders that an absolute import may start from, up to the project's root."""
    roots = []
    for candidate in (folder, *folder.parents):
        if not (candidate / "__init__.py").exists():
            roots += [candidate, candidate / "src"]
        if any((candidate / mark).exists() for mark in (".git", "pyproject.toml", "setup.py")):
            return tuple(roots)
    # One folder more, in case the nearest is a namespace package.
    return tuple(roots[:3])


@neighbours.until_modified
def _read_module(path: Path, language: Language) -> Module | None:
    saved = neighbours.content(path) or b""
    try:
        return Module(language.reader(language, decode(path, saved, language)))
    except FileError:
        return None
