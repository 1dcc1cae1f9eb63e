"""Turns the inline markup of every convention into Markdown, and names into links."""

import html
import re
from collections.abc import Callable, Mapping
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

from sitdoc.pages.markup import text as md

# Gives a name's address, or nothing. The flag says that the author meant it as a reference.
Resolve = Callable[[str, bool], str]

# Lengths are bounded, so that unclosed markup cannot make the work quadratic.
_LABEL = r"(?:[^\[\]`]|`[^`]{0,200}`|\[\]){1,200}"
_PATH = r"(?:\w+@)?[*&]?[A-Za-z_](?:[\w/.]|::){0,200}(?:\(\)|!)?"
_BRACED = r"(?:[^{}]|\{[^{}]{0,200}\}){0,600}"
_PATTERNS = {
    "role": r"(?::[\w.+-]{1,30}){1,2}:`[^`]{1,300}`",
    "rst_link": r"`[^`]{1,600}`__?(?!\w)",
    "rst_name": r"\b[^\W_][\w.-]{0,60}(?<!_)_(?![\w*`{<])|\[[#*]?\w{0,30}\]_",
    "code": r"(?P<ticks>`{1,3})(?!`).{1,600}?(?<!`)(?P=ticks)(?!`)",
    "inline_tag": rf"(?:\[{_LABEL}\])?\{{@\w+{_BRACED}\}}",
    "rdoc_link": r"(?:\{[^{}]{1,200}\}|\b[\w.]{1,60})\[(?:https?|link|rdoc-ref):[^\s\]]{1,400}\]",
    "yard_link": r"(?<![#%\w])\{(?:[A-Z#.:]|https?:|file:)[^\s{}]{0,300}(?<![:,])"
    r"(?: [^{}=]{1,100})?\}",
    "rdoc_code": r"(?<![\w+])\+[^\s+]{1,100}\+(?![\w+])",
    "rdoc_name": r"(?<![\w&/])(?:[A-Z][\w:]{0,100})?#[a-z_]\w*[?!=]?|\b[A-Z]\w*(?:::[A-Z]\w*)+",
    "link": rf"!?\[(?P<label>{_LABEL}|\[!\[[^\]]{{0,80}}\]\([^)]{{0,400}}\)|)\]"
    r'\((?P<to>(?:[^\s()]|\([^\s()]{0,80}\)){0,600})(?: "[^"]{0,200}")?\)',
    "reference": rf"(?<![\w\]])!?\[(?P<shown>{_LABEL})\](?:\[(?P<defined>[^\[\]]{{0,200}})\])?",
    "anchor": r"(?i:<a\s[^<>]{1,600}>.{0,400}?</a>)",
    "element": r"(?i:<(?P<tag>code|tt|kbd|samp|var|b|strong|i|em|cite)>.{0,600}?</(?P=tag)>)",
    "stray_tag": r"</?(?:br|BR|su[bp]|span|small|font|img|a|code|tt|b|i|u|em|strong|p)"
    r"(?:\s[^<>]{0,600})?/?>",
    "address": r"<(?:https?://|mailto:)[^\s<>]{1,600}>"
    r"|\b(?:https?|ftp)://[^\s<>`\"]{0,600}[^\s<>`\"'.,;:!?\]*]",
    "dunder": r"(?<![\w.])__[a-z]\w{0,60}__(?!\w)",
    "strong": r"(?<![\w*])\*\*(?=[^\s*,)]).{1,300}?(?<=[^\s*])\*\*(?![\w*])",
    "emphasis": r"(?<![\w*/.\"'])(?P<mark>[*_])(?=[\w`\[])(?!_)[^*_]{1,200}"
    r"(?<=[\w`.!?)\]])(?P=mark)(?![\w*/])",
    "escape": r"\\\W|(?<=`)\\(?=\w)",
    "entity": r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[A-Za-z]\w{1,30});",
}
_MARKDOWN = "code link reference address dunder strong emphasis escape"
_HTML = "anchor element stray_tag entity"
_DIALECTS = {
    "python": f"role rst_link {_MARKDOWN} rst_name",
    "ruby": f"inline_tag rdoc_link yard_link rdoc_code {_MARKDOWN} {_HTML} rdoc_name",
    "go": "code link reference address",
    "rust": f"{_MARKDOWN} {_HTML}",
    # For the model's sentences, in which nothing but code is markup.
    "plain": "code",
}
_TAGGED = f"inline_tag {_MARKDOWN} {_HTML}"
_MAY_HOLD_MARKUP = re.compile(r"[`*_\[{<&\\+#]|://|::")
_TITLED = re.compile(r"(.*?) ?<([^<>]+)>$")
_INLINE_TAG = re.compile(r"(?:\[(.*?)\])?\{@(\w+) ?(.*)\}")
_TAG_TARGET = re.compile(r"((?:[^\s|(]|\([^()]*\))*)[ |]*(.*)")
_HREF = re.compile(r"""href\s*=\s*["']?([^\s"'>]*)""", re.IGNORECASE)
_PROSE_ROLES = frozenset(
    {"ref", "doc", "term", "abbr", "dfn", "guilabel", "menuselection", "sub", "sup"}
)
_STANDARDS = {
    "pep": "https://peps.python.org/pep-{:04}/",
    "rfc": "https://www.rfc-editor.org/rfc/rfc{}",
}
_OLD_RUSTDOC = re.compile(r"(?:[\w./]*/)?(?:[a-z]+\.(\w+)\.html)?(?:#(?:ty)?[a-z]+\.(\w+))?")
_RUST_DISAMBIGUATOR = re.compile(r"^\w+@")
_MAX_DEPTH = 4


@cache
def _pattern(dialect: str) -> re.Pattern[str]:
    names = _DIALECTS.get(dialect, _TAGGED).split()
    choices = "|".join(f"(?P<{name}>{_PATTERNS[name]})" for name in names)
    # No markup starts at a space or inside a word; ruling those out first saves most of the time.
    return re.compile(rf"(?! |(?<=[^\W_])[^\W_])(?:{choices})")


class Inline(NamedTuple):
    """Each name in `_PATTERNS` has a method here that writes what it matches."""

    dialect: str
    resolve: Resolve
    # The addresses that the doc defines for labels, by their lower case.
    targets: Mapping[str, str] = MappingProxyType({})
    in_cell: bool = False
    in_link: bool = False
    depth: int = 0

    def write(self, text: str) -> str:
        if not text or self.depth > _MAX_DEPTH or not _MAY_HOLD_MARKUP.search(text):
            return self.plain(text)
        pieces, position = [""], 0
        for found in _pattern(self.dialect).finditer(text):
            pieces.append(self.plain(text[position : found.start()]))
            piece = getattr(self, f"_{found.lastgroup}")(found)
            # Two code spans that touch would be read as one.
            touches = not pieces[-1] and pieces[-2].endswith("`") and piece.startswith("`")
            pieces.append(" " * touches + piece)
            position = found.end()
        return "".join([*pieces, self.plain(text[position:])])

    def plain(self, text: str) -> str:
        return md.escaped(text).replace("|", "\\|") if self.in_cell else md.escaped(text)

    def code(self, text: str) -> str:
        return md.cell_code(text) if self.in_cell else md.code(text)

    def name(self, name: str, label: str = "", is_meant: bool = True) -> str:
        """Return a link to a name or an address. Where there is none, a name is still code."""
        shown = self._replace(in_link=True, depth=self.depth + 1).write(label) if label else ""
        if md.is_web_address(name):
            return self._linked(
                shown or self.plain(name).replace("&#58;", ":", not self.in_link), name
            )
        return self._linked(shown or self.code(name), self.resolve(name, is_meant))

    def _linked(self, label: str, address: str) -> str:
        return label if self.in_link else md.link(label, address)

    def _inner(self, text: str, mark: str) -> str:
        inner = self._replace(depth=self.depth + 1).write(text.strip())
        return f"{mark}{inner}{mark}" if inner and "*" not in inner[0] + inner[-1] else inner

    def _role(self, found: re.Match[str]) -> str:
        roles, _, text = found[0][:-1].partition(":`")
        role = roles.rpartition(":")[2]
        label, name = titled.groups() if (titled := _TITLED.match(text)) else ("", text)
        if role in _STANDARDS and (number := name.partition("#")[0]).isdecimal():
            address = _STANDARDS[role].format(int(number))
            return self.name(address, label or f"{role.upper()} {number}")
        if role in _PROSE_ROLES:
            return self.plain(label or name)
        shown = name.lstrip("~!.").removesuffix("()")
        shown = shown.rpartition(".")[2] if name.startswith("~") else shown
        call = "()" if role in ("func", "meth") or name.endswith("()") else ""
        address = "" if name.startswith("!") else self.resolve(name.lstrip("~"), True)
        return self._linked(self.code(label or shown + call), address)

    def _rst_link(self, found: re.Match[str]) -> str:
        text = found[0].rstrip("_")[1:-1]
        label, address = titled.groups() if (titled := _TITLED.match(text)) else (text, "")
        return self.name(address.replace(" ", "") or self.targets.get(text.lower(), text), label)

    def _rst_name(self, found: re.Match[str]) -> str:
        name = found[0][:-1]
        if address := self.targets.get(name.lower()):
            return self.name(address, name)
        return self.plain(name.replace("#", "") if name.startswith("[") else found[0])

    def _code(self, found: re.Match[str]) -> str:
        text = found[0][len(found["ticks"]) : -len(found["ticks"])].strip()
        return self._linked(self.code(text), self.resolve(text, False))

    def _inline_tag(self, found: re.Match[str]) -> str:
        label, tag, text = _groups(_INLINE_TAG, found[0])
        if tag.lower() == "inheritdoc":
            return ""
        if tag == "code":
            return self._linked(self.code(text), self.resolve(text.strip(), False))
        if not tag.startswith(("link", "see", "value", "tutorial")):
            return self.plain(text) if tag == "literal" else self._inner(text, "")
        name, title = _groups(_TAG_TARGET, text.strip())
        if title or label or md.is_web_address(name):
            return self.name(name, title or label)
        shown = name.removeprefix("module:").lstrip("#").replace("#", ".")
        return self._linked(self.code(shown), self.resolve(name, True))

    def _rdoc_link(self, found: re.Match[str]) -> str:
        label, _, address = found[0][:-1].rpartition("[")
        return self.name(address.removeprefix("rdoc-ref:"), label.strip("{}"))

    def _yard_link(self, found: re.Match[str]) -> str:
        name, _, label = found[0][1:-1].partition(" ")
        return self.name(name.removeprefix("file:"), label)

    def _rdoc_code(self, found: re.Match[str]) -> str:
        return self.name(found[0][1:-1], is_meant=False)

    def _rdoc_name(self, found: re.Match[str]) -> str:
        return self.name(found[0])

    def _link(self, found: re.Match[str]) -> str:
        return self._to(found["to"].strip("<>"), found["label"])

    def _reference(self, found: re.Match[str]) -> str:
        label, key = found["shown"], found["defined"] or found["shown"]
        if address := self.targets.get(key.lower()):
            return self._to(address, label)
        is_code = key.startswith("`") and key.endswith("`")
        name = _RUST_DISAMBIGUATOR.sub("", key.strip("`"))
        may_be_bare = self.dialect in ("rust", "go") or found["defined"] is not None
        if is_code or (may_be_bare and re.fullmatch(_PATH, key)):
            return self.name(name, label if found["defined"] else "")
        return self.plain(found[0][0]) + self._inner(found[0][1:], "")

    def _to(self, address: str, label: str) -> str:
        if self.dialect == "rust" and (page := _OLD_RUSTDOC.fullmatch(address)):
            address = "::".join(filter(None, page.groups())) or address
        return self.name(_RUST_DISAMBIGUATOR.sub("", address.strip("`")), label)

    def _anchor(self, found: re.Match[str]) -> str:
        opening, _, label = found[0][: -len("</a>")].partition(">")
        href = _HREF.search(opening)
        return self._to(html.unescape(href[1]), label.strip()) if href else self._inner(label, "")

    def _element(self, found: re.Match[str]) -> str:
        tag = found["tag"].lower()
        inner = found[0][len(tag) + 2 : -len(tag) - 3]
        if tag in ("b", "strong", "i", "em", "cite"):
            return self._inner(inner, "**" if tag in ("b", "strong") else "*")
        if "{@" in inner or "</" in inner:
            return self._inner(inner, "")
        return self.name(html.unescape(inner).strip(), is_meant=False)

    def _stray_tag(self, found: re.Match[str]) -> str:
        return "^" if found[0] == "<sup>" else " " * found[0].lower().startswith(("<br", "<p"))

    def _address(self, found: re.Match[str]) -> str:
        address, after = found[0].strip("<>"), ""
        if address.count(")") > address.count("("):
            address, bracket, after = address.rpartition(")")
            after = bracket + after
        return self.name(address) + self.plain(after)

    def _dunder(self, found: re.Match[str]) -> str:
        return self.code(found[0])

    def _strong(self, found: re.Match[str]) -> str:
        return self._inner(found[0][2:-2], "**")

    def _emphasis(self, found: re.Match[str]) -> str:
        return self._inner(found[0][1:-1], "*")

    def _escape(self, found: re.Match[str]) -> str:
        return self.plain(found[0][1:].strip())

    def _entity(self, found: re.Match[str]) -> str:
        return self.plain(md.printable(html.unescape(found[0])).replace("\n", " "))


def _groups(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    found = pattern.match(text)
    return found.groups("") if found else ("",) * pattern.groups
