"""The distance kernels, against SciPy."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from clustagree_core.kernels.distances import distance_matrix, nearest_neighbours
from tests.core.datasets import blobs

SHAPES = [(2, 1), (15, 3), (16, 16), (17, 17), (130, 7), (35, 500)]


@pytest.mark.parametrize("offset", [0, 1e4])
@pytest.mark.parametrize(("n", "d"), SHAPES)
def test_distance_matrix(n, d, offset):
    values = np.float32(blobs(n, d, 2)[0] + offset)
    matrix = distance_matrix(values)
    np.testing.assert_allclose(matrix, cdist(values, values), rtol=1e-5)
    np.testing.assert_array_equal(matrix, matrix.T)


@pytest.mark.parametrize("count", [1, 10, 1000])
@pytest.mark.parametrize(("n", "d"), SHAPES)
def test_nearest_neighbours(n, d, count):
    values, count = np.float32(blobs(n, d, 2)[0] + 1000), min(count, n - 1)
    expected = cdist(values, values) + np.diag(np.full(n, np.inf))
    neighbours, distances = nearest_neighbours(values, count)
    np.testing.assert_allclose(distances, np.sort(expected)[:, :count], rtol=1e-4)
    np.testing.assert_allclose(distances, np.take_along_axis(expected, neighbours, 1), rtol=1e-5)


def test_a_repeated_item_finds_its_twins_but_not_itself():
    neighbours, distances = nearest_neighbours(blobs(21, 5, 7, noise=0)[0], 2)
    assert not distances.any()
    for item, found in enumerate(neighbours):
        assert set(found) == set(range(item % 7, 21, 7)) - {item}


@pytest.mark.parametrize("count", [0, 3])
def test_impossible_neighbour_counts_are_refused(count):
    with pytest.raises(ValueError, match="neighbours"):
        nearest_neighbours(np.eye(3), count)
