"""Partitioning around medoids (Kaufman and Rousseeuw), with the results of R's `cluster::pam`."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.methods.base import Method


def find_medoids(values: Floats, k: int) -> tuple[Ints, Ints]:
    """The medoids' positions, and each item's label."""
    from clustagree_core.kernels.distances import distance_matrix
    from clustagree_core.kernels.medoids import build_and_swap

    medoids, labels = build_and_swap(distance_matrix(values), int(k))
    return medoids, labels


def cluster(values: Floats, k: int, seed: int) -> Ints:
    return find_medoids(values, k)[1]


def cluster_data(values: Floats, k: int, seed: int) -> Ints:
    """The result that is reported comes from the library. Runs repeat its swaps more quickly."""
    import kmedoids

    from clustagree_core.kernels.distances import distance_matrix

    # FastPAM1 makes the same swaps as the original PAM; FasterPAM would not.
    # The transpose is the same matrix, in the order in which the library walks through it.
    result = kmedoids.fastpam1(distance_matrix(values).T, int(k), max_iter=1000, init="build")
    return np.asarray(result.labels, np.intp)


def seconds(n: int, d: int, k: int) -> float:
    return 3e-5 + n * n * ((1.2e-9 + 2e-13 * n) * (k + 8) / 15 + 4e-11 * d)


PAM = Method(
    name="pam",
    title="PAM",
    summary="Like k-means, but each cluster gathers about one real profile, so outliers pull less.",
    cluster=cluster,
    cluster_data=cluster_data,
    data_cost=6,
    seconds=seconds,
    releases_gil=True,
    max_items=10_000,
    too_large_advice="Choose CLARA (clara), which is PAM for large data, or filter the data.",
)
