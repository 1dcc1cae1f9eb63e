"""The order of the stages, with one module for each command."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["annotate", "check", "docs", "parse"]

_HOMES = {"annotate": "annotating", "check": "checking", "docs": "publishing", "parse": "reading"}

if TYPE_CHECKING:
    from sitdoc.pipeline.annotating import annotate
    from sitdoc.pipeline.checking import check
    from sitdoc.pipeline.publishing import docs
    from sitdoc.pipeline.reading import parse
else:

    def __getattr__(name: str) -> object:
        """Load a command's stages when it is used, so that no command starts slower for another."""
        if name not in _HOMES:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
