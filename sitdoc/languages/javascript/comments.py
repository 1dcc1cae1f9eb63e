"""The comments that JavaScript's tools act on, and how prose is kept from becoming one."""

import re
from functools import cached_property

from tree_sitter import Node

from sitdoc.syntax.comments import BlockCommentReader
from sitdoc.syntax.definition import Slot
from sitdoc.syntax.sites import Site
from sitdoc.syntax.source import Span

# These reach over blank lines and line comments to the next code, but not over a doc.
_FAR_DIRECTIVE = re.compile(r"[/*\s]*(@ts-(ignore|expect-error)|\$Flow\w+)\b")
_DIRECTIVE = re.compile(
    _FAR_DIRECTIVE.pattern + r"|[/*\s]*("
    r"[\w:-]*(disable|ignore)[:-]next-line|(prettier|biome|rome|dprint|deno-\w+|oxfmt)-ignore"
    r"|(istanbul|[cv]8|node:coverage) ignore|Stryker disable next-line|noinspection|nosemgrep"
    r"|[@#]__[A-Z_]+__)\b"
)
_DECLARES_TYPE = re.compile(r"(?<![\w`{])@(typedef\b|import +(\{|\*|[\w$]+(,| from\b)))")
_DECLARES_CALLBACK = re.compile(r"(?<![\w`{])@callback\b")
_ABOUT_FILE = re.compile(
    r"(?<![\w`{])@(file|fileoverview|overview|module|packageDocumentation|jsx\w*)\b"
    r"|^/\*\*\s*eslint-",
    re.IGNORECASE,
)
# Further down these are a definition's own: schema generators read `@format` there.
_HEADER_TAG = re.compile(
    r"(?<![\w`{])@(license|preserve|copyright|flow|format|ts-(no)?check|\w+-environment)\b",
    re.IGNORECASE,
)
# The compiler reads only the last doc, so a new one would take these tags from the definition.
_ABOUT_DEFINITION = re.compile(
    r"@(param|returns?|type|class|constructor|extends|augments|implements|this|satisfies)\b"
)
_SIGNATURE_TAG = re.compile(r"^[ \t]*\* @(param|returns?)\b", re.MULTILINE)
_ACCESS = re.compile(r"(?<![\w`{])@(?:(?:api|access) +)?(public|private)\b")
_MODULE = re.compile(r"@module\b")

# Many tools look for their tag anywhere in a comment, so a backslash would not be enough.
_ESCAPES = {"@": "&#64;", "#": "&#35;", "*/": "*\\/", "{": "\\{"}
_ACTIVE = re.compile(r"@|#(?=__|\s*source)|\*/|^\{")
_TOOL_WORD = re.compile(
    r"^[/*\s]*(eslint|globals?|exported|istanbul|[cv]8|node:coverage|[jt]s[hl]int|Stryker"
    r"|noinspection|nosemgrep|\$Flow)\S*|(?<!\S)[^\s`]*[:-](ignore|disable|next-line)\S*"
)


def escape(prose: str) -> str:
    prose = _TOOL_WORD.sub(r"`\g<0>`", prose)
    return _ACTIVE.sub(lambda found: _ESCAPES[found[0]], prose)


class JSDocReader(BlockCommentReader):
    directive = _DIRECTIVE

    def comments_before_name(self, site: Site) -> list[Node]:
        # The compiler also takes a doc from between a name and the function assigned to it.
        is_assigned = site.target != site.node
        inner = self.comments_since_code(site.target.start_byte) if is_assigned else []
        return inner + super().comments_before_name(site)

    def is_doc(self, comment: Node) -> bool:
        text = self.text(comment)
        # With such tags, a comment that opens with one star is a doc with a slip in it.
        is_marked = super().is_doc(comment) or _SIGNATURE_TAG.search(text)
        if not is_marked or _DIRECTIVE.match(text) or _DECLARES_CALLBACK.search(text):
            return False
        if _ABOUT_DEFINITION.search(text):
            return True
        return not (
            _DECLARES_TYPE.search(text) or _ABOUT_FILE.search(text) or self._is_header(comment)
        )

    def is_tagged_private(self, site: Site) -> bool:
        """Tell whether the nearest tag, on a definition, around it or on its module, hides it."""
        docs = (self.doc(each) for each in (site, *site.ancestors()) if each.name)
        texts = [*(doc.text for doc in docs if doc), self._module_doc]
        return next((found[1] for found in map(_ACCESS.search, texts) if found), "") == "private"

    @cached_property
    def _module_doc(self) -> str:
        return next(filter(_MODULE.search, map(self.text, self.captures["comment"])), "")

    def slot(self, site: Site) -> Slot | None:
        slot = super().slot(site)
        if not slot:
            return None
        start = slot.span.start
        above = self.comments_above(start)
        far = next((each for each in above if _FAR_DIRECTIVE.match(self.text(each))), None)
        if far:
            start = self.source.line_start(far.start_byte)
            above = self.comments_above(start)
        # A directive that trails the code above leaves no room between itself and its line.
        previous_line = Span(self.source.line_start(max(start - 1, 0)), start)
        trailing = set(self.comments_in(previous_line)) - set(above)
        if any(_DIRECTIVE.match(self.text(comment)) for comment in trailing):
            return None
        return Slot(Span(start, start), slot.indent)

    def _is_header(self, comment: Node) -> bool:
        """Tell whether a comment speaks of the file, by its tags and by where it stands."""
        if _HEADER_TAG.search(self.text(comment)):
            return self._is_apart(comment) or comment in self._opening
        is_first = comment == self.captures["comment"][0] and comment in self._opening
        return is_first and self._is_apart(comment)

    @cached_property
    def _opening(self) -> set[Node]:
        return set(self.opening_comments())

    def _is_apart(self, comment: Node) -> bool:
        below = self.source.next_line(comment.end_byte)
        rest = Span(comment.end_byte, self.source.next_line(below))
        return not self.source.text(rest).strip()
