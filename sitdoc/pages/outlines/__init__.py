"""Reads what a file offers to its users. Each language's module is loaded when it is needed."""

from importlib import import_module

from sitdoc.languages import language_of
from sitdoc.pages.api import Module, family_of
from sitdoc.syntax.source import Source


def outline(source: Source, nested: bool) -> list[Module]:
    """Return a file's modules; `nested` adds the definitions inside functions."""
    name = family_of(language_of(source.path).name)
    modules: list[Module] = import_module(f"{__name__}.{name}").Outliner(source, nested).read()
    return modules
