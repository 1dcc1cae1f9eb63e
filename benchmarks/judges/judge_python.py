"""Prints what `ast` makes of each file whose path is on its input."""

import ast
import hashlib
import json
import sys
import warnings
from pathlib import Path


def verdict(path: str) -> dict[str, object]:
    try:
        tree = ast.parse(Path(path).read_bytes())
    except (SyntaxError, ValueError):
        return {"path": path, "valid": False, "code": "", "definitions": []}
    definitions = []
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            has_doc = ast.get_docstring(node) is not None
            definitions.append((node.name, node.lineno, has_doc))
            del node.body[:has_doc]
    code = hashlib.sha256(ast.dump(tree).encode()).hexdigest()
    definitions.sort(key=lambda definition: definition[1])
    return {"path": path, "valid": True, "code": code, "definitions": definitions}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        print(json.dumps(verdict(line.rstrip("\n"))))
