"""What a language supplies; everything else is written once."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from importlib import resources
from typing import TYPE_CHECKING

import tree_sitter

if TYPE_CHECKING:
    from sitdoc.syntax.reader import Reader

# The views' patterns are slow to compile and to match, and `check` needs none of them.
_VIEWS_HEADING = "\n; == Views\n"


class Voice(Enum):
    """How a summary starts."""

    IMPERATIVE = auto()  # Return the size.
    THIRD_PERSON = auto()  # Returns the size.
    NAME_FIRST = auto()  # Len returns the size.


@dataclass(frozen=True)
class Language:
    name: str
    load_grammar: Callable[[], object]
    # Files in `sitdoc/languages`, joined into one query.
    query_files: tuple[str, ...]
    reader: type["Reader"]
    # Names of templates, the default first.
    conventions: tuple[str, ...]
    voice: Voice
    line_length: int
    # Makes one line of prose inert: it can end no comment, and start no tag or directive.
    escape: Callable[[str], str]
    # Puts a doc's lines in comment markers or quotes, given the columns that the result may fill.
    delimit: Callable[[list[str], int], list[str]]
    # The columns that those markers take on each line.
    margin: int
    # Set where linters want the summary on one line: the columns that its quotes take.
    summary_margin: int | None = None
    # False where a doc is a summary alone, with no list of parameters or results.
    has_fields: bool = True
    # Files that make a lone function valid, with `%s` in its place; the first that parses is used.
    surroundings: tuple[str, ...] = ("%s",)
    # What a user puts above a definition to refuse its doc.
    skip_comment: str = "// sitdoc: skip"

    @cached_property
    def grammar(self) -> tree_sitter.Language:
        return tree_sitter.Language(self.load_grammar())

    @cached_property
    def definitions_query(self) -> tree_sitter.Query:
        return self._compile(section=0)

    @cached_property
    def views_query(self) -> tree_sitter.Query:
        return self._compile(section=1)

    def _compile(self, section: int) -> tree_sitter.Query:
        folder = resources.files("sitdoc.languages")
        texts = [(folder / name).read_text("utf-8") for name in self.query_files]
        patterns = "\n".join(text.split(_VIEWS_HEADING)[section] for text in texts)
        return tree_sitter.Query(self.grammar, patterns)
