"""Whether an item came back in a real repeat, and how well a score foretold it."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask
from clustagree_core.agreement.counts import contingency

BINS = 10


def came_back(reference: Ints, repeat: Ints) -> Mask:
    """Does the repeat keep each item with more than half of its cluster?"""
    table = contingency(reference, repeat)
    return np.asarray(table[reference, repeat] > table.sum(axis=1)[reference] / 2)


def calibration_error(stability: Floats, right: Mask) -> float:
    """The mean gap between stability and the share right, over ten bins weighted by size."""
    bins = np.minimum(stability * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, stability - right)).sum() / len(right))
