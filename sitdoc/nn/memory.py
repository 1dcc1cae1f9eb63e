"""The keys and values of the tokens seen so far, and who may attend to them."""

import torch
from torch import Tensor
from torch.nn import functional

from sitdoc.nn.batching import PADDING, Tokens

_SPARE_COLUMNS = 32


class Memory:
    """All of a definition's fields share its row: each sees the source, and its own past.

    Spare columns are attended over too, masked, since a slice would have to be copied.
    """

    def __init__(self, source: Tokens) -> None:
        self.owners = source.owners[:, :0]  # [row, column]
        self._stored: dict[int, tuple[Tensor, Tensor]] = {}  # [row, head, column, size]
        self._start = self._end = 0

    def admit(self, tokens: Tokens) -> Tensor:
        """Make room for tokens, and return what each may see, [row, 1, new column, column]."""
        self._start, self._end = self._end, self._end + tokens.owners.shape[1]
        if (lacking := self._end - self.owners.shape[1]) > 0:
            # Only decoding appends many times.
            spare = _SPARE_COLUMNS if self._start and not torch.is_grad_enabled() else 0
            self.owners = functional.pad(self.owners, (0, lacking + spare), value=PADDING)
        self.owners[:, self._start : self._end] = tokens.owners
        seen, seeing = self.owners[:, None, :], tokens.owners[:, :, None]
        columns = torch.arange(self.owners.shape[1], device=seen.device)
        is_past = columns <= columns[self._start : self._end, None]
        return (is_past & (seen & seeing == seeing))[:, None]

    def extend(self, layer: int, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """Add the keys and values of the tokens last admitted, and return the layer's all."""
        if layer in self._stored:
            old_keys, old_values = self._stored[layer]
            keys, values = self._appended(old_keys, keys), self._appended(old_values, values)
        self._stored[layer] = keys, values
        return keys, values

    def keep(self, rows: list[int]) -> None:
        self.owners = self.owners[rows]
        for layer, (keys, values) in self._stored.items():
            self._stored[layer] = keys[rows], values[rows]

    def _appended(self, old: Tensor, new: Tensor) -> Tensor:
        if self._end <= old.shape[2]:
            old[:, :, self._start : self._end] = new
            return old
        spare = new.new_zeros(*new.shape[:2], self.owners.shape[1] - self._end, new.shape[3])
        return torch.cat([old[:, :, : self._start], new, spare], dim=2).contiguous()
