"""Requests as the model takes them: sub-tokens, and the three views as matrices over them."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sitdoc.errors import SitdocError
from sitdoc.summarize.request import Field, Part, Request
from sitdoc.syntax.source import Span

# Excerpts are far shorter, unless they are in a script that the vocabulary spells byte by byte.
MAX_SOURCE_TOKENS = 640
ROOT = "<|im_start|>"
_MAX_CUE_NAME = 60
_CUES = {
    Part.PLAIN: "\n\nDocstring:",
    Part.DETAILED: "\n\nWhat it does:",
    Part.TYPE_PARAMETER: "\n\nType {}:",
    Part.PARAMETER: "\n\nArgument {}:",
    Part.RETURNS: "\n\nReturns:",
    Part.YIELDS: "\n\nYields:",
    Part.RAISES: "\n\nRaises {}:",
}


@dataclass(frozen=True)
class Encoded:
    # The root, the context and the code.
    source: list[int]
    # For each of the views, the sub-tokens that each edge joins: [edge, (start, end, start, end)].
    edges: tuple[NDArray[np.int16], ...]
    fields: tuple[Field, ...]
    cues: list[list[int]]

    def adjacency(self) -> NDArray[np.bool_]:
        """Return the matrices, [view, token, token]. Each token meets itself and the root."""
        size = len(self.source)
        matrices = np.zeros((len(self.edges), size, size), dtype=np.bool_)
        for matrix, edges in zip(matrices, self.edges, strict=True):
            for row, row_end, column, column_end in edges.tolist():
                matrix[row:row_end, column:column_end] = True
        matrices[:, 0] = True
        return matrices | matrices.transpose(0, 2, 1) | np.eye(size, dtype=np.bool_)


class Vocabulary:
    def __init__(self, file: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(file))
        except Exception as error:  # the library raises nothing narrower
            raise SitdocError(f"{file} is not a tokenizer: {error}") from error
        # Code that spells a control token, such as `<|im_end|>`, is only text.
        self._tokenizer.encode_special_tokens = True
        control = self._tokenizer.get_added_tokens_decoder()
        self.control = list(control)
        self.root = {token.content: index for index, token in control.items()}[ROOT]
        (self.end,) = self._ids("\n")
        (self.full_stop,) = self._ids(".")

    def encode(self, request: Request) -> Encoded:
        ids, offsets = self._read(request)
        shift = len(request.context)
        starts, ends = ([offset[side] - shift for offset in offsets] for side in (0, 1))

        def overlapping(span: Span) -> tuple[int, int]:
            if span.start == span.end:
                return 0, 0
            return bisect_right(ends, span.start) + 1, bisect_left(starts, span.end) + 1

        edges = tuple(
            np.array([overlapping(a) + overlapping(b) for a, b in view], dtype=np.int16)
            for view in request.code.views
        )
        return Encoded([self.root, *ids], edges, request.fields, [*map(self.cue, request.fields)])

    def spans(self, request: Request) -> list[Span]:
        """Return the characters of the context and code that each token after the root spells."""
        return [Span(*offset) for offset in self._read(request)[1]]

    def cue(self, field: Field) -> list[int]:
        return self._ids(_CUES[field.part].format(field.name[:_MAX_CUE_NAME]))

    def answer(self, text: str) -> list[int]:
        return [*self._ids(f" {text}"), self.end]

    def word_in_answer(self, text: str, start: int) -> slice:
        """Return which of an answer's tokens spell the word that starts at a character."""
        end = start + len(text[start:].partition(" ")[0].rstrip(".,") or ".")
        first = len(self._ids(f" {text[:start]}".rstrip()))
        return slice(first, max(len(self._ids(f" {text[:end]}")), first + 1))

    def text(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens))

    def _read(self, request: Request) -> tuple[list[int], list[tuple[int, int]]]:
        encoding = self._tokenizer.encode(request.context + request.code.text)
        return encoding.ids[: MAX_SOURCE_TOKENS - 1], encoding.offsets[: MAX_SOURCE_TOKENS - 1]

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)
