"""What the templates are given. Every string here is finished Markdown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sitdoc.pages.api import Item, Key, Named
from sitdoc.pages.doc import Parts, parts_of
from sitdoc.pages.links import Links, spelled
from sitdoc.pages.markup import text as md
from sitdoc.pages.markup.blocks import ATTRIBUTE, DEPRECATED, TYPE, Described
from sitdoc.pages.markup.inline import Inline
from sitdoc.pages.names import bare_type
from sitdoc.pages.outlines.quoting import without_credentials
from sitdoc.pages.prose import NOTHING_SAID, Prose, Row
from sitdoc.pages.site import Page, Site
from sitdoc.summarize.request import Part

GENERATED = "*(generated)*"
_NAMES_IN_INDEX = 4
_PLURALS = {"property": "Properties"} | {
    kind: f"{kind.title()}s" for kind in ("case", "constant", "field", "member", "variant")
}


class Body(NamedTuple):
    """Signatures, and the one doc that describes them."""

    signature: str
    description: str
    type_parameters: list[Row]
    parameters: list[Row]
    returns: list[Row]
    yields: list[Row]
    raises: list[Row]
    rest: str


class Entry(NamedTuple):
    heading: str
    is_member: bool
    kind: str
    source: str
    bases: list[str]
    bodies: list[Body]
    # `Fields`, `Variants` or the like.
    attributes_title: str
    attributes: list[Row]
    special_methods: list[str]


class PageView(NamedTuple):
    title: str
    language: str
    source: str
    doc: Body
    submodules: list[Row]
    contents: list[Row]
    exports: list[Row]
    constants: list[Row]
    entries: list[Entry]


@dataclass
class Viewer:
    site: Site
    links: Links
    # The model's, by the hash of their code.
    summaries: Mapping[str, str]
    source_of: Callable[[Named], str]
    _parts: dict[Named, Parts] = field(default_factory=dict)

    def view(self, page: Page) -> PageView:
        module = page.documented
        entries, outer = self._entries(page)
        variables = [(name, item) for name, item in page.items if item.is_variable]
        return PageView(
            title=md.code(page.title),
            language=module.language,
            source=self.source_of(module) if len(page.modules) == 1 else "",
            doc=self._body(module, page),
            submodules=[self._submodule(each, page) for each in page.submodules],
            contents=[self._listed(spelled(path, item), item, page) for path, item in outer],
            exports=[self._listed(name, named, page) for name, named in page.exports],
            constants=self._variables(variables, module, page),
            entries=[self._entry(path, item, page) for path, item in entries],
        )

    def summary(self, page: Page) -> str:
        """Return a line about a page. It has no links, so that it can stand anywhere."""
        _, outer = self._entries(page)
        speakers: list[Named] = [page.documented, *(item for _, item in outer if len(outer) == 1)]
        for named in speakers:
            prose = self._prose(named, page)
            if prose.parts.summary:
                return prose.cell._replace(in_link=True).write(prose.parts.summary)
        outer.sort(key=lambda entry: not entry[1].is_type)
        names = [path[-1] for path, _ in outer] + [name for name, _ in page.exports]
        listed = map(md.cell_code, names[:_NAMES_IN_INDEX])
        return ", ".join([*listed, *["…"] * (len(names) > _NAMES_IN_INDEX)])

    def _entries(self, page: Page) -> tuple[list[tuple[Key, Item]], list[tuple[Key, Item]]]:
        """Return all that has a heading, and those of them that the contents list."""
        entries = [(path, item) for path, item in self.site.walk(page) if self.site.has_entry(item)]
        return entries, [(path, item) for path, item in entries if item.is_type or len(path) == 1]

    def _submodule(self, submodule: Page, page: Page) -> Row:
        link = self._link(submodule.title, submodule.documented, page)
        return Row(link, description=self.summary(submodule))

    def _listed(self, name: str, named: Named, page: Page) -> Row:
        prose = self._prose(named, page)
        summary = prose.cell.write(prose.parts.summary) or self._stand_in(named, page)
        summary = f"*{DEPRECATED}.* {summary}".strip() if prose.parts.is_deprecated else summary
        kind = named.kind if isinstance(named, Item) else "module"
        return Row(self._link(name, named, page), kind, description=summary)

    def _entry(self, path: Key, item: Item, page: Page) -> Entry:
        unlisted = [each for each in self.site.members(item) if not self.site.has_entry(each)]
        variables = [(each.name, each) for each in unlisted if each.is_variable]
        kinds = {each.kind for _, each in variables}
        return Entry(
            heading=self.links.headings[page, path, item],
            is_member=len(path) > 1 and not item.is_type,
            kind=item.kind,
            source=self.source_of(item),
            bases=[self._base(base, item, page) for base in dict.fromkeys(item.bases)],
            bodies=[self._body(each, page) for each in (item, *item.variants)],
            attributes_title=_PLURALS.get(kinds.pop() if len(kinds) == 1 else "", "Attributes"),
            attributes=self._variables(variables, item, page),
            special_methods=[md.code(each.name) for each in unlisted if each.is_special],
        )

    def _body(self, named: Named, page: Page) -> Body:
        prose, signature, result = self._prose(named, page), "", ""
        if isinstance(named, Item):
            gap = "\n\n" if any("\n" in each for each in named.signatures) else "\n"
            signature, result = (
                md.fenced(gap.join(named.signatures), prose.inline.dialect),
                named.type,
            )
        paragraphs = (prose.write(prose.parts.description), self._stand_in(named, page))
        return Body(
            signature=signature,
            description="\n\n".join(filter(None, paragraphs)),
            type_parameters=prose.rows(Part.TYPE_PARAMETER),
            parameters=prose.parameters(),
            returns=prose.rows(Part.RETURNS, result),
            yields=prose.rows(Part.YIELDS),
            raises=prose.rows(Part.RAISES),
            rest=prose.write(prose.parts.rest),
        )

    def _stand_in(self, named: Named, page: Page) -> str:
        """Return what is shown for a missing doc: the start of an inherited one, or the model's."""
        if not isinstance(named, Item) or not named.inherits_doc:
            return ""
        if (base := self.site.overridden(named)) and base.owner:
            prose, origin = self._prose(base, page), self._link(base.owner.name, base, page)
            summary = prose.cell.write(prose.parts.summary)
            return md.as_line(f"{summary} *(from {origin})*") if summary else ""
        if not self.summaries or not (generated := self.summaries.get(named.digest)):
            return ""
        inline = Inline("plain", lambda name, is_meant: "", in_cell=True)
        return md.as_line(f"{inline.write(md.one_line(generated))} {GENERATED}")

    def _variables(self, variables: list[tuple[str, Item]], holder: Named, page: Page) -> list[Row]:
        """Describe variables by their own docs, or else by that of what holds them."""
        outer, rows = self._prose(holder, page), []
        listed: dict[str, Described] = {}
        for said in outer.parts.of(ATTRIBUTE):
            known = listed.get(said.name, said)
            listed[said.name] = said._replace(
                type=known.type or said.type, body=known.body or said.body
            )
        for name, item in variables:
            prose = self._prose(item, page)
            # YARD describes an attribute as the result of its getter.
            own = [*prose.parts.of(TYPE), *prose.parts.of(Part.RETURNS), NOTHING_SAID][0]
            said = listed.pop(name, NOTHING_SAID)
            body = prose.parts.description + own.body + prose.parts.rest
            described = Described("", name, item.type or own.type or said.type, body or said.body)
            rows.append(prose.row(described, item.value))
        return rows + list(map(outer.row, listed.values()))

    def _base(self, base: str, heir: Item, page: Page) -> str:
        found = self.site.names(heir.module).type_named(base, heir)
        named = found or self.links.find(bare_type(base), heir, is_meant=False)
        return self._link(without_credentials(base), None if named is heir else named, page)

    def _link(self, name: str, named: Named | None, page: Page) -> str:
        return md.link(md.cell_code(name), self.links.address(named, page))

    def _prose(self, named: Named, page: Page) -> Prose:
        if named not in self._parts:
            self._parts[named] = parts_of(named)
        return Prose(named, self._parts[named], self.links, page)
