"""JavaScript, with JSX."""

import tree_sitter_javascript

from sitdoc.languages.javascript.comments import escape
from sitdoc.languages.javascript.untyped import JavaScriptReader
from sitdoc.syntax.comments import block_comment
from sitdoc.syntax.language import Language, Voice

JAVASCRIPT = Language(
    name="javascript",
    load_grammar=tree_sitter_javascript.language,
    query_files=("ecmascript.scm", "javascript.scm", "jsx.scm"),
    reader=JavaScriptReader,
    conventions=("jsdoc",),
    voice=Voice.THIRD_PERSON,
    line_length=80,
    escape=escape,
    delimit=block_comment,
    margin=len(" * "),
    # The last is for a function without a name.
    surroundings=("%s", "class _ {\n%s\n}", "_({\n%s\n})", "const _ =\n%s"),
)
