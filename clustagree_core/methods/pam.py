"""Partitioning around medoids (Kaufman and Rousseeuw), with the results of R's `cluster::pam`."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.methods.base import Method


def find_medoids(values: Floats, k: int) -> tuple[Ints, Ints]:
    """The medoids' positions, and each item's label."""
    import kmedoids

    from clustagree_core.kernels.distances import distance_matrix

    # FastPAM1 makes the same swaps as the original PAM; FasterPAM would not.
    # The transpose is the same matrix, in the order in which the library walks through it.
    result = kmedoids.fastpam1(distance_matrix(values).T, int(k), max_iter=1000, init="build")
    return np.asarray(result.medoids, np.intp), np.asarray(result.labels, np.intp)


def cluster(values: Floats, k: int, seed: int) -> Ints:
    return find_medoids(values, k)[1]


def seconds(n: int, d: int, k: int) -> float:
    return n * n * (2.2e-9 * k + 1e-10 * d)


PAM = Method(
    name="pam",
    title="PAM",
    summary="Like k-means, but each cluster gathers about one real profile, so outliers pull less.",
    cluster=cluster,
    seconds=seconds,
    max_items=10_000,
    too_large_advice="Choose CLARA (clara), which is PAM for large data, or filter the data.",
)
