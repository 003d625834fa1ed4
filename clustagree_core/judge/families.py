"""Families of near-duplicate samples, such as several from one patient.

They are not independent evidence: in threes, the samples of any cloud look like subtypes.
"""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask

LARGEST = 10
STEP = 0.75  # largest ratio of the distances to the farthest relative and the nearest non-relative
FEWEST = 8  # with fewer families, they are taken to be the conditions of an experiment


def one_of_each_family(points: Floats, labels: Ints, sources: Ints) -> Mask:
    """Keep one sample per family, found from equal `sources` or else from closeness."""
    fewest = max(FEWEST, 2 * len(np.unique(labels)))
    named = np.ones(len(points), bool)
    named[np.unique(np.column_stack([sources, labels]), axis=0, return_index=True)[1]] = False
    for later in (named, _later_relatives(points, labels)):
        if later.any() and (~later).sum() >= fewest:
            return ~later
    return np.ones(len(points), bool)


def _later_relatives(points: Floats, labels: Ints) -> Mask:
    """Which samples are relatives of an earlier one.

    A family that dominates its cluster is kept as a subtype, unless most samples have relatives.
    """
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
