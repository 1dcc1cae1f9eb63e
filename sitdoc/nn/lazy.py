"""A checkpoint as a `Model`, which costs nothing until there is text to write."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sitdoc.nn.checkpoint import Checkpoint, Notify
from sitdoc.summarize.request import Draft, Part, Request, Trust

if TYPE_CHECKING:
    from sitdoc.nn.decoding import Writer

# Raise this when tokens or decoding change, so that cached drafts are not reused.
_DECODING_VERSION = 3
# From this many definitions at once, integers repay their preparation.
_LONG_JOB = 16


class LazyModel:
    def __init__(self, name: str | None, device: str | None, on_download: Notify) -> None:
        self._name = name
        self._device = device
        self._notify = on_download
        self._writer: Writer | None = None

    @cached_property
    def identity(self) -> str:
        return f"{self._checkpoint.digest()} {self._device} {_DECODING_VERSION}"

    @property
    def voices(self) -> tuple[Part, ...]:
        return self._checkpoint.config.voices

    @property
    def trust(self) -> Trust:
        return Trust(self._checkpoint.config.min_confidence, self._checkpoint.config.calibration)

    def prepare(self) -> None:
        _ = self._backbone_files

    def draft(self, requests: Sequence[Request]) -> Iterator[tuple[int, list[Draft]]]:
        if not requests:
            return iter(())
        is_long = len(requests) >= _LONG_JOB
        if not self._writer or (is_long and self._writer.model.is_faster_as_integers):
            self._writer = None  # two models must not be in memory at once
            self._writer = self._load(is_long)
        return self._writer.draft(requests)

    @cached_property
    def _checkpoint(self) -> Checkpoint:
        return Checkpoint.find(self._name, self._notify)

    @cached_property
    def _backbone_files(self) -> dict[str, Path]:
        return self._checkpoint.backbone_files(self._notify)

    def _load(self, is_long: bool) -> "Writer":
        files = self._backbone_files

        from sitdoc.nn.decoding import Writer
        from sitdoc.nn.loading import Work, load_model
        from sitdoc.nn.tokens import Vocabulary

        checkpoint, work = self._checkpoint, Work.LONG if is_long else Work.BRIEF
        model = load_model(checkpoint.config, files, checkpoint.weights, self._device, work)
        return Writer(model.eval(), Vocabulary(files["tokenizer.json"]))
