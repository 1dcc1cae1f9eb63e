"""Copies of published packages with their docs taken out."""

from contextlib import suppress
from pathlib import Path

from sitdoc import pipeline
from sitdoc.docstrings.splice import spliced
from sitdoc.errors import FileError
from sitdoc.folders import cache_folder
from sitdoc.syntax.extract import ParsedFile
from sitdoc.syntax.source import Edit, Span
from sitdoc.syntax.tree import code_children
from sitdoc.training.packages import Package, fetch, pinned_packages

DOWNLOADS = cache_folder() / "packages"


def package_named(name: str) -> Package:
    return next(package for package in pinned_packages() if package.name == name)


def stripped_copy(package: Package, file: Path, into: Path) -> Path:
    """Copy one of a package's files to the same place under `into`, without its docs."""
    root = fetch(package, DOWNLOADS).resolve()
    copy = into / root.name / file.relative_to(root)
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(file.read_bytes())
    with suppress(FileError):
        copy.write_bytes(_without_docs(pipeline.parse(file)))
    return copy


def _without_docs(parsed: ParsedFile) -> bytes:
    source, edits = parsed.source, set()
    for definition in parsed.definitions:
        if not definition.doc:
            continue
        span = definition.doc.span
        lines = Span(source.line_start(span.start), source.next_line(span.end))
        is_alone = source.starts_line(span.start) and not source.code[span.end : lines.end].strip()
        if parsed.language.name == "python":
            node = definition.node.child_by_field_name("definition") or definition.node
            if not is_alone or len(code_children(node.child_by_field_name("body"))) == 1:
                edits.add(Edit(span, "pass"))
                continue
        edits.add(Edit(lines if is_alone else span, ""))
    return spliced(source, edits).saved()
