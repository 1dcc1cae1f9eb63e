"""How many tokens a batch may hold, given the memory that is free."""

from contextlib import suppress
from pathlib import Path

import psutil
import torch

from sitdoc.errors import SitdocError

# Larger batches are no faster.
_MAX_BYTES = 1_100_000_000
_MAX_TOKENS = 8000
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def batch_tokens(token_bytes: int, device: torch.device) -> int:
    return min(_MAX_TOKENS, min(_MAX_BYTES, free_bytes(device) // 3) // token_bytes)


def require(size: int, device: torch.device) -> None:
    if size > (free := free_bytes(device)):
        raise SitdocError(
            f"the model needs {size / 1e9:.1f} GB of memory on the {device.type.upper()}, and "
            f"{free / 1e9:.1f} GB is free; close other programs, or use a smaller --model"
        )


def free_bytes(device: torch.device) -> int:
    if device.type == "cuda":
        unused = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return torch.cuda.mem_get_info(device)[0] + unused
    memory = psutil.virtual_memory()
    # macOS and Windows grow their swap on demand, so what is free now says little there.
    free = memory.available + psutil.swap_memory().free if psutil.LINUX else memory.total
    with suppress(OSError, ValueError):  # not in a container, or it has no limit
        free = min(free, int(_CONTAINER_LIMIT.read_text()) - psutil.Process().memory_info().rss)
    return max(free, 0)
