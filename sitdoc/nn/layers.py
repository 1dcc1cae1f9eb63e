"""The layers: the backbone's plain one, with LoRA, and the paper's Si-SAN."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from sitdoc.nn.batching import Tokens
from sitdoc.nn.checkpoint import Config
from sitdoc.nn.int8 import Int8Matrix, pieces
from sitdoc.nn.memory import Memory

VIEWS = 3
_LORA_GAIN = 2


@dataclass(frozen=True)
class Shape:
    """The part of a Llama backbone's config.json that sets its arithmetic."""

    vocab_size: int
    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int
    rms_norm_eps: float
    rope_theta: float

    @property
    def head_size(self) -> int:
        return self.hidden_size // self.num_attention_heads

    @property
    def memory_size(self) -> int:
        """How many numbers one token's keys and values come to."""
        return 2 * self.num_hidden_layers * self.num_key_value_heads * self.head_size


@dataclass(frozen=True)
class Step:
    """One pass of some tokens through the layers."""

    tokens: Tokens
    memory: Memory
    mask: Tensor  # [row, 1, new column, column], added to the logits
    cos: Tensor  # [packed, 1, head size]
    sin: Tensor

    @classmethod
    def of(
        cls, tokens: Tokens, memory: Memory, shape: Shape, dtype: torch.dtype, first_row: int = 0
    ) -> "Step":
        exponents = torch.arange(0, shape.head_size, 2, device=tokens.ids.device) / shape.head_size
        angles = tokens.positions[:, None, None] / shape.rope_theta**exponents
        cos, sin = angles.cos().to(dtype), angles.sin().to(dtype)
        mask = memory.admit(tokens, first_row).to(dtype).log()
        return cls(tokens, memory, mask, torch.cat([cos, cos], -1), torch.cat([-sin, sin], -1))

    def rotated(self, heads: Tensor) -> Tensor:
        return torch.addcmul(heads * self.cos, heads.roll(heads.shape[-1] // 2, -1), self.sin)


def frozen(*size: int) -> nn.Parameter:
    """Make a placeholder for one of the backbone's weights."""
    return nn.Parameter(torch.empty(size, device="meta"), requires_grad=False)


class Norm(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.weight = frozen(shape.hidden_size)
        self.eps = shape.rms_norm_eps

    def forward(self, x: Tensor) -> Tensor:
        return x * _inverse_rms(x, self.eps) * self.weight


class Projection(nn.Module):
    """A frozen matrix, plus a trained one of low rank that starts at zero."""

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.weight = frozen(outputs, inputs)
        self.rank = rank
        self.integers: Int8Matrix | None = None
        if rank:
            self.lora_down = nn.Parameter(torch.randn(rank, inputs) / (3 * inputs) ** 0.5)
            self.lora_up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, x: Tensor) -> Tensor:
        y = self.integers(x) if self.integers else functional.linear(x, self.weight)
        if not self.rank:
            return y
        low = functional.linear(x, self.lora_down.to(x.dtype))
        return y.addmm_(low, self.lora_up.to(x.dtype).T, alpha=_LORA_GAIN)

    @torch.no_grad()
    def round(self, weight: Tensor, dtype: torch.dtype, for_training: bool) -> None:
        """Use `weight` as integers. Unless it is to be trained, LoRA goes into it."""
        rows = (piece.to(dtype) for piece in pieces(weight))
        if self.rank and not for_training:
            ups, down = pieces(self.lora_up.to(dtype)), self.lora_down.to(dtype)
            rows = (w.addmm(up, down, alpha=_LORA_GAIN) for w, up in zip(rows, ups, strict=True))
            self.rank = 0
        transposed = Int8Matrix(pieces(weight.T.to(dtype))) if for_training else None
        self.integers = Int8Matrix(rows, transposed)
        del self.weight


class PlainLayer(nn.Module):
    """Causal attention and a gated feed-forward block. Names follow the backbone's file."""

    def __init__(self, shape: Shape, index: int, rank: int) -> None:
        super().__init__()
        hidden, inner = shape.hidden_size, shape.intermediate_size
        shared = shape.num_key_value_heads * shape.head_size
        self.index = index
        self.heads = (-1, shape.head_size)
        self.input_layernorm = Norm(shape)
        self.q_proj = Projection(hidden, hidden, rank)
        self.k_proj = Projection(hidden, shared, rank)
        self.v_proj = Projection(hidden, shared, rank)
        self.o_proj = Projection(hidden, hidden, rank)
        self.post_attention_layernorm = Norm(shape)
        self.gate_proj = Projection(hidden, inner, rank)
        self.up_proj = Projection(hidden, inner, rank)
        self.down_proj = Projection(inner, hidden, rank)

    def forward(self, x: Tensor, step: Step) -> Tensor:  # [packed, hidden]
        normed = self.input_layernorm(x)
        queries = step.tokens.spread(step.rotated(self.q_proj(normed).unflatten(1, self.heads)))
        keys, values = self.remember(normed, step)
        attended = attend(queries, keys, values, step.mask, is_causal=True)
        x = x + self.o_proj(step.tokens.pack(attended))
        normed = self.post_attention_layernorm(x)
        gated = functional.silu(self.gate_proj(normed)) * self.up_proj(normed)
        output: Tensor = x + self.down_proj(gated)
        return output

    def remember(self, normed: Tensor, step: Step) -> tuple[Tensor, Tensor]:
        keys = step.rotated(self.k_proj(normed).unflatten(1, self.heads))
        values = self.v_proj(normed).unflatten(1, self.heads)
        return step.memory.extend(self.index, keys, values)


class SiSAN(nn.Module):
    """Self-attention along the edges of `A = alpha A_syntax + beta A_flow + gamma A_data`.

    Adding `log A` to the logits weighs each edge by `A`, and masks what is no edge.
    """

    def __init__(self, shape: Shape, config: Config) -> None:
        super().__init__()
        hidden, width = shape.hidden_size, config.structure_width
        self.heads = config.structure_heads
        self.gain = config.structure_gain
        self.eps = shape.rms_norm_eps
        # Logarithms, so that the weights stay positive.
        self.log_view_weights = nn.Parameter(torch.zeros(VIEWS))
        self.qkv = nn.Parameter(torch.randn(3 * width, hidden) / hidden**0.5)
        self.out = nn.Parameter(torch.zeros(hidden, width))

    def forward(self, x: Tensor, tokens: Tokens, views: Tensor) -> Tensor:  # [packed, hidden]
        inverse_rms = _inverse_rms(x, self.eps)
        projected = functional.linear(x * inverse_rms, self.qkv.to(x.dtype))
        spread = tokens.spread(projected.view(len(x), 3 * self.heads, -1))
        queries, keys, values = spread.chunk(3, dim=1)
        attended = self.attend(queries, keys, values, views)
        update = functional.linear(tokens.pack(attended), self.out.to(x.dtype))
        return update * (self.gain / inverse_rms.detach())

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor, views: Tensor) -> Tensor:
        return attend(queries, keys, values, self.log_adjacency(views).to(values.dtype))

    def log_adjacency(self, views: Tensor) -> Tensor:
        """[row, view, column, column] -> [row, 1, column, column]"""
        adjacency = (views * self.log_view_weights.exp()[:, None, None]).sum(1, keepdim=True)
        is_missing = adjacency == 0
        # The inner fill keeps log(0) out of the gradient.
        return adjacency.masked_fill(is_missing, 1).log().masked_fill(is_missing, -torch.inf)


def attend(
    queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor, is_causal: bool = False
) -> Tensor:
    """Attention over [row, head, column, size], where several query heads may share keys."""
    if not torch.is_grad_enabled() and queries.shape[2] == keys.shape[2]:
        # This is the source, whose padding comes last: there a causal mask says all.
        return functional.scaled_dot_product_attention(
            queries, keys, values, None if is_causal else bias, is_causal=is_causal, enable_gqa=True
        )
    # On a CPU the fused kernel is slower with few queries, and three times so for gradients.
    rows, heads, columns, size = queries.shape
    grouped = (rows, keys.shape[1], -1)
    logits = (queries * size**-0.5).reshape(*grouped, size) @ keys.mT
    weights = (logits.view(rows, heads, columns, -1) + bias).softmax(-1)
    return torch.matmul(weights.view(*grouped, keys.shape[2]), values).view(queries.shape)


def _inverse_rms(x: Tensor, eps: float) -> Tensor:
    norm = torch.linalg.vector_norm(x, dim=-1, keepdim=True).float()
    return torch.rsqrt(torch.square(norm) / x.shape[-1] + eps).to(x.dtype)
