"""PAM, against Kaufman and Rousseeuw's description as plain loops."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from clustagree_core.methods.pam import cluster_data, find_medoids
from tests.core.datasets import blobs
from tests.methods.partitions import groups


def plain_pam(distances, k):
    def total(medoids):
        return distances[medoids].min(axis=0).sum()

    items, medoids = range(len(distances)), []
    for _ in range(k):
        medoids = min(([*medoids, item] for item in items), key=total)
    while True:
        swaps = ([*medoids[:at], item, *medoids[at + 1 :]] for item in items for at in range(k))
        if total(best := min(swaps, key=total)) >= total(medoids) - 1e-9:
            return medoids
        medoids = best


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("n", "d", "k"), [(40, 3, 1), (90, 2, 2), (200, 7, 9), (65, 300, 3)])
def test_medoids_and_labels_equal_those_of_plain_loops(n, d, k, seed):
    values = np.random.default_rng(seed).normal(size=(n, d))
    distances = cdist(values, values)
    medoids, labels = find_medoids(values, k)
    assert sorted(medoids) == sorted(plain_pam(distances, k))
    np.testing.assert_array_equal(labels, distances[medoids].argmin(axis=0))
    assert groups(labels) == groups(cluster_data(values, k, seed))


def test_there_are_no_more_medoids_than_distinct_items():
    medoids, labels = find_medoids(blobs(30, 4, 3, noise=0)[0], 5)
    assert len(medoids) == 3
    np.testing.assert_array_equal(labels[medoids], range(3))
