"""K-means, with scikit-learn as its oracle."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from clustagree_core.kernels.lloyd import best_of_starts
from clustagree_core.methods.kmeans import cluster, cluster_copies, heat_size
from tests.core.datasets import blobs, sum_of_squares

SHAPES = [(5, 2, 2), (15, 3, 3), (17, 1, 4), (33, 7, 5), (100, 16, 8), (257, 17, 13), (499, 33, 40)]
WIDE_SHAPES = [(19, 20, 3), (38, 1000, 2), (50, 333, 7)]


def oracle(values, k, starts, seed=0):
    with threadpool_limits(1):
        return KMeans(k, n_init=starts, random_state=seed).fit(values).inertia_


@pytest.mark.parametrize(("n", "d", "k"), SHAPES + WIDE_SHAPES)
def test_reference_is_as_tight_as_scikit_learns(n, d, k):
    values = blobs(n, d, k, noise=1.5)[0]
    labels = cluster(values, k, seed=0)
    assert set(labels) == set(range(k))
    assert sum_of_squares(values, labels) <= oracle(values, k, starts=20) * 1.001


@pytest.mark.parametrize(("n", "d", "k"), SHAPES)
def test_one_start_ends_with_every_item_at_its_nearest_centre(n, d, k):
    values = blobs(n, d, k, noise=1.5)[0].astype(np.float32)
    [labels], [squares], _ = best_of_starts(values[None], k, 1, np.uint32([0]), 0.0, False, 0)
    centres = [values[labels == label].mean(axis=0) for label in range(k)]
    np.testing.assert_array_equal(cdist(values, centres).argmin(axis=1), labels)
    assert squares == pytest.approx(sum_of_squares(values, labels), rel=1e-4)


@pytest.mark.parametrize(("n", "d", "k"), [(477, 7, 7), (1001, 12, 12)])
def test_perturbed_copies_are_as_tight_as_scikit_learns_at_equal_starts(n, d, k):
    copies = np.float32([blobs(n, d, k, seed=seed)[0] for seed in range(20)])
    ours = map(sum_of_squares, copies, cluster_copies(copies, k, np.arange(20), 5), strict=True)
    theirs = (oracle(copy, k, 5, seed) for seed, copy in enumerate(copies))
    assert sum(ours) == pytest.approx(sum(theirs), rel=0.005)


@pytest.mark.parametrize(("n", "d", "k"), WIDE_SHAPES)
def test_on_wide_data_no_single_move_improves_a_start(n, d, k):
    values = blobs(n, d, k, noise=6)[0]
    [labels] = cluster_copies(np.float32([values]), k, np.array([0]), 1)
    moves = (np.where(np.arange(n) == item, to, labels) for item in range(n) for to in range(k))
    best = min(sum_of_squares(values, moved) for moved in moves)
    assert best >= sum_of_squares(values, labels) * (1 - 1e-6)


@pytest.mark.parametrize("d", [5, 100])
@pytest.mark.parametrize(("scale", "offset"), [(1, 1e5), (1e6, -1e8), (1e-6, 0)])
def test_scale_and_offset_do_not_matter(scale, offset, d):
    values, truth = blobs(61, d, 4, noise=0.1)
    assert adjusted_rand_score(truth, cluster(values * scale + offset, 4, 0, starts=5)) == 1


@pytest.mark.parametrize("d", [3, 40])
@pytest.mark.parametrize(("distinct", "k"), [(1, 3), (3, 3), (3, 7), (21, 21)])
def test_repeated_items_leave_no_cluster_empty(distinct, k, d):
    values = blobs(21, d, distinct, noise=0)[0]
    for labels in cluster_copies(np.float32([values] * 5), k, np.arange(5), 1):
        assert set(labels) == set(range(k))
        assert sum_of_squares(values, labels) == pytest.approx(0, abs=1e-9)


def test_overflowing_distances_still_give_valid_labels():
    values = blobs(40, 3, 4)[0] * 1e30
    assert cluster(values, 4, 0, starts=2).max() < 4


def test_a_copy_depends_only_on_its_own_seed():
    copies = np.float32([blobs(90, 4, 6)[0]] * 4)
    together = cluster_copies(copies, 6, np.array([7, 8, 9, 7]), 1)
    np.testing.assert_array_equal(together[2:], cluster_copies(copies[2:], 6, np.array([9, 7]), 1))
    assert together[0].tolist() == together[3].tolist() != together[1].tolist()


def test_more_clusters_than_items_is_refused():
    with pytest.raises(ValueError, match="3 items cannot form 4"):
        cluster(np.eye(3), 4, 0)


def test_raced_starts_come_as_close_to_the_optimum_as_scikit_learns():
    values = blobs(6000, 8, 6, noise=1.2)[0]
    assert heat_size(len(values), 6) == 600
    copies = np.tile(values, (10, 1, 1))
    raced = [sum_of_squares(values, own) for own in cluster_copies(copies, 6, np.arange(10), 5)]
    assert np.mean(raced) < 1.002 * KMeans(6, n_init=5, random_state=0).fit(values).inertia_
