"""Samples that are all but copies of each other, as several from one patient are.

They are not independent evidence: in threes, the samples of any cloud look like subtypes.
"""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask

LARGEST = 10
STEP = 0.75  # the farthest relative is at most this far, beside the nearest stranger
FEWEST = 8  # fewer families are the conditions of an experiment, not a sample of anything


def one_of_each_family(points: Floats, labels: Ints, sources: Ints) -> Mask:
    """Samples with equal `sources` are known to be related. Others show it by their closeness."""
    fewest = max(FEWEST, 2 * len(np.unique(labels)))
    named = np.ones(len(points), bool)
    named[np.unique(np.column_stack([sources, labels]), axis=0, return_index=True)[1]] = False
    for later in (named, _later_relatives(points, labels)):
        if later.any() and (~later).sum() >= fewest:
            return ~later
    return np.ones(len(points), bool)


def _later_relatives(points: Floats, labels: Ints) -> Mask:
    """A family that makes up a cluster is a subtype and stays, unless most samples have one."""
    from clustagree_core.kernels.distances import nearest_neighbours

    n = len(points)
    neighbours, distances = nearest_neighbours(points, min(LARGEST, n - 1))
    ranks = np.arange(distances.shape[1])
    steps = distances[:, :-1] < STEP * distances[:, 1:]
    n_relatives = (steps * ranks[1:]).max(axis=1, initial=0)
    related = (ranks < n_relatives[:, np.newaxis]) & (labels[neighbours] == labels[:, np.newaxis])
    later = (related & (neighbours < np.arange(n)[:, np.newaxis])).any(axis=1)
    if related.any(axis=1).mean() <= 0.5:
        later &= 2 * (1 + related.sum(axis=1)) <= np.bincount(labels)[labels]
    return np.asarray(later)
