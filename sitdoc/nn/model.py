"""The Structure-induced Transformer, built around a pretrained decoder."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from sitdoc.nn.batching import Run, Tokens, source_batch
from sitdoc.nn.checkpoint import Config
from sitdoc.nn.layers import Norm, PlainLayer, Shape, SiSAN, Step, frozen
from sitdoc.nn.memory import Memory
from sitdoc.nn.tokens import Encoded

MODULES = 3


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
        self.structure = nn.ModuleList(
            SiSAN(shape, config.structure_width, config.structure_heads) for _ in range(MODULES)
        )
        bounds = [config.encoder_layers * module // MODULES for module in range(MODULES + 1)]
        self.blocks = [self.plain[start:end] for start, end in pairwise(bounds)]
        self.upper = self.plain[config.encoder_layers :]

    @property
    def device(self) -> torch.device:
        return self.embedding.device

    def encode(self, batch: Sequence[Encoded]) -> Memory:
        """Read the code once, and return what every layer of the decoder attends to."""
        tokens, views = source_batch(batch, self.device)
        step = Step.of(tokens, Memory(tokens), self.shape, self.embedding.dtype)
        x = functional.embedding(tokens.ids, self.embedding)
        # A structure-induced module: plain layers give H, Si-SAN gives H', and H + H' goes on.
        for block, si_san in zip(self.blocks, self.structure, strict=True):
            for layer in block:
                x = layer(x, step)
            x = x + si_san(x, tokens, views)
        for layer in self.upper:
            layer.remember(layer.input_layernorm(x), step)
        return step.memory

    def decode(self, runs: Sequence[Run], memory: Memory) -> Tensor:
        """Return the state after each token of the runs, in order, and add them to the memory."""
        tokens = Tokens.of(runs, len(memory.owners), self.device)
        step = Step.of(tokens, memory, self.shape, self.embedding.dtype)
        x = functional.embedding(tokens.ids, self.embedding)
        for layer in self.plain:
            x = layer(x, step)
        return x[: sum(len(run.tokens) for run in runs)]

    def logits(self, states: Tensor) -> Tensor:
        return functional.linear(self.norm(states), self.embedding).float()

    def trained(self) -> dict[str, nn.Parameter]:
        """Return what a checkpoint holds: everything that is not the backbone's."""
        return {name: value for name, value in self.named_parameters() if value.requires_grad}
