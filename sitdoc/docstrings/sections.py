"""Reads Python's conventions: Google and NumPy sections, and Sphinx fields."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sitdoc.docstrings.entries import Doubt, Entry, Place, Scan, blocks, indent_of, prose
from sitdoc.summarize.request import Field, Part

_MAIN_TITLES = ("args", "arguments", "parameters", "params")
_KEYWORD_TITLES = ("keyword args", "keyword arguments", "kwargs", "other parameters", "other args")
_TITLES = {
    **dict.fromkeys(_MAIN_TITLES + _KEYWORD_TITLES, Part.PARAMETER),
    **dict.fromkeys(("return", "returns"), Part.RETURNS),
    **dict.fromkeys(("yield", "yields"), Part.YIELDS),
    **dict.fromkeys(("raise", "raises"), Part.RAISES),
}
_OTHER_TITLE = re.compile(
    r"\s*(attributes|examples?|notes?|references|see also|todo|usage|warn(ing)?s?)::?\s*", re.I
)
_GOOGLE_TITLE = re.compile(r"\s*([A-Z][A-Za-z ]{2,20}):(?!:)(.*)")
_UNDERLINE = re.compile(r"\s*(-{3,}|={3,})\s*")

_NAME = r"`{0,2}(?:\\?\*){0,2}[^\W\d][\w.]*`{0,2}"
_NAMES = rf"(?P<names>{_NAME}(?:, ?{_NAME})*)"
_BARE_NAME = re.compile(r"[^\W\d][\w.]*")
_GOOGLE_ENTRY = re.compile(
    rf"\s*{_NAMES} ?(?:\((?P<type>.*?)\) ?)?:(?=\s|$)(?P<text>.*)", re.DOTALL
)
_GOOGLE_RESULT = re.compile(
    r"(?P<type>(?:[\w.~]+|(?::\w+:)?`+[^`]+`+)(?:\[.*?\])?(?: (?:or|of|\|) \S+)*):(?: |$)"
)
_NUMPY_ENTRY = re.compile(rf"\s*{_NAMES}(?: *:(?P<type>.*)|\s*)")
_NOTHING = re.compile(r"\s*(none|n/a|nothing)\.?\s*", re.IGNORECASE)

_SPHINX_MAIN = ("param", "params", "parameter", "arg", "argument")
_SPHINX_KEYWORD = ("key", "keyword", "kwarg")
_SPHINX_FIELDS = {
    **dict.fromkeys(_SPHINX_MAIN + _SPHINX_KEYWORD, Part.PARAMETER),
    **dict.fromkeys(("return", "returns"), Part.RETURNS),
    **dict.fromkeys(("yield", "yields"), Part.YIELDS),
    **dict.fromkeys(("raise", "raises", "except", "exception"), Part.RAISES),
}
_SPHINX_TYPES = {
    **dict.fromkeys(("type", "kwtype", "paramtype"), Part.PARAMETER),
    "rtype": Part.RETURNS,
    "ytype": Part.YIELDS,
}
_SPHINX_START = re.compile(r"\s*([:@])(\w+)\b(?!:`)")
_SPHINX_FIELD = re.compile(r"\s*:\w+(?P<argument>(?:[^:]|:\w+:(?=`))*):(?!`)(?P<text>.*)")
_LAST_NAME = re.compile(r"(?:^|[\s*])([^\W\d][\w.]*)\s*$")


def scan_google(lines: Sequence[str]) -> Scan:
    scan = Scan("google")
    for section in _outer_blocks(lines):
        first = section.start
        found = _GOOGLE_TITLE.fullmatch(lines[first])
        title = found[1].lower() if found else ""
        if _OTHER_TITLE.fullmatch(lines[first]):
            scan.saw(first)
        if not found or not (part := _TITLES.get(title)):
            continue
        scan.saw(first)
        inline, heading = found[2].strip(), range(first, first + 1)
        is_result = part in (Part.RETURNS, Part.YIELDS)
        if (len(section) == 1 and not inline and _runs_on(lines, section)) or (
            inline and part is Part.PARAMETER and not _NOTHING.fullmatch(inline)
        ):
            scan.doubt = Doubt.LAYOUT
        elif is_result and (text := prose([inline, *lines[first + 1 : section.stop]])):
            typed = _GOOGLE_RESULT.match(text)
            type_, text = (typed["type"], text[typed.end() :]) if typed else ("", text)
            own = section if inline else section[1:]
            scan.entries.append(Entry(Field(part), text, own, type_, heading=heading))
            scan.doubt = Doubt.LAYOUT if _runs_on(lines, section) else scan.doubt
        elif not inline:
            _add_listed(scan, lines, title, heading, section[1:])
            if part is Part.PARAMETER and _runs_on(lines, section):
                scan.doubt = Doubt.LAYOUT
    return scan


def scan_numpy(lines: Sequence[str]) -> Scan:
    scan = Scan("numpy")
    starts = [
        index
        for index in range(len(lines) - 1)
        if _UNDERLINE.fullmatch(lines[index + 1]) and lines[index].strip()[:1].isalpha()
    ]
    for first, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        scan.saw(first)
        if (title := lines[first].strip().rstrip(":").lower()) in _TITLES:
            _add_listed(scan, lines, title, range(first, first + 2), range(first + 2, end))
    return scan


def scan_sphinx(lines: Sequence[str]) -> Scan:
    scan = Scan("sphinx")
    for block in _outer_blocks(lines):
        start = _SPHINX_START.match(lines[block.start])
        tag = start[2] if start else ""
        if not start or not (part := _SPHINX_FIELDS.get(tag) or _SPHINX_TYPES.get(tag)):
            continue
        scan.saw(block.start)
        found = _SPHINX_FIELD.match(lines[block.start])
        named = found and _LAST_NAME.search(found["argument"])
        if not found or (part is Part.PARAMETER and not named):
            scan.doubt = Doubt.LAYOUT
            continue
        if _runs_on(lines, block) and not lines[block.stop].lstrip().startswith((":", "..")):
            scan.doubt = Doubt.LAYOUT
        text = prose([found["text"], *lines[block.start + 1 : block.stop]])
        entry = Entry(Field(part), text, block, is_keyword=tag in _SPHINX_KEYWORD)
        if part is Part.RAISES:
            entry = replace(entry, field=Field(part, found["argument"].strip(" ~")))
        elif part is Part.PARAMETER and named:
            type_ = found["argument"][: named.start(1)].strip(" *\\")
            at = Place(block.start, found.start("argument") + named.start(1))
            # Several names at once, or a type where the name should be.
            if type_.endswith(",") or ("." in named[1] and not type_):
                scan.doubt = Doubt.LAYOUT
            entry = replace(entry, field=Field(part, named[1]), type=type_, name_at=at)
        if tag in _SPHINX_TYPES:
            scan.annexes.append(replace(entry, text="", type=text))
        else:
            scan.entries.append(entry)
    # A field that is indented under other text is part of that text, or else a slip.
    read = {entry.lines.start for entry in scan.entries}
    for index, line in enumerate(lines):
        if line.lstrip().startswith(":param ") and index not in read:
            scan.saw(index)
            scan.doubt = Doubt.LAYOUT
    return scan


def _outer_blocks(lines: Sequence[str]) -> Iterator[range]:
    return blocks(lines, range(len(lines)), indent=0)


def _runs_on(lines: Sequence[str], block: range) -> bool:
    """Tell whether text follows a block at once, so that it may be meant as part of it."""
    following = lines[block.stop] if block.stop < len(lines) else ""
    return bool(following.strip()) and not _GOOGLE_TITLE.fullmatch(following)


def _add_listed(scan: Scan, lines: Sequence[str], title: str, heading: range, body: range) -> None:
    """Read a section in which each entry starts at one indentation."""
    part = _TITLES[title]
    indent = next((indent_of(lines[index]) for index in body if lines[index].strip()), 0)
    for block in blocks(lines, body, indent):
        first, *rest = lines[block.start : block.stop]
        if part is Part.PARAMETER and _NOTHING.fullmatch(first):
            continue
        if first.lstrip().startswith(".. "):
            continue
        entry = Entry(
            Field(part), prose(rest), block, heading=heading, is_keyword=title in _KEYWORD_TITLES
        )
        if part in (Part.RETURNS, Part.YIELDS):
            scan.entries.append(replace(entry, type=first.rpartition(" : ")[2].strip()))
            continue
        if scan.convention == "google":
            found = _GOOGLE_ENTRY.fullmatch("\n".join([first, *rest]))
            entry = replace(entry, text=prose([found["text"]])) if found else entry
        else:
            found = _NUMPY_ENTRY.fullmatch(first)
        if part is Part.PARAMETER and (not found or indent_of(first) != indent):
            scan.doubt = Doubt.LAYOUT
        for name in _BARE_NAME.finditer(first, *found.span("names")) if found else ():
            scan.entries.append(
                replace(
                    entry,
                    field=Field(part, name[0]),
                    type=((found and found["type"]) or "").strip(),
                    name_at=Place(block.start, name.start()),
                )
            )
