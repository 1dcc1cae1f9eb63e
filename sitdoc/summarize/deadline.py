"""A time limit on the model."""

import time
from collections.abc import Callable, Iterator, Sequence

from sitdoc.errors import Stopped
from sitdoc.summarize.request import Draft, Model, Relay, Request

# A batch cannot be cut short, so this is how far a run can overshoot its limit.
_BATCH_SIZE = 4


class TimedModel(Relay):
    """A model that raises `Stopped` between batches, once its time is up.

    The first batch is always drafted, so that repeated runs come to an end on any machine.
    """

    def __init__(
        self, model: Model, seconds: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__(model)
        self._seconds = seconds
        self._clock = clock
        self._deadline = clock() + seconds
        self._has_drafted = False

    def draft(self, requests: Sequence[Request]) -> Iterator[tuple[int, list[Draft]]]:
        for start in range(0, len(requests), _BATCH_SIZE):
            if self._has_drafted and self._clock() >= self._deadline:
                raise Stopped(f"the time limit of {self._seconds:g} seconds ran out")
            self._has_drafted = True
            for index, drafts in self._model.draft(requests[start : start + _BATCH_SIZE]):
                yield start + index, drafts
