"""A sentence while it is being decoded, and the draft that it becomes."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sitdoc.nn.batching import Run
from sitdoc.nn.tokens import Vocabulary
from sitdoc.summarize.request import Draft, Part

_MIN_WORDS = 3
# A full stop this likely is as often in a fair place as in the middle of a phrase.
_FAIR_STOP = 0.003
# Even in a fair place, a true start makes a true sentence only about this often.
_SOUND_IF_CUT = 0.9


class Choice(NamedTuple):
    token: int
    probability: float
    # These two describe its place, whichever token takes it.
    entropy: float
    stopping: float


@dataclass
class Sentence:
    # Its request's row in the memory, and its own bit among the row's owners.
    row: int
    owners: int
    number: int  # of its field, in the request
    part: Part
    start: int
    choices: list[Choice] = field(default_factory=list)
    # The head's trust in each token that has been read.
    sound: list[float] = field(default_factory=list)
    # What nearly took the last token's place.
    runner_up: Choice | None = None

    @property
    def confidence(self) -> float:
        return math.prod(self.sound) if self.sound else 0

    @property
    def last_token(self) -> Run:
        position = self.start + len(self.choices) - 1
        return Run(self.row, self.owners, position, [self.choices[-1].token])

    def with_last(self, choice: Choice, owners: int) -> "Sentence":
        choices, sound = [*self.choices[:-1], choice], self.sound[:-1]
        return replace(self, owners=owners, choices=choices, sound=sound, runner_up=None)

    def draft(self, vocabulary: Vocabulary, with_endings: bool) -> Draft:
        tokens = [choice.token for choice in self.choices]
        taken = [choice.probability for choice in self.choices]
        text, shorter = vocabulary.text(tokens), []
        for length in range(_MIN_WORDS, len(tokens) if with_endings else 0):
            start, stopping = vocabulary.text(tokens[:length]), self.choices[length].stopping
            if text[len(start) :].startswith((" ", ", ")) and start.count(" ") >= _MIN_WORDS:
                is_fair = stopping / (stopping + _FAIR_STOP)
                confidence = math.prod(self.sound[:length]) * is_fair * _SOUND_IF_CUT
                least_likely = min(*taken[:length], stopping)
                shorter.append(Draft(f"{start.strip()}.", confidence, (), least_likely))
        return Draft(text.strip(), self.confidence, tuple(shorter), min(taken))
