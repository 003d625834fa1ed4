"""How much more memory this process could ever have."""

from contextlib import suppress
from pathlib import Path

import psutil

_CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def memory_left() -> int:
    """In bytes, by the machine's size, a container's limit and `ulimit -v`."""
    process = psutil.Process()
    used = process.memory_info()
    left = [psutil.virtual_memory().total - used.rss]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no such file, or "max"
            left.append(int(Path(path).read_text()) - used.rss)
    if hasattr(process, "rlimit") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        left.append(limit - used.vms)
    return int(min(left))
