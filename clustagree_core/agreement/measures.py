"""The weighted agreement of Liu et al. (2008), and the textbook indices shown beside it."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.agreement.counts import Counts, overall_counts
from clustagree_core.errors import InputError

Weights = tuple[float, float, float, float]

FIXED_WEIGHTS = {"equal": (1, 1, 1, 1), "jaccard": (1, 1, 1, 0)}
WEIGHT_SCHEMES = ("paper", *FIXED_WEIGHTS)


def pair_weights(reference: Ints, scheme: str | Sequence[float] = "paper") -> Weights:
    """Weights of a, b, c and d that sum to 1: a named scheme, or four numbers.

    The paper's (equation 2) make each kind of pair count in inverse proportion to its chance.
    """
    if isinstance(scheme, str) and scheme == "paper":
        together = _share_together(reference)
        apart = 1 - together
        return apart**2, together * apart, together * apart, together**2
    given = FIXED_WEIGHTS.get(scheme, scheme.split(",")) if isinstance(scheme, str) else scheme
    with suppress(ValueError):
        w1, w2, w3, w4 = numbers = [float(number) for number in given]
        if all(0 <= w < math.inf for w in numbers) and w1 + w4 > 0 and w2 + w3 > 0:
            whole = sum(numbers)
            return w1 / whole, w2 / whole, w3 / whole, w4 / whole
    raise InputError(
        f"Weights must be {', '.join(WEIGHT_SCHEMES)}, or four numbers such as 4,1,1,1 that "
        f"are not negative and give weight to both agreement and disagreement, not {scheme!r}."
    )


def agreement(counts: Counts, weights: Weights) -> Floats:
    """Equation 1 on overall counts, equation 3 on an item's. From 0 to 1.

    Where no pair has any weight it is 1 if nothing disagrees, and otherwise 0.
    """
    (a, b, c, d), (w1, w2, w3, w4) = counts, weights
    agreeing = w1 * a + w4 * d
    everything = agreeing + w2 * b + w3 * c
    share = np.array(b + c == 0, float)
    np.divide(agreeing, everything, out=share, where=everything > 0)
    return share.round(12)  # so that mathematically equal values tie despite rounding error


def chance_agreement(reference: Ints, weights: Weights) -> float:
    """What an unrelated clustering with the same sizes scores: 0.5 with the paper's weights."""
    together = _share_together(reference)
    apart = 1 - together
    shares = np.array([together**2, together * apart, together * apart, apart**2])
    return float(agreement(Counts(*shares), weights))


def _share_together(labels: Ints) -> float:
    return float(((np.bincount(labels) / len(labels)) ** 2).sum())


class Indices(NamedTuple):
    """Pair-counting indices, over distinct pairs. Each is 1 for equal clusterings."""

    rand: float
    adjusted_rand: float
    jaccard: float
    kappa: float


def textbook_indices(table: Ints) -> Indices:
    a, b, c, d = (int(count) for count in overall_counts(table))
    a -= int(table.sum())
    if b + c == 0:
        return Indices(1.0, 1.0, 1.0, 1.0)
    adjusted = 2 * (a * d - b * c) / ((a + b) * (b + d) + (a + c) * (c + d))
    # Cohen's kappa on "same cluster or not" is algebraically the adjusted Rand index.
    return Indices((a + d) / (a + b + c + d), adjusted, a / (a + b + c), adjusted)
