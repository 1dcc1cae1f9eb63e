"""The Structure-induced Transformer, built around a pretrained decoder."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from sitdoc.nn.batching import Run, Tokens, source_batch
from sitdoc.nn.checkpoint import Config
from sitdoc.nn.confidence import ConfidenceHead
from sitdoc.nn.devices import has_fast_integers
from sitdoc.nn.int8 import Int8Matrix
from sitdoc.nn.layers import Norm, PlainLayer, Shape, SiSAN, Step, frozen
from sitdoc.nn.memory import Memory
from sitdoc.nn.tokens import Encoded

# The states of this many tokens stay in the processor's cache.
_CHUNK_TOKENS = 512


class SiT(nn.Module):
    def __init__(self, shape: Shape, config: Config) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = frozen(shape.vocab_size, shape.hidden_size)
        self.plain = [
            PlainLayer(shape, index, config.lora_rank * (index >= config.first_adapted_layer))
            for index in range(shape.num_hidden_layers)
        ]
        self.layers = nn.ModuleList(self.plain)
        self.norm = Norm(shape)
        count, depth = config.structure_layers, config.encoder_layers
        self.structure = nn.ModuleList(SiSAN(shape, config) for _ in range(count))
        self.structure_after = {depth * (index + 1) // count - 1: index for index in range(count)}
        self.lower, self.upper = self.plain[:depth], self.plain[depth:]
        self.confidence = ConfidenceHead(2 * shape.hidden_size)
        self.integer_logits: Int8Matrix | None = None

    @property
    def device(self) -> torch.device:
        return self.embedding.device

    @property
    def is_faster_as_integers(self) -> bool:
        return has_fast_integers(self.device) and not self.integer_logits

    def encode(self, batch: Sequence[Encoded], room: int, space: Tensor | None = None) -> Memory:
        """Read the code once, and return what every layer of the decoder attends to.

        The memory starts with `room` tokens in each row, and overwrites `space` if it is given.
        """
        heads, size = self.shape.num_key_value_heads, self.shape.head_size
        space = self.embedding.new_empty(0) if space is None else space
        memory = Memory(space.resize_(len(self.plain), 2, len(batch), heads, room, size).zero_())
        rows = max(1, _CHUNK_TOKENS // max(len(each.source) for each in batch))
        for first in range(0, len(batch), rows):
            self._read(batch[first : first + rows], memory, first)
        return memory

    def _read(self, chunk: Sequence[Encoded], memory: Memory, first_row: int) -> None:
        tokens, views = source_batch(chunk, self.device)
        step = Step.of(tokens, memory, self.shape, self.embedding.dtype, first_row)
        x = functional.embedding(tokens.ids, self.embedding)
        # A structure-induced module: plain layers give H, Si-SAN gives H', and H + H' goes on.
        for layer in self.lower:
            x = layer(x, step)
            if layer.index in self.structure_after:
                x = x + self.structure[self.structure_after[layer.index]](x, tokens, views)
        for layer in self.upper:
            layer.remember(layer.input_layernorm(x), step)

    def decode(self, runs: Sequence[Run], memory: Memory) -> Tensor:
        """Add the runs to the memory, and return [token, depth, hidden] states, in order.

        The last layer's state has turned towards the next token, so a middle one's comes too.
        """
        tokens = Tokens.of(runs, memory.rows, self.device)
        step = Step.of(tokens, memory, self.shape, self.embedding.dtype)
        x = functional.embedding(tokens.ids, self.embedding)
        states, middle = [], len(self.plain) * 2 // 3
        for layers in (self.plain[:middle], self.plain[middle:]):
            for layer in layers:
                x = layer(x, step)
            states.append(x)
        return torch.stack(states, 1)[: tokens.count]

    def logits(self, states: Tensor) -> Tensor:
        normed = self.norm(states[:, -1])
        if self.integer_logits:
            return self.integer_logits(normed).float()
        return functional.linear(normed, self.embedding).float()

    def trained(self) -> dict[str, nn.Parameter]:
        """Return what a checkpoint holds: everything that is not the backbone's."""
        return {name: value for name, value in self.named_parameters() if value.requires_grad}
