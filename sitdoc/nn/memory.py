"""The keys and values of the tokens seen so far, and who may attend to them."""

import torch
from torch import Tensor
from torch.nn import functional

from sitdoc.nn.batching import PADDING, Run, Tokens

_SPARE_COLUMNS = 32
# Finished rows would still be attended over, so they are dropped once this share is left.
_LIVE_SHARE = 0.7


class Memory:
    """All of a definition's fields share its row: each sees the source, and its own past.

    Spare columns are attended over too, masked, since a slice would have to be copied.
    """

    def __init__(self, zeros: Tensor) -> None:  # [layer, key or value, row, head, column, size]
        self._stored = [list(layer) for layer in zeros]
        rows, columns = zeros.shape[2], zeros.shape[4]
        self.rows = list(range(rows))  # those of the batch that are still held
        self._owners = torch.full((rows, columns), PADDING, device=zeros.device)

    def admit(self, tokens: Tokens, first_row: int = 0) -> Tensor:
        """Make room for tokens, and return what each may see, [row, 1, new column, column]."""
        (count, width), device = tokens.owners.shape, tokens.owners.device
        rows, slots = slice(first_row, first_row + count), tokens.slots[: tokens.count]
        filled = self._owners[rows].count_nonzero(1)
        columns = filled[:, None] + torch.arange(width, device=device)
        self._places = first_row + slots // width, columns.flatten()[slots]
        if (lacking := int(self._places[1].max()) + 1 - self._owners.shape[1]) > 0:
            self._widen(lacking + _SPARE_COLUMNS)
        self._owners[self._places] = tokens.owners.flatten()[slots]

        visible = self._owners.shape[1] if filled.any() else width
        self._window = rows, slice(None), slice(visible)
        seen, seeing = self._owners[rows, None, :visible], tokens.owners[:, :, None]
        is_past = torch.arange(visible, device=device) <= columns[:, :, None]
        return (is_past & (seen & seeing == seeing))[:, None]

    def extend(self, layer: int, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """Add the packed keys and values of the tokens last admitted; return their rows' all."""
        stored = self._stored[layer]
        for index, new in enumerate((keys, values)):
            if torch.is_grad_enabled():  # an earlier pass may need the old one for its gradient
                stored[index] = stored[index].clone()
            stored[index].transpose(1, 2)[self._places] = new[: len(self._places[0])]
        return stored[0][self._window], stored[1][self._window]

    def share(self, run: Run, owners: int) -> None:
        """Let further owners see what a run sees before its position."""
        row = self._owners[self.rows.index(run.row)]
        row[(row & run.owners).nonzero()[: run.position]] |= owners

    def keep(self, rows: set[int]) -> None:
        """Move the last of these rows into the places of finished ones, and drop the rest."""
        if (count := len(rows)) > _LIVE_SHARE * len(self.rows):
            return
        gaps = [index for index in range(count) if self.rows[index] not in rows]
        moved = [index for index in range(count, len(self.rows)) if self.rows[index] in rows]

        def packed(tensor: Tensor) -> Tensor:
            tensor[gaps] = tensor[moved]
            return tensor[:count]

        self.rows, self._owners = packed(torch.tensor(self.rows)).tolist(), packed(self._owners)
        self._stored = [list(map(packed, layer)) for layer in self._stored]

    def _widen(self, columns: int) -> None:
        self._owners = functional.pad(self._owners, (0, columns), value=PADDING)
        for layer in self._stored:
            layer[:] = (functional.pad(each, (0, 0, 0, columns)) for each in layer)
