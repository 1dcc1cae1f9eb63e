"""Other forms in which a variant may read a row's code."""

import re
from functools import lru_cache
from string import ascii_lowercase

from tree_sitter import Parser

from benchmarks.published import DOWNLOADS, package_named
from sitdoc import pipeline
from sitdoc.languages import language_named
from sitdoc.training.packages import fetch
from sitdoc.training.rows import Row

_IMPORT = re.compile(r"(?:import|from|use|require|const .* = require)\b.*\b(\w+)\W*$")
_MAX_HINTS = 4
_MAX_HINT = 100


def traversal(row: Row) -> str:
    """Return the SBT of Hu and others (2018). To save tokens, leaves are bare and types a word."""

    def visit(node) -> str:
        if not node.named_children:
            return node.text.decode(errors="ignore")
        label = node.type.partition("_")[0]
        return f"({label} {' '.join(map(visit, node.named_children))} ){label}"

    language = language_named(row.language)
    wrapped = (each % row.request.code.text for each in language.surroundings)
    roots = [Parser(language.grammar).parse(text.encode()).root_node for text in wrapped]
    return visit(min(roots, key=lambda root: root.has_error))


def obfuscated(row: Row) -> str:
    """Replace the definition's name and its variables with letters, keeping every offset."""
    code = row.request.code
    spans = (span for edge in code.views.data for span in edge)
    names = {code.text[start:end].lstrip("$") for start, end in spans}
    names.add(name_of(row))
    letters: dict[str, str] = {}

    def hidden(word: re.Match) -> str:
        if word[0] not in names:
            return word[0]
        return letters.setdefault(word[0], ascii_lowercase[len(letters) % 26]).ljust(len(word[0]))

    return re.sub(r"\w+", hidden, code.text)


def hints(row: Row) -> str:
    """Return the imports that the code uses, and the headers of what it calls in its own file."""
    known = _declarations(row.key.package, row.key.path)
    used = dict.fromkeys(re.findall(r"\w+", row.request.code.text))
    lines = [known[word] for word in used if word in known and word != name_of(row)]
    return "".join(f"{' '.join(line.split())[:_MAX_HINT]}\n" for line in lines[:_MAX_HINTS])


def name_of(row: Row) -> str:
    return row.key.name.rpartition(".")[2].partition("#")[0]


@lru_cache
def _declarations(package: str, path: str) -> dict[str, str]:
    parsed = pipeline.parse(fetch(package_named(package), DOWNLOADS) / path)
    lines = parsed.source.code.decode(errors="replace").split("\n")
    headers = {each.name: lines[each.line - 1] for each in parsed.definitions}
    return {found[1]: found[0] for line in lines if (found := _IMPORT.match(line))} | headers
