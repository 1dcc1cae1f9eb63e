"""Greedy decoding of every field of every request, behind one encoding of each."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import torch
from torch import Tensor

from sitdoc.errors import SitdocError
from sitdoc.nn.batching import Run, by_length, shared_runs
from sitdoc.nn.budget import batch_tokens
from sitdoc.nn.confidence import choices_of
from sitdoc.nn.model import SiT
from sitdoc.nn.tokens import Encoded, Vocabulary
from sitdoc.summarize.request import Draft, Request

MAX_NEW_TOKENS = 32
_USUAL_FIELD_TOKENS = 16
_MIN_WORDS = 3
# A full stop this likely is as often in a fair place as in the middle of a phrase.
_FAIR_STOP = 0.003
# Even in a fair place, a true start makes a true sentence only about this often.
_SOUND_IF_CUT = 0.9


@dataclass
class _Sentence:
    row: int
    owners: int
    position: int
    tokens: list[int] = field(default_factory=list)
    # For each token: its probability, that of a full stop in its place, and, once it has been
    # read, the head's trust in the sentence so far.
    taken: list[float] = field(default_factory=list)
    stopping: list[float] = field(default_factory=list)
    sound: list[float] = field(default_factory=list)


class Writer:
    def __init__(self, model: SiT, vocabulary: Vocabulary) -> None:
        self.model = model
        self.vocabulary = vocabulary

    def draft(self, requests: Sequence[Request]) -> Iterator[tuple[int, list[Draft]]]:
        encoded = [self.vocabulary.encode(request) for request in requests]
        lengths = [len(each.source) + len(each.cues) * _USUAL_FIELD_TOKENS for each in encoded]
        for indices in by_length(lengths, batch_tokens(self.model)):
            rows = self._write_what_fits([encoded[index] for index in indices])
            for index, row in zip(indices, rows, strict=True):
                pairs = zip(requests[index].fields, row, strict=True)
                yield index, [self._draft(each, field.is_summary) for field, each in pairs]

    def choose(self, log_probabilities: Tensor, owners: list[int]) -> Tensor:
        """Return the next token of each sentence."""
        return log_probabilities.argmax(-1)

    def _write_what_fits(self, batch: list[Encoded]) -> list[list[_Sentence]]:
        # The retry stands outside the handler, where the failed batch's tensors are still held.
        with suppress(torch.OutOfMemoryError):
            return self._write(batch)
        if not (half := len(batch) // 2):
            raise SitdocError(f"{self.model.device} ran out of memory; try `--device cpu`")
        return self._write_what_fits(batch[:half]) + self._write_what_fits(batch[half:])

    @torch.inference_mode()
    def _write(self, batch: list[Encoded]) -> list[list[_Sentence]]:
        memory = self.model.encode(batch)
        rows, runs = [], list[Run]()
        cue_ends: list[int] = []
        for row, each in enumerate(batch):
            start = len(each.source)
            own_runs, paths = shared_runs(row, start, each.cues)
            rows.append([_Sentence(row, 1 << n, start + len(p)) for n, p in enumerate(paths)])
            cue_ends += [len(runs) + path[-1] for path in paths]
            runs += own_runs

        active = [sentence for row in rows for sentence in row]
        states = self.model.decode(runs, memory)[cue_ends]
        while True:
            choices = self._advance(active, states)
            going_on = [n for n, sentence in enumerate(active) if not self._is_finished(sentence)]
            if not (active := [active[n] for n in going_on]):
                return rows
            # Finished rows would still be attended over, so drop them once there are many.
            live_rows = sorted({sentence.row for sentence in active})
            if len(live_rows) <= len(memory.owners) // 2:
                memory.keep(live_rows)
                for sentence in active:
                    sentence.row = live_rows.index(sentence.row)

            runs = [Run(s.row, s.owners, s.position + len(s.sound), s.tokens[-1:]) for s in active]
            states = self.model.decode(runs, memory)
            trust = self.model.confidence(states, choices[going_on]).exp().tolist()
            for sentence, in_token in zip(active, trust, strict=True):
                sentence.sound.append(in_token * math.prod(sentence.sound[-1:]))

    def _advance(self, sentences: list[_Sentence], states: Tensor) -> Tensor:
        """Give each sentence its next token, and describe how it was chosen."""
        logits, vocabulary = self.model.logits(states), self.vocabulary
        # Finite, since the entropy multiplies it by zero.
        logits[:, vocabulary.control + ([] if sentences[0].tokens else [vocabulary.end])] = -1e4
        log_probabilities = logits.log_softmax(-1)
        tokens = self.choose(log_probabilities, [sentence.owners for sentence in sentences])
        taken = log_probabilities.gather(1, tokens[:, None])[:, 0]
        stops = log_probabilities[:, vocabulary.full_stop]
        for sentence, token, probability, stopping in zip(
            sentences, tokens.tolist(), taken.exp().tolist(), stops.exp().tolist(), strict=True
        ):
            sentence.tokens.append(token)
            sentence.taken.append(probability)
            sentence.stopping.append(stopping)
        return choices_of(taken, log_probabilities)

    def _is_finished(self, sentence: _Sentence) -> bool:
        tokens = sentence.tokens
        return len(tokens) >= MAX_NEW_TOKENS or "\n" in self.vocabulary.text(tokens[-1:])

    def _draft(self, sentence: _Sentence, with_endings: bool) -> Draft:
        text, shorter = self.vocabulary.text(sentence.tokens), []
        for length in range(_MIN_WORDS, len(sentence.tokens) if with_endings else 0):
            start = self.vocabulary.text(sentence.tokens[:length])
            stopping = sentence.stopping[length]
            if text[len(start) :].startswith((" ", ", ")) and start.count(" ") >= _MIN_WORDS:
                is_fair = stopping / (stopping + _FAIR_STOP)
                confidence = sentence.sound[length - 1] * is_fair * _SOUND_IF_CUT
                least_likely = min(*sentence.taken[:length], stopping)
                shorter.append(Draft(f"{start.strip()}.", confidence, (), least_likely))
        confidence = sentence.sound[-1] if sentence.sound else 0
        return Draft(text.strip(), confidence, tuple(shorter), min(sentence.taken))
