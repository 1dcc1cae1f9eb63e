"""The training configs that are compared, and how each changes the model or its input."""

from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch.nn import functional

from benchmarks.ablation.inputs import hints, obfuscated, traversal
from sitdoc.nn.checkpoint import Config
from sitdoc.nn.layers import VIEWS, Shape, SiSAN
from sitdoc.nn.loading import Work, load_model
from sitdoc.nn.model import SiT
from sitdoc.summarize.request import Request
from sitdoc.syntax.excerpt import Excerpt
from sitdoc.syntax.views import Views
from sitdoc.training.rows import Row

SMALL = Config(
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    encoder_layers=18,
    first_adapted_layer=10,
)
# Half the paper's width. Three plain layers and three of Si-SAN encode, and six decode.
_SCRATCH_SHAPE = Shape(49152, 256, 704, 6, 4, 4, 1e-5, 10000)
_SCRATCH = replace(SMALL, encoder_layers=3, lora_rank=0)


class Unstructured(SiSAN):
    """The paper's control: the same layers, in which every token meets every other."""

    def log_adjacency(self, views):
        is_real = views[:, :1, :1]
        return is_real.float().log()


class PerHead(SiSAN):
    """Each head has its own alpha, beta and gamma, and three of them start on one view each."""

    def __init__(self, shape, config):
        super().__init__(shape, config)
        self.log_view_weights = torch.nn.Parameter(4 * torch.eye(self.heads, VIEWS) - 4)

    def log_adjacency(self, views):
        weighted = torch.einsum("rvij,hv->rhij", views.float(), self.log_view_weights.exp())
        return weighted.clamp(min=1e-30).log()


class LiteralProduct(SiSAN):
    """`softmax(A * logits)`, as the paper prints it: a missing edge has logit 0."""

    def attend(self, queries, keys, values, views):
        adjacency = (views * self.log_view_weights.exp()[:, None, None]).sum(1, keepdim=True)
        logits = adjacency * (queries @ keys.mT) / queries.shape[-1] ** 0.5
        weights = functional.softmax(logits.masked_fill(~views[:, :1, :1], -torch.inf), -1)
        return weights.to(values.dtype) @ values


@dataclass(frozen=True)
class Variant:
    config: Config = SMALL
    layer: type[SiSAN] = SiSAN
    views: tuple[str, ...] = Views._fields
    reads_tree: bool = False
    hides_names: bool = False
    has_hints: bool = False
    is_pretrained: bool = True
    # The variant that its interval is measured against.
    control: str = "plain"

    def model(self, files: dict[str, Path]) -> SiT:
        torch.manual_seed(0)
        config = self.config
        model = (
            load_model(config, files, None, work=Work.TRAINING) if self.is_pretrained else _new()
        )
        for index in range(len(model.structure)):
            model.structure[index] = self.layer(model.shape, config)
        return model

    def request(self, row: Row) -> Request:
        code = row.request.code
        if self.has_hints:
            return replace(row.request, context=hints(row) + row.request.context)
        if self.reads_tree:
            return replace(row.request, code=Excerpt(traversal(row), Views()))
        views = Views(**{name: getattr(code.views, name) for name in self.views})
        if self.hides_names:
            return replace(row.request, context="", code=Excerpt(obfuscated(row), views))
        return replace(row.request, code=Excerpt(code.text, views))


def _new() -> SiT:
    model = SiT(_SCRATCH_SHAPE, _SCRATCH)
    weights = {
        name: torch.ones(value.shape) if value.dim() == 1 else 0.02 * torch.randn(value.shape)
        for name, value in model.named_parameters()
        if value.is_meta
    }
    model.load_state_dict(weights, strict=False, assign=True)
    return model.requires_grad_()


_STRONG = replace(SMALL, structure_width=512, structure_heads=8, structure_gain=0.5)
VARIANTS = {
    "plain": Variant(layer=Unstructured),
    "sit": Variant(),
    "backbone": Variant(replace(SMALL, structure_layers=0)),
    "syntax": Variant(views=("syntax",)),
    "flow": Variant(views=("flow",)),
    "data": Variant(views=("data",)),
    "all-layers": Variant(replace(SMALL, structure_layers=SMALL.encoder_layers)),
    "product": Variant(layer=LiteralProduct),
    "sbt": Variant(layer=Unstructured, reads_tree=True),
    "wide": Variant(_STRONG),
    "per-head": Variant(layer=PerHead),
    "hints": Variant(has_hints=True, control="sit"),
    "hidden-plain": Variant(layer=Unstructured, hides_names=True, control="hidden-plain"),
    "hidden-sit": Variant(hides_names=True, control="hidden-plain"),
    "scratch-plain": Variant(_SCRATCH, Unstructured, is_pretrained=False, control="scratch-plain"),
    "scratch-sit": Variant(_SCRATCH, is_pretrained=False, control="scratch-plain"),
}
