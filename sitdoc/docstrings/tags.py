"""Reads the conventions that are made of tags: JSDoc, TSDoc, Javadoc, PHPDoc and YARD."""

import re
from collections.abc import Iterator, Sequence

from sitdoc.docstrings.entries import Doubt, Entry, Place, Scan, indent_of, prose
from sitdoc.summarize.request import Field, Part

_TAGS = {
    **dict.fromkeys(("param", "arg", "argument"), Part.PARAMETER),
    **dict.fromkeys(("typeParam", "template"), Part.TYPE_PARAMETER),
    **dict.fromkeys(("return", "returns"), Part.RETURNS),
    **dict.fromkeys(("yield", "yields"), Part.YIELDS),
    **dict.fromkeys(("throws", "exception", "raise"), Part.RAISES),
}
_ANNEXES = {
    **dict.fromkeys(("option", "param-out", "psalm-param", "phpstan-param"), Part.PARAMETER),
    **dict.fromkeys(("psalm-return", "phpstan-return"), Part.RETURNS),
}
_TAG = re.compile(r"\s*@(!?[A-Za-z][\w\\-]*)")
_INHERITED = re.compile(r"@(?:inheritdoc|borrows)\b|^(?:@\w+ )?\(see \S+\)", re.I | re.M)
_OTHER_SIGNATURE = re.compile(
    r"^[ \t]*@(?:overload|callback|typedef|event|also|signature|name|!\w+)\b", re.MULTILINE
)
_FENCE = re.compile(r"\s*(?:@example\s+)?`{3,}[^`]*$")
# Javadoc's code samples, and the keys of an array as WordPress lists them.
_ENCLOSURE = re.compile(r"<pre>|\{@(?:code|literal|snippet)\b|^\s*@(?:param|return) .* \{\s*$")
_TAG_IN_LINE = re.compile(r"[^\s{`][ \t]+@(?:param|returns?)\s")

_SPACE = re.compile(r"\s*")
_LINK = re.compile(r"\{@link [\w$.]+\}")
_WORD = re.compile(r"\S*")
_NAME = re.compile(
    r"(?P<open>\[ ?|<)?(?:\.\.\.|[*&]{0,2})(?P<name>(?:[^\W\d]|\$)[\w$]*(?:(?:\[\])?\.[\w$]+)*)"
)
_NAME_END = re.compile(r"(?:\[\]|\.\.\.|[>?:,.-])?(?=\s|$)")
_PHP_NAME = re.compile(r"&?(?:\.\.\.)?\$(?P<name>\w+)(?:,? ?\.\.\.)?")
_PHP_TYPE_GOES_ON = re.compile(r"\s*[|:]\s*|\s*&\s*(?![$.\s])")
_TYPE_OPENERS = {"javascript": "{", "typescript": "{", "ruby": "["}
_CLOSERS = {"{": "}", "[": "]", "(": ")", "<": ">"}
TAG_LANGUAGES = frozenset({*_TYPE_OPENERS, "java", "php"})


def scan_tags(lines: Sequence[str], language_name: str) -> Scan:
    scan = Scan("tags")
    *enclosed, is_left_open = _enclosed(lines)
    for tag, block in _tag_blocks(lines, enclosed, is_yard=language_name == "ruby"):
        scan.saw(block.start)
        if not (part := _TAGS.get(tag[1]) or _ANNEXES.get(tag[1])):
            continue
        cursor = _Cursor("\n".join(lines[block.start : block.stop]), tag.end(), block)
        if entry := cursor.entry(part, language_name):
            (scan.annexes if tag[1] in _ANNEXES else scan.entries).append(entry)
        elif part is Part.PARAMETER:
            scan.doubt = Doubt.LAYOUT
    text = "\n".join(lines)
    if _INHERITED.search(text):
        scan.doubt = Doubt.INHERITED
    elif _OTHER_SIGNATURE.search(text):
        scan.doubt = Doubt.OTHER_SIGNATURE
    elif _TAG_IN_LINE.search(text) or is_left_open:
        scan.doubt = Doubt.LAYOUT
    return scan


def _enclosed(lines: Sequence[str]) -> Iterator[bool]:
    """Yield for each line, and for the doc's end, whether it lies in a sample or in braces."""
    in_fence, depth = False, 0
    for line in lines:
        yield in_fence or depth > 0
        in_fence ^= bool(_FENCE.match(line))
        if not in_fence and (depth > 0 or _ENCLOSURE.search(line)):
            opened = line.count("{") + line.count("<pre>")
            depth = max(depth + opened - line.count("}") - line.count("</pre>"), 0)
    yield in_fence or depth > 0


def _tag_blocks(
    lines: Sequence[str], enclosed: Sequence[bool], is_yard: bool
) -> Iterator[tuple[re.Match[str], range]]:
    """Yield each tag with its lines. A paragraph that is not indented under it is not its own."""
    tag, first, last = None, 0, 0
    for index, (line, is_inside) in enumerate(zip(lines, enclosed, strict=True)):
        if not line.strip():
            continue
        is_deeper = indent_of(line) > indent_of(lines[first])
        new = None if is_inside or (is_yard and tag and is_deeper) else _TAG.match(line)
        is_apart = not is_inside and not is_deeper and (is_yard or index > last + 1)
        if new or is_apart:
            if tag:
                yield tag, range(first, last + 1)
            tag, first = new, index
        last = index
    if tag:
        yield tag, range(first, last + 1)


class _Cursor:
    """Reads what follows one tag, from left to right."""

    def __init__(self, text: str, position: int, lines: range) -> None:
        self.text, self.position, self.lines = text, position, lines

    def entry(self, part: Part, language_name: str) -> Entry | None:
        is_php, opener = language_name == "php", _TYPE_OPENERS.get(language_name, "")
        is_named = part in (Part.PARAMETER, Part.TYPE_PARAMETER)
        if is_php and part is not Part.TYPE_PARAMETER:
            type_ = self._php_type(is_named)
        else:
            type_ = self._bracketed(opener)
        if not is_named:
            if part is Part.RAISES and language_name == "java":
                type_ = self._take(_WORD)
            elif part is Part.RAISES and not type_:
                type_ = self._take(_LINK).removeprefix("{@link ").removesuffix("}")
            name = type_.strip() if part is Part.RAISES else ""
            return Entry(Field(part, name), self._rest(), self.lines, type_)

        self._take(_SPACE)
        pattern = _PHP_NAME if is_php and part is Part.PARAMETER else _NAME
        if not (found := pattern.match(self.text, self.position)):
            return None
        brace = found.groupdict().get("open") or ""
        if brace.startswith("["):
            self._bracketed("[")
        else:
            self.position = found.end()
        if not (end := _NAME_END.match(self.text, self.position)):
            return None
        self.position = end.end()
        type_ = type_ or self._bracketed(opener)
        field = Field(Part.TYPE_PARAMETER if brace == "<" else part, found["name"])
        return Entry(field, self._rest(), self.lines, type_, self._place(found.start("name")))

    def _bracketed(self, opener: str) -> str:
        """Take a group in brackets, if one comes next, and return what is inside."""
        self._take(_SPACE)
        start, depth = self.position, 0
        if not opener or not self.text.startswith(opener, start):
            return ""
        if self.text.startswith("{@", start):
            return ""
        for index in range(start, len(self.text)):
            depth += (self.text[index] == opener) - (self.text[index] == _CLOSERS[opener])
            if not depth:
                self.position = index + 1
                return self.text[start + 1 : index]
        return ""

    def _php_type(self, is_named: bool) -> str:
        self._take(_SPACE)
        start = self.position
        while self.position < len(self.text):
            if is_named and _PHP_NAME.match(self.text, self.position):
                break
            character, before = self.text[self.position], self.position
            if character in _CLOSERS:
                self._bracketed(character)
                if self.position == before:
                    break
            elif not self._take(_PHP_TYPE_GOES_ON):
                if character.isspace():
                    break
                self.position += 1
        return self.text[start : self.position]

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.position)
        self.position = found.end() if found else self.position
        return found[0] if found else ""

    def _rest(self) -> str:
        return prose([self.text[self.position :]])

    def _place(self, offset: int) -> Place:
        line = self.lines.start + self.text.count("\n", 0, offset)
        return Place(line, offset - self.text.rfind("\n", 0, offset) - 1)
