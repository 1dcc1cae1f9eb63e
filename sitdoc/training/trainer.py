"""Trains Si-SAN, LoRA and the head, saving as it goes so that a run can be stopped and resumed."""

import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

import torch
from safetensors.torch import load_file, save

from sitdoc.nn.checkpoint import CONFIG, WEIGHTS, Config
from sitdoc.nn.model import SiT
from sitdoc.training.examples import Example, endless_batches
from sitdoc.training.losses import loss_of, score

# Large, and not needed to use a checkpoint: without it, training goes on with a new warm-up.
OPTIMIZER = "optimizer.safetensors"
_WARM_UP_STEPS = 15
_SAVE_SECONDS = 180
# A handful of numbers have to move much further than a matrix's entries do.
_RATE_FACTORS = {"log_view_weights": 20, "choice_weights": 20, "confidence.out": 10}


@dataclass
class Progress:
    steps: int = 0
    examples: int = 0
    minutes: float = 0


@dataclass(frozen=True)
class Plan:
    """Training ends at whichever limit comes first. Both count from the checkpoint's start."""

    steps: int | None
    minutes: float | None
    learning_rate: float

    def share_done(self, progress: Progress) -> float:
        by_steps = progress.steps / self.steps if self.steps else 0
        return max(by_steps, progress.minutes / self.minutes if self.minutes else 0)


class Trainer:
    def __init__(self, model: SiT, config: Config, out: Path) -> None:
        self.model = model
        self.config = config
        self.out = out
        self.progress = Progress(**config.training)
        self.weights = model.trained()
        groups = [
            {"params": [value], "factor": _rate_factor(name)}
            for name, value in self.weights.items()
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
        if self.progress.steps and (out / OPTIMIZER).is_file():
            for key, value in load_file(out / OPTIMIZER, str(model.device)).items():
                name, _, part = key.rpartition(".")
                self.optimizer.state[self.weights[name]][part] = value.clone()

    def run(self, examples: list[Example], plan: Plan) -> Iterator[float]:
        """Yield each step's loss."""
        last_saved = time.monotonic()
        for batch in islice(endless_batches(examples), self.progress.steps, None):
            if plan.share_done(self.progress) >= 1:
                break
            started = time.monotonic()
            loss = self._step(batch, plan)
            self.progress.steps += 1
            self.progress.examples += len(batch)
            self.progress.minutes += (time.monotonic() - started) / 60
            if time.monotonic() - last_saved > _SAVE_SECONDS:
                self.save()
                last_saved = time.monotonic()
            yield loss

    def save(self) -> None:
        self.out.mkdir(parents=True, exist_ok=True)
        state = {
            f"{name}.{part}": value
            for name, weight in self.weights.items()
            for part, value in self.optimizer.state[weight].items()
        }
        weights = {name: value.detach().to(torch.bfloat16) for name, value in self.weights.items()}
        progress = asdict(self.progress) | {"minutes": round(self.progress.minutes, 2)}
        config = replace(self.config, training=progress).to_json().encode()
        for name, content in ((OPTIMIZER, save(state)), (WEIGHTS, save(weights)), (CONFIG, config)):
            partial = self.out / f"{name}.partial"
            partial.write_bytes(content)
            partial.replace(self.out / name)

    def _step(self, batch: list[Example], plan: Plan) -> float:
        first = next(iter(self.weights.values()))
        warmth = min(1, (float(self.optimizer.state[first].get("step", 0)) + 1) / _WARM_UP_STEPS)
        # Level for the first half, then down to nothing.
        decay = min(1, 2 * (1 - plan.share_done(self.progress)))
        for group in self.optimizer.param_groups:
            group["lr"] = plan.learning_rate * group["factor"] * warmth * decay

        loss = loss_of(score(self.model, batch))
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.item()


def _rate_factor(name: str) -> int:
    return next((factor for end, factor in _RATE_FACTORS.items() if name.endswith(end)), 1)
