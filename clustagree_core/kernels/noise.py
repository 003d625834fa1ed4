"""Normal noise from random bits."""

from functools import cache
from statistics import NormalDist

import numpy as np

from clustagree_core.arrays import Floats, Ints
from clustagree_core.kernels.compile import as_float32, kernel

LEVELS = 2**16


def add_normal_noise(values: Floats, deviations: Floats, draws: Ints) -> Floats:
    """One noisy copy of `values` for each row of `draws`, which are uniform 16-bit numbers.

    A draw picks one of 65,536 equally likely normal quantiles. That is several times faster than
    exact sampling, and differs from it only in having no values beyond 4.3 deviations.
    """
    scales = np.broadcast_to(deviations, values.shape)
    copies: Floats = _add(
        as_float32(values).ravel(), as_float32(scales).ravel(), _quantiles(), draws
    )
    return copies.reshape(-1, *values.shape)


@cache
def _quantiles() -> Floats:
    lower = np.array([NormalDist().inv_cdf((i + 0.5) / LEVELS) for i in range(LEVELS // 2)])
    return as_float32(np.concatenate([lower, -lower[::-1]]))


@kernel
def _add(values: Floats, scales: Floats, quantiles: Floats, draws: Ints) -> Floats:
    copies = np.empty((len(draws), len(values)), np.float32)
    for copy in range(len(draws)):
        for cell in range(len(values)):
            copies[copy, cell] = values[cell] + scales[cell] * quantiles[draws[copy, cell]]
    return copies
