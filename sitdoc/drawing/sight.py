"""What the model sees of one request, in terms that a person can be shown."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sitdoc.nn.tokens import ROOT, Vocabulary
from sitdoc.summarize.request import Request
from sitdoc.syntax.source import Edge, Span
from sitdoc.syntax.views import Views


@dataclass(frozen=True)
class Sight:
    """All spans count characters of `text`."""

    # The root, the context and as much of the code as the model reads.
    text: str
    code_start: int
    # The sub-tokens of one character all have that character's span.
    tokens: list[Span]
    views: Views
    matrices: NDArray[np.bool_]

    @classmethod
    def of(cls, request: Request, vocabulary: Vocabulary) -> "Sight":
        tokens = [Span(0, len(ROOT))]
        tokens += [_shifted(span, len(ROOT)) for span in vocabulary.spans(request)]
        text = (ROOT + request.context + request.code.text)[: tokens[-1].end]
        code_start = len(ROOT + request.context)

        def seen(edges: tuple[Edge, ...]) -> tuple[Edge, ...]:
            moved = ((_shifted(a, code_start), _shifted(b, code_start)) for a, b in edges)
            return tuple(e for e in moved if all(s.start < min(s.end, len(text)) for s in e))

        views = Views(*map(seen, request.code.views))
        return cls(text, code_start, tokens, views, vocabulary.encode(request).adjacency())

    def line(self, offset: int) -> int:
        """Return the line that holds an offset: from 1 in the code, and less before it."""
        return bisect_right(self._breaks, offset - 1) - self._context_lines + 1

    @cached_property
    def _breaks(self) -> list[int]:
        return [offset for offset, character in enumerate(self.text) if character == "\n"]

    @cached_property
    def _context_lines(self) -> int:
        return self.text.count("\n", 0, self.code_start)


def _shifted(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)
