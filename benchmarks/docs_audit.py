"""Finds dead links and leftover markup in a folder of pages, as a CommonMark parser reads them."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

RAW_MARKUP = re.compile(
    r"`"  # of a role, a literal or a link
    r"|(?:^|\s)\.\. [\w:-]+::|^\.\. _|\w::$|^>>> "
    r"|(?:^|\s):(?:param|type|returns?|rtype|raises?|ivar|var|nodoc)\b[^:]*:"
    r"|^(?:Args|Returns|Raises|Yields|Attributes):\s*$|^(?:-{3,}|={1,6} |#{1,6} )"
    r"|\{@\w+|(?:^|\s)@(?:param|returns?|throws|raise|see|example|deprecated|since|var|option)\b"
    r"|\]\(|\]\[|\*\*\w[^*]*\w\*\*|(?<![\w+])\+\w+\+(?![\w+])|\{[A-Z#][\w:#.]*\}"
    r"|</?(?:p|br|code|tt|pre|b|i|em|ul|ol|li|table|tr|td|h\d)/?>|<a href|&(?:lt|gt|amp|#\d+);"
)


def parse(text: str):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)


def anchors(tokens) -> set[str]:
    """Return the slugs that GitHub gives the headings."""
    seen: Counter[str] = Counter()
    found = set()
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(child.content for child in inline.children)
            slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return found


def audit(folder: Path) -> tuple[int, list[str], list[str]]:
    """Return the number of links within the folder, those that are dead, and the raw markup."""
    pages = {file.name: parse(file.read_text("utf-8")) for file in sorted(folder.glob("*.md"))}
    targets = {name: anchors(tokens) | {""} for name, tokens in pages.items()}
    links, dead, raw = 0, [], []
    for name, tokens in pages.items():
        for token in (each for block in tokens for each in (block, *(block.children or ()))):
            if token.type == "link_open" and not re.match(r"https?:|mailto:", token.attrs["href"]):
                file, _, anchor = unquote(token.attrs["href"]).partition("#")
                links += 1
                if anchor not in targets.get(file or name, ()):
                    dead.append(f"{name}: {token.attrs['href']}")
            elif token.type.startswith("html"):
                raw.append(f"{name}: {token.content}")
            elif token.type == "text" and (found := RAW_MARKUP.search(token.content)):
                raw.append(
                    f"{name}: {token.content[max(found.start() - 40, 0) : found.end() + 60]}"
                )
    return links, dead, raw
