"""Greedy decoding of every field of every request, behind one encoding of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import torch

from sitdoc.nn.batching import Run, by_length
from sitdoc.nn.model import SiT
from sitdoc.nn.tokens import Encoded, Vocabulary
from sitdoc.summarize.request import Draft, Request

MAX_NEW_TOKENS = 32
# The keys and values of this many tokens take 1 GB with the large backbone.
_BATCH_TOKENS = 5000
_USUAL_FIELD_TOKENS = 18
_MIN_WORDS = 3


@dataclass
class _Sentence:
    row: int
    owner: int
    position: int
    unread: list[int]
    tokens: list[int] = field(default_factory=list)
    # At each step, the probability of the token taken, and that of a full stop in its place.
    taken: list[float] = field(default_factory=list)
    stopping: list[float] = field(default_factory=list)
    is_finished: bool = False


class Writer:
    def __init__(self, model: SiT, vocabulary: Vocabulary) -> None:
        self.model = model
        self.vocabulary = vocabulary

    def draft(self, requests: Sequence[Request]) -> Iterator[tuple[int, list[Draft]]]:
        encoded = [self.vocabulary.encode(request) for request in requests]
        lengths = [len(each.source) + len(each.cues) * _USUAL_FIELD_TOKENS for each in encoded]
        for indices in by_length(lengths, _BATCH_TOKENS):
            yield from zip(indices, self._write([encoded[index] for index in indices]), strict=True)

    @torch.inference_mode()
    def _write(self, batch: list[Encoded]) -> list[list[Draft]]:
        memory = self.model.encode(batch)
        rows = [
            [_Sentence(row, owner, len(each.source), cue) for owner, cue in enumerate(each.cues)]
            for row, each in enumerate(batch)
        ]
        active = [sentence for row in rows for sentence in row]
        while active:
            # Finished rows would still be attended over, so drop them once there are many.
            live_rows = sorted({sentence.row for sentence in active})
            if len(live_rows) <= len(memory.owners) // 2:
                memory.keep(live_rows)
                for sentence in active:
                    sentence.row = live_rows.index(sentence.row)

            runs = [Run(s.row, s.owner, s.position, s.unread) for s in active]
            ends = [end - 1 for end in accumulate(len(run.tokens) for run in runs)]
            self._advance(active, self.model.logits(self.model.decode(runs, memory)[ends]))
            active = [sentence for sentence in active if not sentence.is_finished]
        return [[self._draft(sentence) for sentence in row] for row in rows]

    def _advance(self, sentences: list[_Sentence], logits: torch.Tensor) -> None:
        logits[:, self.vocabulary.control] = -torch.inf
        if not sentences[0].tokens:
            logits[:, self.vocabulary.end] = -torch.inf
        probabilities = logits.softmax(-1)
        best, tokens = probabilities.max(-1)
        stops = probabilities[:, self.vocabulary.full_stop]
        for sentence, token, taken, stopping in zip(
            sentences, tokens.tolist(), best.tolist(), stops.tolist(), strict=True
        ):
            sentence.position += len(sentence.unread)
            sentence.unread = [token]
            sentence.tokens.append(token)
            sentence.taken.append(taken)
            sentence.stopping.append(stopping)
            is_full = len(sentence.tokens) >= MAX_NEW_TOKENS
            sentence.is_finished = is_full or "\n" in self.vocabulary.text([token])

    def _draft(self, sentence: _Sentence) -> Draft:
        """Return the sentence, trusted as far as its least likely token, and its early endings."""
        text, shorter = self.vocabulary.text(sentence.tokens), []
        for length in range(_MIN_WORDS, len(sentence.tokens)):
            start = self.vocabulary.text(sentence.tokens[:length])
            if text[len(start) :].startswith((" ", ", ")) and start.count(" ") >= _MIN_WORDS:
                confidence = min(*sentence.taken[:length], sentence.stopping[length])
                shorter.append(Draft(f"{start.strip()}.", confidence))
        return Draft(text.strip(), min(sentence.taken), tuple(shorter))
