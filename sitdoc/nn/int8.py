"""Matrix products in 8-bit integers, which an x86 CPU does at least twice as fast as floats."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import torch
from torch import Tensor

from sitdoc.nn.devices import uses_avx512_with

# Rotating each block of channels spreads a backbone's few huge values over their neighbours.
_BLOCK = 64
# oneDNN is only fast with unsigned inputs, so they are shifted.
_ZERO = 128
# One level is spared, since scaling in bfloat16 can overshoot.
_LEVELS = 126
_PIECE_ROWS = 256


def pieces(matrix: Tensor) -> Sequence[Tensor]:
    """Cut a matrix into runs of rows, to be worked on within the processor's cache."""
    return torch.split(matrix, _PIECE_ROWS)


class Int8Matrix:
    """Stands in for `functional.linear(x, weight)`. With its transpose, it has a gradient too."""

    def __init__(self, weight: Iterable[Tensor], transposed: "Int8Matrix | None" = None) -> None:
        # Without VNNI, pairs of products are summed in 16 bits, which full weights would overflow.
        levels = _LEVELS if uses_avx512_with("avx512_vnni") else _LEVELS // 2
        rounded = zip(*(_rounded(piece, levels) for piece in weight), strict=True)
        integers, inverse_steps = map(torch.cat, rounded)
        self._packed = torch.ops.onednn.qlinear_prepack(integers, None)
        self._steps = inverse_steps.flatten().float().reciprocal()
        self._zeros = torch.zeros(len(integers), dtype=torch.long)
        self.transposed = transposed

    def __call__(self, x: Tensor) -> Tensor:
        apply: Callable[..., Tensor] = _Product.apply
        return apply(x, self) if x.requires_grad else self.times(x)

    def times(self, x: Tensor) -> Tensor:
        shifted, inverse_steps = _rounded_input(x)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(shifted, 1.0, _ZERO, self._packed, self._steps, self._zeros),
            *(None, 1.0, 0, x.dtype, "none", [], ""),
        )
        return product.div_(inverse_steps)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, matrix: Int8Matrix) -> Tensor:
        context.matrix = matrix
        return matrix.times(x)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.matrix.transposed.times(gradient), None


@lru_cache(maxsize=1)  # a layer's matrices often take the same tensor, one after another
def _rounded_input(x: Tensor) -> tuple[Tensor, Tensor]:
    integers, inverse_steps = _rounded(x, _LEVELS)
    return integers.view(torch.uint8).bitwise_xor_(_ZERO), inverse_steps


def _rounded(rows: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """Return the rotated rows as integers, and what each was multiplied by."""
    rotated = (rows.reshape(-1, _BLOCK) @ _rotation(rows.dtype)).view(rows.shape)
    inverse_steps = levels / rotated.abs().amax(1, keepdim=True).clamp_(min=1e-20)
    return rotated.mul_(inverse_steps).round_().to(torch.int8), inverse_steps


@cache
@torch.inference_mode(False)
def _rotation(dtype: torch.dtype) -> Tensor:
    """Return a Hadamard matrix, which is its own inverse."""
    matrix = torch.ones(1, 1)
    while len(matrix) < _BLOCK:
        matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]))
    return torch.div(matrix, _BLOCK**0.5).to(dtype)
