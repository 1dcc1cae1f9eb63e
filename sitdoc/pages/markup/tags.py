"""Reads the block tags of JSDoc, TSDoc, Javadoc, PHPDoc and YARD that are not fields."""

import re
from collections.abc import Callable, Iterator

from sitdoc.pages.markup.blocks import (
    ATTRIBUTE,
    DEPRECATED,
    FENCE,
    TYPE,
    Block,
    Described,
    Heading,
    Note,
    code_block,
    dedented,
    hanging,
)
from sitdoc.summarize.request import Part

ReadBlocks = Callable[[list[str]], list[Block]]

_TAG = re.compile(r" {0,3}@(!?[A-Za-z][\w\\-]*):?")
# The tag adds nothing to its text.
_PROSE = frozenset(
    "brief classdesc desc description details file fileoverview overview packagedocumentation"
    " remarks summary".split()
)
_TITLED = {
    "abstract": "Abstract",
    "apinote": "Note",
    "default": "Default",
    "defaultvalue": "Default",
    "experimental": "Experimental",
    "beta": "Beta",
    "fires": "Fires",
    "emits": "Emits",
    "implnote": "Implementation note",
    "implspec": "Implementation requirements",
    "link": "See",
    "note": "Note",
    "see": "See",
    "since": "Since",
    "todo": "To do",
    "version": "Version",
    "warning": "Warning",
    "yieldreturn": "The block returns",
}
_PROPERTY = re.compile(r"prop(erty(-read|-write)?)?|attr(_reader|_writer)?")
_PROPERTY_TEXT = re.compile(
    r"(?:\{(.*?)\}+ |\[(.*?)\] |([^$]*) (?=\$))?\[?([\w$.]+)\S*(?: \[(.*?)\])?(?: -)? ?(.*)"
)
_VARIABLE_TYPE = re.compile(r"\{(.*)\}|((?:[^\s<{(]|<.*>|\{.*\}|\(.*\))*)(?: \$\w+)?")
_CAPTION = re.compile(r"<caption>(.*)</caption>")
_NAME = re.compile(r"[\w$#.:\\/~]*[\w$?!=](?:\([^()]*\))?(?=\s|$)")


def read_tagged(lines: list[str], language: str, read: ReadBlocks) -> list[Block]:
    """Read prose and tags. A tag that is not known here speaks to tools, and is left out."""
    return [
        block
        for tag, text in _split(lines, is_yard=language == "ruby")
        for block in (_tag(tag, text, language, read) if tag else read(dedented(text)))
    ]


def _split(lines: list[str], is_yard: bool) -> Iterator[tuple[str, list[str]]]:
    tag, in_code = "", False
    text: list[str] = []
    for line in lines:
        is_under_tag = is_yard and line.startswith(" ")
        found = None if in_code or is_under_tag else _TAG.match(line)
        # YARD's tags end with their indentation, and a tool's tag with its paragraph.
        ends = not is_under_tag and (is_yard or (text[-1:] == [""] and not _takes_prose(tag)))
        if found or (tag and line and ends and not in_code):
            yield tag, text
            tag, text = found[1].lower() if found else "", []
        text.append(line[found.end() :] if found else line)
        in_code ^= bool(FENCE.match(text[-1]))
        in_code = "</pre>" not in line and (in_code or "<pre" in line.partition("`")[0])
    yield tag, text


def _takes_prose(tag: str) -> bool:
    return tag in ("example", "deprecated") or tag in _PROSE


def _tag(tag: str, text: list[str], language: str, read: ReadBlocks) -> list[Block]:
    first, *rest = lines = hanging(text)
    if tag in _PROSE:
        return read(lines)
    if tag == "deprecated":
        return [Note(DEPRECATED, read(lines))]
    if tag == "example":
        return _example(lines, language, read)
    if (tag == "yieldparam" or _PROPERTY.fullmatch(tag)) and (found := _PROPERTY_TEXT.match(first)):
        type_ = found[1] or found[2] or found[3] or found[5] or ""
        return [
            Described(
                Part.YIELDS if tag == "yieldparam" else ATTRIBUTE,
                found[4],
                type_,
                read([found[6], *rest]),
            )
        ]
    if tag in ("var", "type") and (found := _VARIABLE_TYPE.match(first[:300])):
        typed = Described(TYPE, "", found[1] or found[2] or "", [])
        return [typed, *read([first[found.end() :].strip(), *rest])]
    if tag not in _TITLED or not (any(lines) or tag in ("experimental", "beta")):
        return []
    if tag in ("see", "link") and (name := _NAME.match(first)) and "//" not in name[0]:
        is_code = name.end() == len(first) or re.search(r"[#.:\\(]|.[A-Z]", name[0])
        first = f"{{@link {name[0]}}}{first[name.end() :]}" if is_code else first
    elif tag.startswith("default") and "`" not in first and first and not any(rest):
        first = f"`{first}`"
    return read([f"**{_TITLED[tag]}{':' * any(lines)}** {first}", *rest])


def _example(lines: list[str], language: str, read: ReadBlocks) -> list[Block]:
    title = ""
    is_prose = any(FENCE.match(line) or "<pre" in line for line in lines)
    if caption := _CAPTION.match(lines[0]):
        title, lines = caption[1], lines[1:]
    elif language == "ruby" and any(lines[1:]) and not is_prose:
        title, lines = lines[0], lines[1:]
    heading = Heading(f"Example: {title}" if title else "Example")
    return [heading, *(read(lines) if is_prose else [code_block(lines, language)])]
