"""Writes blocks as Markdown."""

from collections.abc import Iterator

from sitdoc.pages.markup import text as md
from sitdoc.pages.markup.blocks import (
    Block,
    Bullets,
    Code,
    Described,
    Heading,
    Note,
    Paragraph,
    Table,
)
from sitdoc.pages.markup.inline import Inline

# Python-Markdown reads fences and tables only at the margin, and MDX knows no indented code.
_AT_MARGIN = ("```", "| ")


def write(blocks: list[Block], inline: Inline) -> str:
    return "\n\n".join(_written(blocks, inline)) if blocks else ""


def write_line(blocks: list[Block], inline: Inline) -> str:
    """Write blocks that `fit_a_line` as one line, for a table's cell."""
    pieces = []
    for block in blocks:
        match block:
            case Paragraph(text) | Heading(text):
                pieces.append(inline.write(text))
            case Note(title, body):
                lead = f"*{inline.write(title)}{':' if body else '.'}* " if title else ""
                pieces.append(lead + write_line(body, inline))
            case Bullets(items):
                pieces += [f"• {write_line(item, inline)}" for item in items]
    return " ".join(pieces).strip()


def fit_a_line(block: Block) -> bool:
    match block:
        case Note(_, body):
            return all(map(fit_a_line, body))
        case Bullets(items):
            return all(fit_a_line(each) for item in items for each in item)
    return isinstance(block, Paragraph | Heading)


def _written(blocks: list[Block], inline: Inline) -> list[str]:
    return [chunk for block in blocks for chunk in _chunks(block, inline) if chunk]


def _chunks(block: Block, inline: Inline) -> Iterator[str]:
    match block:
        case Paragraph(text):
            yield md.as_line(inline.write(text).strip())
        case Heading(text):
            # A real heading would enter the page's contents, and could take a definition's anchor.
            yield _bold(inline.write(text))
        case Code(text, language):
            yield md.fenced(text, language) if text else ""
        case Table(rows):
            in_cell = inline._replace(in_cell=True)
            yield md.table([[in_cell.write(cell) for cell in row] for row in rows])
        case Described(_, name, _, body):
            yield from _bullets(Bullets([[Paragraph(f"`{name}`"), *body]]), inline)
        case Bullets():
            yield from _bullets(block, inline)
        case Note():
            yield from _note(block, inline)


def _note(note: Note, inline: Inline) -> Iterator[str]:
    inside, after = _split_at_margin(_written(note.body, inline))
    if note.title and inside and isinstance(note.body[0], Paragraph):
        inside[0] = f"{_bold(inline.write(note.title) + ':')} {inside[0]}"
    elif note.title:
        inside.insert(0, _bold(inline.write(note.title)))
    yield "\n".join(f"> {line}".rstrip() for line in "\n\n".join(inside).splitlines())
    yield from after


def _bullets(bullets: Bullets, inline: Inline) -> Iterator[str]:
    run: list[str] = []
    for number, item in enumerate(bullets.items, 1):
        inside, after = _split_at_margin(_written(item, inline))
        lines = "\n\n".join(inside).replace("\n", "\n    ").replace("\n    \n", "\n\n")
        run += [f"{f'{number}.' if bullets.is_numbered else '-'} {lines}"] if lines else []
        if after or number == len(bullets.items):
            yield ("\n\n" if any("\n" in each for each in run) else "\n").join(run)
            yield from after
            run = []


def _split_at_margin(chunks: list[str]) -> tuple[list[str], list[str]]:
    first = next((i for i, each in enumerate(chunks) if each.startswith(_AT_MARGIN)), len(chunks))
    return chunks[:first], chunks[first:]


def _bold(markdown: str) -> str:
    markdown = markdown.strip()
    return f"**{markdown}**" if markdown and "*" not in markdown else md.as_line(markdown)
