"""A checkpoint's files: where they are, and what its config says. This needs no torch."""

import filecmp
import hashlib
import json
import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields
from functools import partial
from importlib import resources
from pathlib import Path
from typing import Any

from sitdoc.atomic import clear_leftovers, create_file
from sitdoc.errors import SitdocError
from sitdoc.nn.hub import hub_file, is_whole
from sitdoc.summarize.request import Part

FORMAT = 1
CONFIG = "config.json"
WEIGHTS = "sit.safetensors"
DEFAULT_MODEL = "large"
# A self-contained checkpoint holds its backbone in this subfolder.
BACKBONE_FOLDER = "backbone"
BACKBONE_FILES = ("config.json", "tokenizer.json", "model.safetensors")

Notify = Callable[[str], None]


@dataclass(frozen=True)
class Config:
    backbone: str
    revision: str
    # How many of the backbone's layers read the code, and the first layer that has LoRA.
    encoder_layers: int
    first_adapted_layer: int
    lora_rank: int = 16
    # Si-SAN layers are spread evenly over the encoder. Their output is a share of the stream,
    # whose size grows a hundredfold with depth.
    structure_layers: int = 3
    structure_width: int = 256
    structure_heads: int = 4
    structure_gain: float = 0.05
    voices: tuple[Part, ...] = (Part.PLAIN,)
    # See `Trust`.
    min_confidence: float = 0.2
    calibration: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    # How far training has come, so that it can go on from these two files alone.
    training: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT} | asdict(self), indent=2) + "\n"

    @classmethod
    def read(cls, file: Path) -> "Config":
        try:
            values = dict(json.loads(file.read_bytes()))
            if (version := values.pop("format")) != FORMAT:
                raise SitdocError(f"{file} has format {version}, not {FORMAT}: upgrade sitdoc")
            values["voices"] = tuple(map(Part, values["voices"]))
            for name in ("min_confidence", "structure_gain"):
                values[name] = float(values.get(name, getattr(cls, name)))
            lines = dict(values.get("calibration", {})).items()
            values["calibration"] = {
                part: (float(a), float(b), float(c)) for part, (a, b, c) in lines
            }
            config = cls(**values)
            # A cloned project can supply this file.
            for each in fields(cls):
                if each.type in (int, str) and type(getattr(config, each.name)) is not each.type:
                    raise TypeError(f"{each.name} has the wrong type")
            return config
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise SitdocError(f"{file} is not a sitdoc checkpoint's config: {error!r}") from error


# What a new checkpoint starts from.
UNTRAINED = {
    "base": Config(
        "HuggingFaceTB/SmolLM2-360M-Instruct",
        "a10cc1512eabd3dde888204e902eca88bddb4951",
        encoder_layers=21,
        first_adapted_layer=10,
    ),
    "large": Config(
        "HuggingFaceTB/SmolLM2-1.7B-Instruct",
        "31b70e2e869a7173562077fd711b654946d38674",
        encoder_layers=18,
        first_adapted_layer=8,
        voices=(Part.DETAILED, Part.PLAIN),
    ),
}


@dataclass(frozen=True)
class Checkpoint:
    config: Config
    weights: Path

    @classmethod
    def find(cls, model: str | None, notify: Notify) -> "Checkpoint":
        """Find a checkpoint by its name, its folder or its Hub id, in that order."""
        model = model or DEFAULT_MODEL
        shipped = shipped_checkpoints()
        folder = shipped.get(model, Path(model))
        if folder.is_dir():
            for name in (CONFIG, WEIGHTS):
                if not (folder / name).is_file():
                    raise SitdocError(f"{folder} is not a checkpoint: it has no {name}")
            return cls(Config.read(folder / CONFIG), folder / WEIGHTS)
        if model.count("/") != 1 or model.startswith((".", "/")):
            raise SitdocError(f"{model} is not a folder, a Hub id or one of: {', '.join(shipped)}")
        repository, _, revision = model.partition("@")
        config = hub_file(repository, CONFIG, revision or None, notify)
        # The cache names a snapshot after its commit, so both files come from the same one.
        return cls(Config.read(config), hub_file(repository, WEIGHTS, config.parent.name, notify))

    def digest(self) -> str:
        with self.weights.open("rb") as file:
            weights = hashlib.file_digest(file, "sha256").hexdigest()
        return f"{weights} {self.config.revision} {self.config.encoder_layers}"

    def backbone_files(self, notify: Notify) -> dict[str, Path]:
        own = self.weights.parent / BACKBONE_FOLDER
        if own.is_dir():
            return {name: own / name for name in BACKBONE_FILES}
        return fetch_backbone(self.config, notify)

    def verify(self, notify: Notify) -> None:
        """Fetch what is missing, and make sure that no file is cut off."""
        for file in (self.weights, *self.backbone_files(notify).values()):
            if not is_whole(file):
                raise SitdocError(f"{file} is damaged or cut off; fetch it again")

    def copy_whole(self, folder: Path, notify: Notify) -> None:
        """Write the checkpoint and its backbone into a folder, overwriting nothing."""
        copies = {folder / BACKBONE_FOLDER / n: f for n, f in self.backbone_files(notify).items()}
        # The config goes last: a copy that was cut short is then no checkpoint.
        copies |= {folder / WEIGHTS: self.weights, folder / CONFIG: self.weights.with_name(CONFIG)}
        for target, origin in copies.items():
            if target.exists() and not filecmp.cmp(origin, target):
                raise SitdocError(f"{target} exists and differs; name an empty folder")
        for target, origin in copies.items():
            clear_leftovers(target.parent)
            try:
                if not target.exists():
                    create_file(target, partial(shutil.copyfile, origin))
            except OSError as error:
                raise SitdocError(f"{target} could not be written: {error.strerror}") from error


def fetch_backbone(config: Config, notify: Notify) -> dict[str, Path]:
    return {
        name: hub_file(config.backbone, name, config.revision, notify) for name in BACKBONE_FILES
    }


def shipped_checkpoints() -> dict[str, Path]:
    folder = Path(str(resources.files("sitdoc.weights")))
    return {config.parent.name: config.parent for config in sorted(folder.glob(f"*/{CONFIG}"))}
