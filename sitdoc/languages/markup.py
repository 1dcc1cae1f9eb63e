"""Keeps prose from being read as markup by putting the risky words in backticks."""

import re

_CODE_SPAN = re.compile(r"`[^`]+`")
# Backticks and brackets hold a word together across spaces, as in `Map<K, V>`.
_WORD = re.compile(r"(?:`[^`]+`|(?<=\w)<[^<>`]+>|\[[^\[\]`]+\]|\S)+")
# At the start of a doc these open a heading, a list, a tag, a fence or a list of types.
_BLOCK_START = re.compile(r"[^\w`]|(?:\d+|[A-Za-z])[.)]$")


def quote_risky_words(prose: str, risky: re.Pattern[str]) -> str:
    """Return prose whose backticks pair up, and enclose every word in which `risky` is found."""

    def quoted(found: re.Match[str]) -> str:
        word = found[0]
        bare = _CODE_SPAN.sub(" ", word)
        opens_block = not found.start() and _BLOCK_START.match(word)
        if not (opens_block or "`" in bare or risky.search(bare)):
            return word
        word = word.replace("`", "").strip()
        # The sentence's own punctuation stays outside.
        inner = word.removeprefix("(") if found.start() else word
        code = inner.rstrip(".,;:" if "(" in inner else ".,;:)") or inner
        return word.replace(code, f"`{code}`", 1) if code else word or "backtick"

    return _WORD.sub(quoted, re.sub("``+", "`", prose))
