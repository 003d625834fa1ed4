"""Thresholds and p-values from the runs' values.

A value fails only when it is strictly below the threshold, which is when p <= alpha.
"""

import math
from typing import Any

import numpy as np

from clustagree_core._support.arrays import Floats
from clustagree_core.errors import InputError

ALPHAS = (0.01, 0.05, 0.1)


def fewest_runs(alpha: float) -> int:
    return math.ceil(1 / alpha - 1e-9) - 1


def threshold_rank(alpha: float, runs: int) -> int:
    """The threshold is the run value of this rank, counting the smallest as 1."""
    if runs < fewest_runs(alpha):
        raise InputError(
            f"Alpha {alpha:g} needs at least {fewest_runs(alpha):,} runs, and there are {runs:,}. "
            "Add runs, or choose a larger alpha."
        )
    return math.floor(alpha * (runs + 1) + 1e-9)


def threshold(values: Floats, alpha: float) -> float:
    position = threshold_rank(alpha, len(values)) - 1
    return float(np.partition(values, position)[position])


def p_value(at_or_below: Any, runs: int) -> Any:
    return (1 + at_or_below) / (runs + 1)


def is_close_call(p: float, alpha: float, runs: int) -> bool:
    """Whether Monte Carlo error could change the verdict."""
    return abs(p - alpha) < 2 * math.sqrt(alpha * (1 - alpha) / runs)
