"""The order of the stages, with one module for each command."""

from sitdoc.pipeline.annotating import annotate
from sitdoc.pipeline.checking import check
from sitdoc.pipeline.reading import parse

__all__ = ["annotate", "check", "parse"]
