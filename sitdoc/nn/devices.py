"""Which device to use, and what arithmetic it is quick at."""

import torch

from sitdoc.errors import SitdocError
from sitdoc.nn.budget import free_bytes


def pick_device(name: str | None, size: int) -> torch.device:
    """Return the named device, or else the fastest that has room for `size` weights."""
    if name is None:
        if torch.cuda.is_available() and has_room(size, torch.device("cuda")):
            return torch.device("cuda")
        return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
    try:
        torch.zeros(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0].partition(". ")[0]
        raise SitdocError(f"cannot use the device {name}: {reason}") from error
    return torch.device(name)


def has_room(size: int, device: torch.device) -> bool:
    return size * pick_dtype(device).itemsize < free_bytes(device)


def pick_dtype(device: torch.device) -> torch.dtype:
    """Return bfloat16 where the hardware has it. The backbones overflow float16."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    elif device.type == "mps":
        is_native = torch.backends.mps.is_macos_or_newer(14, 0)
    else:
        is_native = uses_avx512_with("avx512_bf16") or uses_avx512_with("amx_bf16")
    return torch.bfloat16 if is_native else torch.float32


def has_fast_integers(device: torch.device) -> bool:
    return device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def uses_avx512_with(feature: str) -> bool:
    """A CPU may have the feature while torch is held to older instructions."""
    is_used = torch.backends.cpu.get_cpu_capability() == "AVX512"
    return is_used and bool(torch.cpu.get_capabilities().get(feature))
