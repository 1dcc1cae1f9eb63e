"""The keys and values of the tokens seen so far, and who may attend to them."""

import torch
from torch import Tensor

from sitdoc.nn.batching import Tokens

_SPARE_COLUMNS = 48


class Memory:
    """All of a definition's fields share its row: each sees the source, and its own past."""

    def __init__(self, source: Tokens) -> None:
        self.owners = source.owners[:, :0]  # [row, column]
        self._stored: dict[int, tuple[Tensor, Tensor]] = {}  # [row, head, column, size]
        self._start = 0

    def admit(self, tokens: Tokens) -> Tensor:
        """Make room for tokens, and return what each may see, [row, 1, new column, column]."""
        self._start = self.owners.shape[1]
        self.owners = torch.cat([self.owners, tokens.owners], dim=1)
        seen, seeing = self.owners[:, None, :], tokens.owners[:, :, None]
        columns = torch.arange(self.owners.shape[1], device=seen.device)
        is_past = columns <= columns[self._start :, None]
        return (is_past & (seen & seeing == seeing))[:, None]

    def extend(self, layer: int, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """Add the keys and values of the tokens last admitted, and return the layer's all."""
        if layer in self._stored:
            old_keys, old_values = self._stored[layer]
            keys, values = self._appended(old_keys, keys), self._appended(old_values, values)
        self._stored[layer] = keys, values
        end = self.owners.shape[1]
        return keys[:, :, :end], values[:, :, :end]

    def keep(self, rows: list[int]) -> None:
        self.owners = self.owners[rows]
        for layer, (keys, values) in self._stored.items():
            self._stored[layer] = keys[rows], values[rows]

    def _appended(self, old: Tensor, new: Tensor) -> Tensor:
        start, end = self._start, self.owners.shape[1]
        if end <= old.shape[2]:
            old[:, :, start:end] = new
            return old
        # Decoding appends many times and training once, so only decoding gets room to spare.
        spare = 0 if torch.is_grad_enabled() else _SPARE_COLUMNS
        room = new.new_zeros(*new.shape[:2], spare, new.shape[3])
        return torch.cat([old[:, :, :start], new, room], dim=2)
