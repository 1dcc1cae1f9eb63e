"""Ruby."""

import re

import tree_sitter_ruby

from sitdoc.languages.markup import quote_risky_words
from sitdoc.languages.ruby.reader import RubyReader
from sitdoc.syntax.comments import line_comments
from sitdoc.syntax.language import Language, Voice

_SETTINGS = r"coding|frozen.string.literal|warn.indent|shareable.constant.value|typed"
_TOOLS = r"nodoc|reek|rubocop|standard|steep|rdoc-\w+|vim?"
# YARD reads RDoc unless a project asks for Markdown. These are inert and readable in both.
_REWORDINGS = (
    # Ruby and its tools find their comments even inside backticks.
    (re.compile(r"-\*+-"), "-"),
    (re.compile(rf"(?i)({_SETTINGS}|\b(?:{_TOOLS})) ?[:=][ :=]*"), r"\1 "),
    # `{Name}`, `text[url]` and `[text](url)` are links.
    (re.compile(r"\{(?=[^\s}])"), "{ "),
    (re.compile(r"(?<=[^\s{])\}"), " }"),
    (re.compile(r"(?<=\S)\[(?=[^\s\]])([^\[\]]*)(\]?)"), r"[ \1 \2"),
    (re.compile(r"\]\("), "] ("),
    (re.compile(r"\\?<(?=[\w/!?])"), r"\\<"),
    # `label:: text` opens a list.
    (re.compile(r"(?<!:):{2,} "), ": "),
    (re.compile(r" +(?= |[.,]$)"), ""),
)
_TAG = re.compile(r"^@")


def _escape(prose: str) -> str:
    prose = quote_risky_words(prose, _TAG)
    for pattern, replacement in _REWORDINGS:
        prose = pattern.sub(replacement, prose)
    return prose


RUBY = Language(
    name="ruby",
    load_grammar=tree_sitter_ruby.language,
    query_files=("ruby.scm",),
    reader=RubyReader,
    conventions=("yard",),
    voice=Voice.THIRD_PERSON,
    line_length=80,
    escape=_escape,
    delimit=lambda lines, width: line_comments("#", lines),
    skip_comment="# sitdoc: skip",
    margin=len("# "),
)
