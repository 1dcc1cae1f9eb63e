"""Reads the blocks of docs that are written in Markdown, in HTML, or in both."""

import html
import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from sitdoc.pages.markup.blocks import (
    MAX_DEPTH,
    Block,
    Bullets,
    Code,
    Heading,
    Note,
    Paragraph,
    Table,
    code_block,
)

_HTML = re.compile(
    r"(?P<fenced>^[ \t]*(?P<marks>`{3,}|~{3,})[^`\n]*$.*?(?:^[ \t]*(?P=marks)|\Z))"
    r"|(?P<kept>`[^`\n]*`|\{@(?:code|literal) [^{}\n][^{}]{0,600}\})"
    r"|<pre\b[^<>]*>(?P<pre>.*?)(?:</pre>|\Z)"
    r"|<code>[ \t]*\n(?P<code>.*?)(?:</code>|\Z)"
    r"|\{@(?:snippet[^:{}]*:|code)[ \t]*\n"
    r"(?P<snippet>(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
    r"|<table\b[^<>]*>(?P<table>.*?)(?:</table>|\Z)"
    r"|<(?P<closing>/?)(?P<tag>p|div|ul|ol|li|dl|dt|dd|h[1-6]|hr|blockquote|details|summary)"
    r"(?:\s[^<>]*)?/?>\s*"
    r"|<!--.*?(?:-->|\Z)",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_CODE_TAG = re.compile(r"</?(?:code|tt|b|i|em|strong)(?:\s[^<>]*)?>")
_INLINE_TAG = re.compile(r"\{@(?:code|literal|link) ?([^{}]*)\}")
_RUST_FLAGS = re.compile(r"(?:rust|ignore|no_run|should_panic|compile_fail|edition\d+|[, ])*$")
_RUST_HIDDEN_LINE = re.compile(r"^[ \t]*#(?: .*)?(?:\n|\Z)", re.MULTILINE)


def read_commonmark(lines: list[str], language: str) -> list[Block]:
    text = "\n".join(lines)
    if "<" in text or "{@" in text:
        text = _without_block_tags(text)
    # Where a doc is HTML, authors indent as they like.
    tokens = _parser(indents_code=language != "java").parse(text)
    return _blocks(SyntaxTreeNode(tokens), language)


@cache
def _parser(indents_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 2 * MAX_DEPTH}).enable("table")
    return parser.disable(["inline", "text_join", *(() if indents_code else ("code", "lheading"))])


def _blocks(parent: SyntaxTreeNode, language: str) -> list[Block]:
    found: list[Block] = []
    for node in parent.children:
        match node.type:
            case "paragraph":
                found.append(Paragraph(" ".join(node.children[0].content.split())))
            case "heading":
                found.append(Heading(" ".join(node.children[0].content.split())))
            case "fence" | "code_block":
                found.append(_code(node.content, node.info.strip(), language))
            case "bullet_list" | "ordered_list":
                items = [_blocks(item, language) for item in node.children]
                found.append(Bullets(items, node.type == "ordered_list"))
            case "blockquote":
                found.append(Note("", _blocks(node, language)))
            case "table":
                rows = (row for part in node.children for row in part.children)
                found.append(Table([[c.children[0].content for c in row.children] for row in rows]))
    return found


def _code(text: str, info: str, language: str) -> Code:
    if language == "rust" and _RUST_FLAGS.match(info):
        text, info = _RUST_HIDDEN_LINE.sub("", text), ""
    return code_block(text.split("\n"), info or language)


def _without_block_tags(text: str) -> str:
    """Spell the HTML elements that make blocks as Markdown does."""
    lists: list[str] = []

    def as_markdown(found: re.Match[str]) -> str:
        if (code := found["pre"] or found["code"] or found["snippet"]) is not None:
            code = code_block(_source_in(code).split("\n"), "").text
            return f"\n\n~~~~~~\n{code}\n~~~~~~\n\n"
        if found["table"] is not None:
            return f"\n\n{_table(found['table'])}\n\n"
        if not (tag := (found["tag"] or "").lower()):
            return found["fenced"] or (found["kept"] or "").replace("\n", " ")
        if tag in ("ul", "ol", "dl"):
            lists[-1:] = [] if found["closing"] else [*lists[-1:], "1. " if tag == "ol" else "- "]
            return "" if len(lists) > (not found["closing"]) else "\n\n"
        if tag in ("li", "dt", "dd") and found["closing"]:
            return " "
        if tag in ("li", "dt"):
            return "\n" + "    " * len(lists[1:MAX_DEPTH]) + (lists[-1] if lists else "- ")
        if lists:
            return ": " if tag == "dd" else " "
        return "\n\n# " if tag[1:].isdigit() and not found["closing"] else "\n\n"

    return _HTML.sub(as_markdown, text)


def _source_in(preformatted: str) -> str:
    code = _CODE_TAG.sub("", preformatted)
    if code.lstrip().startswith("{@code") and code.rstrip().endswith("}"):
        return code.strip()[len("{@code") : -1]
    return html.unescape(_INLINE_TAG.sub(r"\1", code))


def _table(inner: str) -> str:
    def cell(text: str) -> str:
        text = re.sub(r"(?i)</?(?:t[dhr]|thead|tbody|p)\b[^<>]*>", " ", text)
        return " ".join(text.replace("|", "\\|").split())

    split = (re.split(r"(?i)<t[dh]\b[^<>]*>", row)[1:] for row in re.split(r"(?i)<tr\b", inner))
    rows = [list(map(cell, row)) for row in split if row]
    width = max(map(len, rows), default=0)
    rows.insert(1, ["-"] * width)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows if width)
