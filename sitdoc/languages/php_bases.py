"""What a PHP class inherits from other files, whose places autoloading (PSR-4) fixes."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from sitdoc.syntax import neighbours

_NAMESPACE = re.compile(r"^(?:<\?php +)?namespace +([\w\\]+)", re.MULTILINE)
_IMPORT = re.compile(r"^use +\\?([\w\\]+)(?: +as +(\w+))?;", re.MULTILINE)
_HEADER = re.compile(r"^(?:\w+ )*(?:class|interface|enum|trait) +\w+([\w\\\s,:]*)\{", re.M)
_TRAITS = re.compile(r"^[ \t]+use ([\w\\\s,]+)[;{]", re.MULTILINE)
_INHERITABLE = re.compile(
    r"^[ \t]*(?:(?:abstract|public|protected|static) )*function &?(\w+)", re.MULTILINE
)
_METHOD_TAG = re.compile(r"\* @method (?:[^(\n]{1,200} )?(\w+)\(")


def inherited_methods(file: Path, code: str) -> frozenset[str]:
    """Return the methods that all the bases and traits of a file's class hand down."""
    methods: set[str] = set()
    file = Path(os.path.abspath(file))  # noqa: PTH100
    seen, pending = {file}, list(_base_files(file, code))
    while pending:
        if (base := pending.pop()) in seen:
            continue
        seen.add(base)
        names, bases = _outline(base)
        methods.update(names)
        pending += bases
    return frozenset(methods)


@neighbours.until_modified
def _outline(file: Path) -> tuple[list[str], list[Path]]:
    code = neighbours.text(file) or ""
    return _INHERITABLE.findall(code) + _METHOD_TAG.findall(code), list(_base_files(file, code))


def _base_files(file: Path, code: str) -> Iterator[Path]:
    namespace = found[1] if (found := _NAMESPACE.search(code)) else ""
    imports = {alias or name.rpartition("\\")[2]: name for name, alias in _IMPORT.findall(code)}
    header = _HEADER.search(code)
    clauses = [header[1], *_TRAITS.findall(code, header.end())] if header else []
    for name in set(re.findall(r"[\w\\]+", " ".join(clauses))) - {"extends", "implements"}:
        head, slash, rest = name.partition("\\")
        full_name = imports.get(head, f"{namespace}\\{head}") + slash + rest if head else name
        # With its suffix, so that `A\B.php` is not taken for the folder of the namespace `A\B`.
        steps = posixpath.relpath(f"{_as_path(full_name)}.php", _as_path(namespace))
        yield Path(os.path.normpath(file.parent / steps))


def _as_path(name: str) -> str:
    return "/" + name.strip("\\").replace("\\", "/")
