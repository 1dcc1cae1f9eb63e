"""Prints what rustc's parser makes of each file, as a line of JSON, without running it.

Run `python judge_rust.py` with one path on each line of its input. It reads the syntax tree
that rustc dumps before it expands macros or opens other modules.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

_EDITIONS = ("2021", "2015", "2024")
_KINDS = frozenset({"Fn", "Struct", "Enum", "Union", "Trait", "TyAlias", "Type"})
# The dump is indented, so a node ends where its own indentation comes back.
_ITEM = re.compile(
    r"\n( +)Item \{\n(?=\1    attrs: (?P<attributes>.*\n(?:\1    [ \]].*\n)*+)\1    id: .*\n"
    r"\1    span: <anon>:(?P<line>\d+):(?P<column>\d+).*\n"
    r"(?:\1    (?!kind).*\n)*+\1    kind: (?P<kind>\w+))"
)
_ATTRIBUTE = re.compile(r"\n( +)Attribute \{\n(?:\1 .*\n)*+\1\},")
_DOC = re.compile(
    r"kind: DocComment\(|ident: doc#0,(?:(?!Delimited).)*?\bEq\b"
    r'|Ident\(\s*"doc",[^{]*\{\s*kind: Eq,',
    re.DOTALL,
)
# What moves or comes and goes with a comment.
_INCIDENTAL = re.compile(
    r"tokens: (?:None|Some\(\s*Lazy.*\s*\)),|Lazy\w*TokenStream.*|<anon>:[\d: ]+|AttrId\(\d+\)|\n *"
    r"|no-location "  # an empty span at the very start of the file
)
_NAME = re.compile(r"\b(?:fn|struct|enum|union|trait|type)\s+((?:r#)?\w+)")


def verdict(path: str) -> dict[str, object]:
    source = Path(path).read_bytes()
    tree = _syntax_tree(source)
    if tree is None:
        return {"path": path, "valid": False, "code": "", "definitions": []}
    code = _ATTRIBUTE.sub(lambda found: "" if _DOC.search(found[0]) else found[0], tree)
    return {
        "path": path,
        "valid": True,
        "code": hashlib.sha256(_INCIDENTAL.sub("", code).encode()).hexdigest(),
        "definitions": list(_definitions(tree, source.decode("utf-8-sig"))),
    }


def _syntax_tree(source: bytes) -> str | None:
    for edition in _EDITIONS:
        run = subprocess.run(
            ["rustc", "--edition", edition, "-Zunpretty=ast-tree", "-"],
            input=source,
            capture_output=True,
            env=os.environ | {"RUSTC_BOOTSTRAP": "1"},
        )
        if run.returncode == 0:
            return run.stdout.decode()
    return None


def _definitions(tree: str, source: str) -> Iterator[tuple[str, int, bool]]:
    line_starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
    for item in _ITEM.finditer(tree):
        # The dump does not say where a name stands, but it follows the item's first keyword.
        line = int(item["line"])
        start = line_starts[line - 1] + int(item["column"]) - 1
        if item["kind"] in _KINDS and (name := _NAME.search(source, start)):
            attributes = _ATTRIBUTE.finditer(item["attributes"])
            has_doc = any(_DOC.search(attribute[0]) for attribute in attributes)
            yield name[1], line + source.count("\n", start, name.start(1)), has_doc


if __name__ == "__main__":
    for each in sys.stdin.read().splitlines():
        print(json.dumps(verdict(each)))
