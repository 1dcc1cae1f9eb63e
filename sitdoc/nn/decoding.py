"""Decodes every field of every request, behind one encoding of each.

Decoding is greedy. But where the confidence head doubts a token of the detailed summary, a rival
sentence goes on from the runner-up, and the one that the head trusts most is kept.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import torch
from torch import Tensor

from sitdoc.errors import SitdocError
from sitdoc.nn.batching import by_length, shared_runs
from sitdoc.nn.budget import batch_tokens
from sitdoc.nn.confidence import entropy_of
from sitdoc.nn.memory import Memory
from sitdoc.nn.model import SiT
from sitdoc.nn.sentences import Choice, Sentence
from sitdoc.nn.tokens import Encoded, Vocabulary
from sitdoc.summarize.request import Draft, Part, Request

MAX_NEW_TOKENS = 32
_USUAL_FIELD_TOKENS = 16
_DOUBTFUL_TOKEN = 0.97
# As a share of the best token's probability. The head was trained on none less likely.
_CLOSE_RUNNER_UP = 0.2


class Writer:
    max_rivals = 2

    def __init__(self, model: SiT, vocabulary: Vocabulary) -> None:
        self.model = model
        self.vocabulary = vocabulary
        size = model.shape.memory_size
        self._budget = batch_tokens(size * model.embedding.itemsize, model.device)
        # Every batch uses this again: new pages are slow to get, and freed ones litter the heap.
        self._space = model.embedding.new_empty(self._budget * size)

    def draft(self, requests: Sequence[Request]) -> Iterator[tuple[int, list[Draft]]]:
        encoded = [self.vocabulary.encode(request) for request in requests]
        for indices in by_length([_usual_length(each) for each in encoded], self._budget):
            rows = self._write_what_fits([encoded[index] for index in indices])
            for index, row in zip(indices, rows, strict=True):
                yield index, list(self._best_drafts(requests[index], row))

    def candidates(self, log_probabilities: Tensor, sentences: list[Sentence]) -> Tensor:
        """Return the next token of each sentence, and its runner-up."""
        return log_probabilities.topk(2).indices

    def _best_drafts(self, request: Request, row: list[Sentence]) -> Iterator[Draft]:
        for number, field in enumerate(request.fields):
            own = (sentence for sentence in row if sentence.number == number)
            best = max(own, key=lambda sentence: sentence.confidence)
            yield best.draft(self.vocabulary, with_endings=field.is_summary)

    def _write_what_fits(self, batch: list[Encoded]) -> list[list[Sentence]]:
        # The retry stands outside the handler, where the failed batch's tensors are still held.
        with suppress(torch.OutOfMemoryError):
            return self._write(batch)
        if not (half := len(batch) // 2):
            raise SitdocError(f"{self.model.device} ran out of memory; try `--device cpu`")
        return self._write_what_fits(batch[:half]) + self._write_what_fits(batch[half:])

    @torch.inference_mode()
    def _write(self, batch: list[Encoded]) -> list[list[Sentence]]:
        memory = self.model.encode(batch, max(map(_usual_length, batch)), self._space)
        runs, paths = shared_runs((len(each.source), each.cues) for each in batch)
        rows = [list(_empty_sentences(row, each)) for row, each in enumerate(batch)]
        active = [sentence for row in rows for sentence in row]
        self._advance(active, self.model.decode(runs, memory)[[path[-1] for path in paths]])
        while active := [sentence for sentence in active if not self._is_finished(sentence)]:
            memory.keep({sentence.row for sentence in active})
            states = self._read(active, memory)
            rivals = [new for each in active for new in self._branch(each, rows[each.row], memory)]
            self._advance(active, states)
            active += rivals
        return rows

    def _read(self, sentences: list[Sentence], memory: Memory) -> Tensor:
        """Have the model read each sentence's last token, and the head weigh it."""
        states = self.model.decode([sentence.last_token for sentence in sentences], memory)
        last = [sentence.choices[-1] for sentence in sentences]
        signs = torch.tensor([(c.probability, c.entropy) for c in last], device=states.device)
        trust = self.model.confidence(states, signs[:, 0].log(), signs[:, 1])
        for sentence, in_token in zip(sentences, trust.exp().tolist(), strict=True):
            sentence.sound.append(in_token)
        return states

    def _advance(self, sentences: list[Sentence], states: Tensor) -> None:
        """Give each sentence its next token."""
        logits, vocabulary = self.model.logits(states), self.vocabulary
        # Finite, since the entropy multiplies it by zero.
        logits[:, vocabulary.control + ([] if sentences[0].choices else [vocabulary.end])] = -1e4
        log_probabilities = logits.log_softmax(-1)
        tokens = self.candidates(log_probabilities, sentences)
        columns = (
            tokens,
            log_probabilities.gather(1, tokens).exp(),
            entropy_of(log_probabilities),
            log_probabilities[:, vocabulary.full_stop].exp(),
        )
        for sentence, two, chances, *place in zip(
            sentences, *(column.tolist() for column in columns), strict=True
        ):
            sentence.choices.append(Choice(two[0], chances[0], *place))
            is_close = chances[1] > _CLOSE_RUNNER_UP * chances[0]
            sentence.runner_up = Choice(two[1], chances[1], *place) if is_close else None

    def _branch(
        self, sentence: Sentence, row: list[Sentence], memory: Memory
    ) -> Iterator[Sentence]:
        """Add a rival to a sentence's row and yield it, if its last token calls for one."""
        rivals = sum(each.number == sentence.number for each in row) - 1
        is_doubted = sentence.part is Part.DETAILED and sentence.sound[-1] < _DOUBTFUL_TOKEN
        if is_doubted and sentence.runner_up and rivals < self.max_rivals:
            row.append(sentence.with_last(sentence.runner_up, owners=1 << len(row)))
            memory.share(sentence.last_token, row[-1].owners)
            yield row[-1]

    def _is_finished(self, sentence: Sentence) -> bool:
        last = self.vocabulary.text([sentence.choices[-1].token])
        return len(sentence.choices) >= MAX_NEW_TOKENS or "\n" in last


def _empty_sentences(row: int, encoded: Encoded) -> Iterator[Sentence]:
    for number, (field, cue) in enumerate(zip(encoded.fields, encoded.cues, strict=True)):
        yield Sentence(row, 1 << number, number, field.part, len(encoded.source) + len(cue))


def _usual_length(encoded: Encoded) -> int:
    # The one more is for rivals, or for a sentence that runs long.
    return len(encoded.source) + (len(encoded.cues) + 1) * _USUAL_FIELD_TOKENS
