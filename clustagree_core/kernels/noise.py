"""Adding errors to copies of the data."""

from functools import cache
from statistics import NormalDist

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.kernels.compile import as_float32, kernel

LEVELS = 2**16


def add_normal_noise(values: Floats, deviations: Floats, draws: Ints) -> Floats:
    """One noisy copy of `values` for each row of `draws`, which are uniform 16-bit numbers.

    A draw picks one of 65,536 equally likely normal quantiles. That is several times faster than
    exact sampling, and differs from it only in having no values beyond 4.3 deviations.
    """
    scales = np.broadcast_to(deviations, values.shape) if deviations.ndim else deviations
    copies: Floats = _add(
        as_float32(values).ravel(), as_float32(scales).ravel(), _quantiles(), draws
    )
    return copies.reshape(-1, *values.shape)


def add_errors(errors: Floats, expected: Floats, scales: Floats, *, standardize: bool) -> Floats:
    """Turn `errors` (copies x items x features, float32) into `expected + scales * errors`."""
    _add_errors(errors, as_float32(expected), as_float32(scales), standardize)
    return errors


@cache
def _quantiles() -> Floats:
    lower = np.array([NormalDist().inv_cdf((i + 0.5) / LEVELS) for i in range(LEVELS // 2)])
    return as_float32(np.concatenate([lower, -lower[::-1]]))


@kernel
def _add(values: Floats, scales: Floats, quantiles: Floats, draws: Ints) -> Floats:
    copies = np.empty((len(draws), len(values)), np.float32)
    for copy in range(len(draws)):
        for cell in range(len(values)):
            scale = scales[cell if len(scales) > 1 else 0]
            copies[copy, cell] = values[cell] + scale * quantiles[draws[copy, cell]]
    return copies


@kernel
def _add_errors(copies: Floats, expected: Floats, scales: Floats, standardize: bool) -> None:
    n, d = expected.shape
    for copy in range(len(copies)):
        for item in range(n):
            total = squares = 0.0
            for f in range(d):
                value = expected[item, f] + scales[item, f] * copies[copy, item, f]
                copies[copy, item, f] = value
                total += value
                squares += value * value
            if standardize:
                mean = total / d
                factor = 1 / np.sqrt(max((squares - total * mean) / (d - 1), 1e-30))
                for f in range(d):
                    copies[copy, item, f] = (copies[copy, item, f] - mean) * factor
