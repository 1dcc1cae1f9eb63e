"""Lays the pages out by their templates."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment

from sitdoc.folders import cache_folder, repository_root
from sitdoc.pages.api import Item, Named
from sitdoc.pages.compiled import CompiledTemplates
from sitdoc.pages.markup import text as md
from sitdoc.pages.prose import Row
from sitdoc.pages.record import Listed
from sitdoc.pages.view import GENERATED, PageView
from sitdoc.templating import blaming, new_environment

_LANGUAGE_NAMES = {"javascript": "JavaScript", "typescript": "TypeScript", "php": "PHP"}


def render_page(page: PageView, index: str, templates: Path | None) -> str:
    return _render("pages/module.md.jinja", templates, page=page, index=index)


def render_index(listed: Iterable[Listed], has_generated: bool, templates: Path | None) -> str:
    languages: dict[str, list[Row]] = {}
    for page in listed:
        name = _LANGUAGE_NAMES.get(page.language, page.language.capitalize())
        link = md.link(md.cell_code(page.title), page.file)
        languages.setdefault(name, []).append(Row(link, description=page.summary))
    return _render(
        "pages/index.md.jinja",
        templates,
        languages=dict(sorted(languages.items())),
        generated=GENERATED if has_generated else "",
    )


def source_link(setting: str | None, named: Named) -> str:
    """Fill in the `source-url` setting: a pattern with `{path}`, or the address of the root."""
    if not setting:
        return ""
    module, line = (named.module, named.line) if isinstance(named, Item) else (named, 1)
    pattern = setting if "{path}" in setting else setting.rstrip("/") + "/{path}#L{line}"
    path = quote(module.path.relative_to(_root_of(module.project)).as_posix(), errors="replace")
    return md.link("source", pattern.replace("{path}", path).replace("{line}", str(line)))


def _render(name: str, templates: Path | None, **values: object) -> str:
    with blaming(name):
        return _environment(templates).get_template(name).render(table=_table, **values)


@cache
def _environment(own_templates: Path | None) -> Environment:
    environment = new_environment(own_templates)
    # Code that was compiled outside the sandbox must not be run for a project's templates.
    if not own_templates:
        environment.bytecode_cache = CompiledTemplates(cache_folder() / "templates")
    return environment


@cache
def _root_of(project: Path) -> Path:
    return repository_root(project) or project


def _table(rows: list[Row], **titles: str) -> str:
    """Lay rows out under a title for each field that is wanted."""
    cells = [[getattr(row, name) for name in titles] for row in rows]
    return md.table([list(titles.values()), *cells])
