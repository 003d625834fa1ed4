"""How close k-means comes to the most multiply-adds that one core can do."""

from functools import cache

import numba
import numpy as np

from benchmarks.measure import timed
from clustagree_core._support.arrays import Floats
from clustagree_core.kernels.lanes import TILE, add, multiply_add, splat_tile, total
from clustagree_core.kernels.lloyd import best_of_starts
from clustagree_core.kernels.points import WIDE_REGISTERS
from clustagree_core.methods.kmeans import TOLERANCE

_ROUNDS = 20_000_000
_CHAINS = 6 if WIDE_REGISTERS else 3  # twelve registers of independent sums


@numba.njit
def _spin(factor: float) -> float:
    a, b, c = splat_tile(1), splat_tile(2), splat_tile(3)
    e, f, g = splat_tile(4), splat_tile(5), splat_tile(6)
    for _ in range(_ROUNDS):
        a, b, c = multiply_add(a, factor, a), multiply_add(b, factor, b), multiply_add(c, factor, c)
        if WIDE_REGISTERS:
            e, f = multiply_add(e, factor, e), multiply_add(f, factor, f)
            g = multiply_add(g, factor, g)
    return total(add(add(add(a, b), add(c, e)), add(f, g)))


@cache
def peak_rate() -> float:
    return _ROUNDS * _CHAINS * TILE / timed(lambda: _spin(1e-9), 3)[0]


def lloyd_seconds(copies: Floats, k: int) -> float:
    """For one iteration, with its share of the seeding and of everything else in the kernel."""
    seeds = np.arange(len(copies), dtype=np.uint32)
    seconds, (_, _, iterations) = timed(
        lambda: best_of_starts(copies, k, 5, seeds, TOLERANCE, False, 0), 2
    )
    return float(seconds / iterations)


def share_of_peak(copies: Floats, k: int) -> float:
    """Only the items x features x K multiply-adds of each iteration count as useful."""
    return copies[0].size * k / lloyd_seconds(copies, k) / peak_rate()
