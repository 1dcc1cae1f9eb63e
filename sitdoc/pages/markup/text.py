"""The pieces of Markdown that mean the same on GitHub, in MkDocs and in Docusaurus.

Python-Markdown knows fewer escapes than CommonMark, and to MDX a brace or an angle bracket is
code. So no HTML is ever written, and what has no common escape becomes an entity.
"""

import re
from urllib.parse import quote

_ENTITIES = {"<": "&lt;", "&": "&amp;", "~": "&#126;", ":": "&#58;"}
_ACTIVE = re.compile(r"[\\`*\[\]{}<~]|&(?=#?\w)|(?<![^\W_])_|_(?![^\W_])|!$|:(?=//)")
# What would open a block, or in MDX an import or a directive.
_BLOCK_START = re.compile(r"[#>+=:|!-]|\d+(?=[.)](?: |$))|(?:import|export)\b")
_CONTROL = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_TICKS = re.compile(r"`+")
_WEB_ADDRESS = re.compile(
    r"https?://(?!(?:[\w-]+\.)*example\.)(?:[a-z\d]+(?:-[a-z\d]+)*\.)+[a-z]{2,}(?::\d{1,4})?(?:[/?#]\S*)?"
    r"|mailto:[\w.+-]+@[\w.-]+",
    re.IGNORECASE,
)


def printable(text: str) -> str:
    return text if text.isprintable() else _CONTROL.sub("", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def escaped(text: str) -> str:
    return _ACTIVE.sub(lambda found: _ENTITIES.get(found[0]) or f"\\{found[0]}", text)


def as_line(markdown: str) -> str:
    """Keep escaped text from opening a block when it starts a line."""
    if not (found := _BLOCK_START.match(markdown)):
        return markdown
    if found[0].isdigit():
        return f"{found[0]}\\{markdown[found.end() :]}"
    return f"&#{ord(markdown[0])};{markdown[1:]}"


def code(text: str) -> str:
    if not (text := one_line(text)):
        return ""
    if "<![" in text:
        # MkDocs looks for anchors with an HTML parser, which fails on this even inside code.
        return "!".join(map(code, re.split(r"(?<=<)!(?=\[)", text)))
    if "`" not in text and not text.endswith("\\"):
        return f"`{text}`"
    ticks = "`" * (_longest_run(text) + 1)
    return f"{ticks} {text} {ticks}"


def cell_code(text: str) -> str:
    """Return code for a table. The dialects agree on how to escape a bar only outside code."""
    if "|" not in text:
        return code(text) if text else ""
    return (" \\| " if " | " in text else "\\|").join(map(code, text.split("|"))).strip()


def fenced(text: str, language: str) -> str:
    ticks = "`" * max(_longest_run(text) + 1, 3)
    name = re.match(r"[a-z\d+]*", language.lower())
    return f"{ticks}{name[0] if name else ''}\n{printable(text)}\n{ticks}"


def link(label: str, address: str) -> str:
    return f"[{label}]({quote(address, safe='/:?#@!$&+,;=%~')})" if address and label else label


def is_web_address(address: str) -> bool:
    """Tell whether it can be followed, unlike a relative path, a placeholder or a script."""
    return bool(_WEB_ADDRESS.fullmatch(address))


def table(rows: list[list[str]]) -> str:
    """Lay out cells under the first row, leaving out the columns that are empty below it."""
    width = max(map(len, rows))
    columns = zip(*(row + [""] * (width - len(row)) for row in rows), strict=True)
    filled = [column for column in columns if any(column[1:])]
    if not filled:
        return ""
    header, *body = zip(*filled, strict=True)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def _longest_run(text: str) -> int:
    return max(map(len, _TICKS.findall(text)), default=0)
