"""What the parts share: the options of a run, and the rows of its table."""

import math
import platform
import re
import subprocess
import sys
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.processes import Timing, timed
from sitdoc.nn.checkpoint import BACKBONE_FILES, Checkpoint
from sitdoc.nn.hub import hub_file

HEADING = (
    "| Work | Wall | CPU | Peak memory | Peer | Wall | CPU | Peak memory | Ratio |\n"
    + "|---" * 9
    + "|"
)
PEERS = Path(__file__).with_name("peers")

_AVX2 = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


@dataclass(frozen=True)
class Bench:
    scratch: Path
    models: list[str]
    size: float
    runs: int
    avx2: bool

    def scaled(self, *counts: int) -> list[int]:
        return sorted({max(1, round(count * self.size)) for count in counts})

    def timed(
        self,
        *command: object,
        cwd: Path | None = None,
        env: Mapping[str, str] = {},
        statuses: Container[int] = (0,),
    ) -> Timing:
        env = {"HF_HUB_OFFLINE": "1", **(_AVX2 if self.avx2 else {}), **env}
        return timed(*command, cwd=cwd or self.scratch, env=env, statuses=statuses)

    def in_turn(self, *contenders: Callable[[], Timing]) -> list[Timing]:
        """Return each one's medians. They alternate, so that a slow spell hits them alike."""
        rounds = [[run() for run in contenders] for _ in range(self.runs)]
        return [Timing.median(runs) for runs in zip(*rounds, strict=True)]

    @property
    def dtype(self) -> str:
        """For the transformers peers. Nobody would choose bfloat16 where it is emulated."""
        return "bfloat16" if "bf16" in processor() and not self.avx2 else "float32"


def processor() -> str:
    """Name the CPU and, on Linux, the instructions that decide its speed."""
    if sys.platform == "darwin":
        command = ["sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.check_output(command, text=True).strip()
    info = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.*)", info)
    units = sorted(set(re.findall(r"\b(?:avx2|avx512f|avx512_vnni|\w*bf16)\b", info)))
    return f"{name[1] if name else platform.machine()} ({', '.join(units)})"


def row(work: str, ours: Timing, peer: str = "", theirs: Timing | None = None) -> str:
    # Rounded down, so that a ratio that falls short never shows the figure that it had to reach.
    ratio = f"{math.floor(10 * theirs.seconds / ours.seconds) / 10}x" if theirs else ""
    return f"| {' | '.join([work, *_cells(ours), peer, *_cells(theirs), ratio])} |"


def _cells(timing: Timing | None) -> list[str]:
    if not timing:
        return [""] * 3
    return [f"{timing.seconds:.2f} s", f"{timing.cpu_seconds:.2f} s", f"{timing.peak_gb:.2f} GB"]


def backbone(model: str) -> Path:
    """Return the folder of a model's backbone."""
    return preloaded(_downloaded(model) / "model.safetensors").parent


def preloaded(file: Path) -> Path:
    """Read a file into the system's cache, so that no contender pays for the disk."""
    with file.open("rb") as stream:
        while stream.read(1 << 24):
            pass
    return file


@cache
def _downloaded(model: str) -> Path:
    def notify(message: str) -> None:
        print(message, file=sys.stderr)

    config = Checkpoint.find(model, notify).config
    names = (*BACKBONE_FILES, "tokenizer_config.json")
    files = [hub_file(config.backbone, name, config.revision, notify) for name in names]
    return files[0].parent


def ready(model: str) -> tuple[str, ...]:
    """Return the options that run a model as its peers run: on the CPU, with no wait for disk."""
    backbone(model)
    return "--model", model, "--device", "cpu"
