"""Batches. Tokens stay packed for the matrix products, and are spread into rows only to attend."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from sitdoc.nn.tokens import Encoded

# A token's owners are the sentences that it belongs to, with a bit for each.
SOURCE = -1
PADDING = 0
# oneDNN compiles a kernel for each shape of product that it meets, so there should be few.
_SHAPE_STEP = 16
_FEW_TOKENS = 96


@dataclass
class Run:
    """Tokens that follow each other in one row, and have the same owners."""

    row: int
    owners: int
    position: int
    tokens: Sequence[int]


@dataclass(frozen=True)
class Tokens:
    count: int
    ids: Tensor  # [packed], with a few spare ones after the first `count`
    positions: Tensor  # [packed]
    slots: Tensor  # [packed], into the flattened rows; the spare tokens take slot 0
    sources: Tensor  # [row * column], into the packed tokens; padding takes token 0
    owners: Tensor  # [row, column]

    @classmethod
    def of(cls, runs: Sequence[Run], rows: Sequence[int], device: torch.device) -> "Tokens":
        """Lay out runs in the rows that are named; their tokens are packed in the order given."""
        ids: list[int] = []
        positions: list[int] = []
        owners, places = [], []
        widths = [0] * len(rows)
        for run in runs:
            row = rows.index(run.row)
            count, column = len(run.tokens), widths[row]
            ids += run.tokens
            positions += range(run.position, run.position + count)
            owners += [run.owners] * count
            places += [(row, column + offset) for offset in range(count)]
            widths[row] += count

        width = max(widths)
        spare = [0] * (-len(ids) % _SHAPE_STEP) if len(ids) > _FEW_TOKENS else []
        slots = [row * width + column for row, column in places]
        grid = torch.full((len(rows) * width,), PADDING)
        grid[slots] = torch.tensor(owners)
        sources = torch.zeros(len(rows) * width, dtype=torch.long)
        sources[slots] = torch.arange(len(slots))
        lists = (torch.tensor(each + spare, device=device) for each in (ids, positions, slots))
        return cls(len(ids), *(*lists, sources.to(device), grid.view(-1, width).to(device)))

    def spread(self, packed: Tensor) -> Tensor:
        """[packed, head, size] -> [row, head, column, size]"""
        rows = packed.index_select(0, self.sources).view(*self.owners.shape, *packed.shape[1:])
        return rows.transpose(1, 2)

    def pack(self, rows: Tensor) -> Tensor:
        """[row, head, column, size] -> [packed, head * size]"""
        return rows.transpose(1, 2).flatten(0, 1).flatten(1).index_select(0, self.slots)


def shared_runs(
    rows: Iterable[tuple[int, Sequence[Sequence[int]]]],
) -> tuple[list[Run], list[list[int]]]:
    """Return runs of one token that hold a common start once, and each sequence's path in them.

    A row is a position, and the sequences that start there.
    """
    runs: list[Run] = []
    paths = []
    for row, (position, sequences) in enumerate(rows):
        places: dict[tuple[int, int], int] = {}
        for owner, sequence in enumerate(sequences):
            path = [-1]
            for offset, token in enumerate(sequence):
                place = places.setdefault((path[-1], token), len(runs))
                if place == len(runs):
                    runs.append(Run(row, 0, position + offset, [token]))
                runs[place].owners |= 1 << owner
                path.append(place)
            paths.append(path[1:])
    return runs, paths


def source_batch(batch: Sequence[Encoded], device: torch.device) -> tuple[Tokens, Tensor]:
    """Return the source tokens, and their views as [row, view, column, column]."""
    runs = [Run(row, SOURCE, 0, encoded.source) for row, encoded in enumerate(batch)]
    width = max(len(encoded.source) for encoded in batch)
    views = torch.eye(width, dtype=torch.bool).repeat(len(batch), len(batch[0].edges), 1, 1)
    for row, encoded in enumerate(batch):
        size = len(encoded.source)
        views[row, :, :size, :size] = torch.from_numpy(encoded.adjacency())
    return Tokens.of(runs, range(len(batch)), device), views.to(device)


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group indices by similar length, so that each group fills at most `budget` once padded."""
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[index] > budget:
            yield group
            group = []
        group.append(index)
    if group:
        yield group
