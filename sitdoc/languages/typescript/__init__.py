"""TypeScript, with and without JSX."""

from dataclasses import replace

import tree_sitter_typescript

from sitdoc.languages.javascript import JAVASCRIPT
from sitdoc.languages.typescript.reader import TypeScriptReader

TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    load_grammar=tree_sitter_typescript.language_typescript,
    query_files=("ecmascript.scm", "typescript.scm"),
    reader=TypeScriptReader,
    conventions=("tsdoc",),
)
TSX = replace(
    TYPESCRIPT,
    load_grammar=tree_sitter_typescript.language_tsx,
    query_files=(*TYPESCRIPT.query_files, "jsx.scm"),
)
