"""The one way kernels are compiled."""

import contextlib
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import event

from clustagree_core._support.arrays import Floats
from clustagree_core.progress import COMPILATION


class _Reporter(event.Listener):
    """numba calls it under its compiler's lock, and not for a kernel that it loads from disk."""

    def on_start(self, started: event.Event) -> None:
        COMPILATION.depth += 1
        announce, COMPILATION.on_first = COMPILATION.on_first, None
        if announce:
            announce()

    def on_end(self, ended: event.Event) -> None:
        COMPILATION.depth -= 1


event.register("numba:compile", _Reporter())


def kernel(function: Callable[..., Any]) -> Any:
    """Compile `function` on first use, and keep the result on disk where that is possible.

    Never `parallel=True`: numba aborts the process when two threads enter such a function.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with contextlib.suppress(RuntimeError):  # no cache folder is writable
        compiled.enable_caching()
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    """A step of a kernel that must cost no call."""
    return numba.njit(forceinline=True, error_model="numpy")(function)


def as_float32(values: Floats) -> Floats:
    """The one array type that kernels are compiled for; any other would compile them again."""
    return np.require(values, np.float32, ["C_CONTIGUOUS", "WRITEABLE"])
