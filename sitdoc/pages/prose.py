"""Writes one doc as Markdown, with its links leading from the page that it stands on."""

import re
from typing import NamedTuple

from sitdoc.pages.api import Argument, Item, Named, module_of
from sitdoc.pages.doc import Parts
from sitdoc.pages.links import Links
from sitdoc.pages.markup import text as md
from sitdoc.pages.markup.blocks import Block, Described
from sitdoc.pages.markup.inline import Inline
from sitdoc.pages.markup.write import fit_a_line, write, write_line
from sitdoc.pages.outlines.quoting import without_credentials
from sitdoc.pages.site import Page
from sitdoc.summarize.request import Part

NOTHING_SAID = Described("", "", "", [])

_TYPE_NAME = re.compile(r"(?<!\w)[A-Za-z_\\](?:[\w.\\]|::)*")
_TYPE_MARKUP = re.compile(r":[\w:]+:`~?|`|,? optional$|\{@link ([^{}]*)\}")
_LONGEST_LINKED_TYPE = 300


class Row(NamedTuple):
    name: str = ""
    type: str = ""
    value: str = ""
    description: str = ""
    # What does not fit into a cell, such as a block of code.
    more: str = ""


class Prose:
    def __init__(self, about: Named, parts: Parts, links: Links, page: Page) -> None:
        self.parts, self._about, self._links, self._page = parts, about, links, page
        self.inline = Inline(module_of(about).language, self._resolve, parts.targets)
        self.cell = Inline(self.inline.dialect, self._resolve, parts.targets, in_cell=True)
        # A class's doc may describe the parameters of its constructor.
        taker = (about.constructor or about) if isinstance(about, Item) and about.doc else None
        self._arguments = taker.arguments if taker else []

    def write(self, blocks: list[Block]) -> str:
        return write(blocks, self.inline)

    def row(self, said: Described, value: str = "") -> Row:
        if not (body := said.body):
            return Row(md.cell_code(said.name), self.type(said.type), md.cell_code(value))
        cut = next((i for i, block in enumerate(body) if not fit_a_line(block)), len(body))
        # The words that lead up to a block stay with it.
        cut -= 1 < cut < len(body)
        name, type_ = md.cell_code(said.name), self.type(said.type)
        description, more = write_line(body[:cut], self.cell), self.write(body[cut:])
        return Row(name, type_, md.cell_code(value), description, more)

    def rows(self, part: Part, default_type: str = "") -> list[Row]:
        if not (listed := self.parts.of(part)):
            return []
        if part is Part.RAISES:
            listed = [each._replace(name="", type=each.name or each.type) for each in listed]
        said = (each for each in listed if each.body or each.type)
        return [self.row(each._replace(type=each.type or default_type)) for each in said]

    def parameters(self) -> list[Row]:
        """List the parameters in the signature's order, if the doc says anything of them."""
        by_name: dict[str, list[Described]] = {}
        for each in self.parts.of(Part.PARAMETER):
            by_name.setdefault(re.split(r"[.\[]", each.name)[0], []).append(each)
        arguments = self._arguments if by_name else []
        rows = [row for a in arguments for row in self._argument(a, by_name.pop(a.name, []))]
        return rows + [self.row(each) for said in by_name.values() for each in said]

    def type(self, text: str) -> str:
        """Link each member of a union to the first type in it that is documented."""
        pieces = _TYPE_MARKUP.sub(r"\1", without_credentials(text)).split("|")
        return " \\| ".join(md.link(md.code(p), self._type_address(p)) for p in pieces if p.strip())

    def _argument(self, argument: Argument, said: list[Described]) -> list[Row]:
        own = next((each for each in said if each.name == argument.name), NOTHING_SAID)
        declared = own._replace(name=argument.label, type=argument.type or own.type)
        return [self.row(declared, argument.default), *(self.row(s) for s in said if s is not own)]

    def _type_address(self, text: str) -> str:
        names = _TYPE_NAME.findall(text.partition("Literal[")[0][:_LONGEST_LINKED_TYPE])
        for name in filter(self._links.is_known, names):
            found = self._links.find(name, self._about, is_meant=False)
            if isinstance(found, Item) and (found.is_type or not found.owner):
                return self._links.address(found, self._page)
        return ""

    def _resolve(self, name: str, is_meant: bool) -> str:
        if not is_meant and any(name == argument.name for argument in self._arguments):
            return ""
        found = self._links.find(name, self._about, is_meant)
        is_itself = found is self._about and not is_meant
        return "" if is_itself else self._links.address(found, self._page)
