"""Small steps that several methods share."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.methods import kmeans

KMEANS_STARTS = 10


def kmeans_step(values: Floats, k: int, seed: int) -> Ints:
    return kmeans.cluster(values, k, seed, starts=KMEANS_STARTS).astype(np.intp)


def without_gaps(labels: Ints) -> Ints:
    """The same clusters, numbered 0, 1, 2 and so on."""
    return np.unique(labels, return_inverse=True)[1]


def nearest_centre(values: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each item's nearest centre, and its distance from it."""
    from scipy.spatial.distance import cdist

    distances = cdist(values, centres)
    return distances.argmin(axis=1), distances.min(axis=1)


def after_merges(merges: Ints, n_items: int) -> Ints:
    """The clusters that these merges leave. Merge i joins two nodes into node `n_items` + i."""
    parents = np.arange(n_items + len(merges))
    parents[merges] = np.arange(n_items, len(parents))[:, np.newaxis]
    for _ in range(len(merges).bit_length()):  # each pass doubles the distance climbed
        parents = parents[parents]
    return without_gaps(parents[:n_items])
