"""Puts a backbone and a checkpoint's weights into a model, on the best device at hand."""

import json
import re
from dataclasses import fields
from enum import Enum, auto
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file

from sitdoc.errors import SitdocError
from sitdoc.nn.budget import require
from sitdoc.nn.checkpoint import Config
from sitdoc.nn.devices import has_fast_integers, has_room, pick_device, pick_dtype
from sitdoc.nn.int8 import Int8Matrix, pieces
from sitdoc.nn.layers import Projection, Shape
from sitdoc.nn.model import SiT

_NAME_PARTS = re.compile(r"^model\.|self_attn\.|mlp\.")


class Work(Enum):
    """Integers take seconds to prepare, and then halve the time and the memory."""

    BRIEF = auto()
    LONG = auto()
    TRAINING = auto()


def load_model(
    config: Config,
    backbone_files: dict[str, Path],
    weights: Path | None,
    device_name: str | None = None,
    work: Work = Work.BRIEF,
    dtype: torch.dtype | None = None,
) -> SiT:
    """Load a model; without `weights` it is untrained, and so behaves as its backbone does.

    With a `dtype`, all its arithmetic is in that type.
    """
    file = backbone_files["model.safetensors"]
    stored = _read_tensors(file)
    size = sum(each.numel() for each in stored.values())
    device = pick_device(device_name, size)
    # Only in bfloat16 can the backbone be used as it lies in its file.
    is_ready = pick_dtype(device) == torch.bfloat16 and has_room(size, device)
    uses_integers = (
        has_fast_integers(device) and not dtype and not (is_ready and work is Work.BRIEF)
    )
    dtype = dtype or pick_dtype(device)
    model = SiT(_read_shape(backbone_files["config.json"]), config)
    projections = {
        f"{name}.weight": module
        for name, module in model.named_modules()
        if uses_integers and isinstance(module, Projection)
    }

    names = {_NAME_PARTS.sub("", n).replace("embed_tokens.weight", "embedding"): n for n in stored}
    bytes_each = (2 if work is Work.TRAINING else 1) if uses_integers else dtype.itemsize
    require(size * bytes_each, device)
    state = {
        ours: stored[theirs] if ours in projections else stored[theirs].to(device, dtype)
        for ours, theirs in names.items()
    }
    trained = _read_tensors(weights) if weights else model.trained()
    state |= {name: value.to(device, torch.float32) for name, value in trained.items()}
    try:
        model.load_state_dict(state, assign=True)
    except RuntimeError as error:
        detail = str(error).split("\n")[1].strip()[:200]
        raise SitdocError(f"{weights} does not fit {config.backbone}: {detail}") from error

    for name, projection in projections.items():
        # Each is mapped on its own, so that its pages leave memory as soon as it is rounded.
        with safe_open(file, "pt") as tensors:
            projection.round(tensors.get_tensor(names[name]), dtype, work is Work.TRAINING)
    if uses_integers and work is not Work.TRAINING:
        model.integer_logits = Int8Matrix(pieces(model.embedding))
    return model


def _read_shape(file: Path) -> Shape:
    try:
        values = json.loads(file.read_bytes())
        return Shape(**{field.name: values[field.name] for field in fields(Shape)})
    except (OSError, ValueError, KeyError) as error:
        raise SitdocError(f"{file} is not the config of a Llama backbone: {error!r}") from error


def _read_tensors(file: Path) -> dict[str, torch.Tensor]:
    try:
        return load_file(file)
    except (OSError, SafetensorError) as error:
        raise SitdocError(f"{file} is damaged or cut off; fetch it again ({error})") from error
