"""Rust."""

import re

import tree_sitter_rust

from sitdoc.languages.markup import quote_risky_words
from sitdoc.languages.rust.reader import RustReader
from sitdoc.syntax.comments import line_comments
from sitdoc.syntax.language import Language, Voice

# What rustdoc reads as a link, HTML, an entity, emphasis or an escape; and a path or
# `snake_case` name, which Clippy wants in backticks.
_MARKUP = re.compile(r"[\[\]*~\\_]|<\S|&#?\w+;|://|\w::\w")

RUST = Language(
    name="rust",
    load_grammar=tree_sitter_rust.language,
    query_files=("rust.scm",),
    reader=RustReader,
    conventions=("rustdoc",),
    voice=Voice.THIRD_PERSON,
    line_length=100,
    escape=lambda prose: quote_risky_words(prose, _MARKUP),
    delimit=lambda lines, width: line_comments("///", lines),
    margin=len("/// "),
    has_fields=False,
)
