"""The search for donors, among all genes and within blocks."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from clustagree_core.kernels import distances
from clustagree_core.prepare.gaps import fill_gaps
from clustagree_core.prepare.similar_genes import most_similar
from clustagree_core.read.design.design import Design
from tests.core.datasets import blobs


@pytest.mark.parametrize("block_size", [None, 300])
def test_one_block_gives_the_nearest_of_all(block_size):
    shapes = blobs(300, 6, 4)[0]
    nearest = cdist(shapes, shapes).argsort(axis=1)[:, 1:6]
    np.testing.assert_array_equal(most_similar(shapes, 5, block_size), nearest)


@pytest.mark.parametrize("spread", [0, 1])
@pytest.mark.parametrize("n", [101, 250, 1001])
def test_every_gene_is_in_one_block_of_bounded_size(n, spread, monkeypatch):
    sizes, search = [], distances.nearest_neighbours

    def counted(values, count):
        sizes.append(len(values))
        return search(values, count)

    monkeypatch.setattr(distances, "nearest_neighbours", counted)
    found = most_similar(spread * blobs(n, 6, 4)[0], 5, 100)
    assert sum(sizes) == n
    assert 50 <= min(sizes) <= max(sizes) <= 100
    assert (found != np.arange(n)[:, np.newaxis]).all()


def test_blocks_fill_gaps_about_as_well_as_all_genes():
    values = blobs(4000, 12, 10)[0]
    gapped = np.where(np.random.default_rng(0).random(values.shape) < 0.1, np.nan, values)
    whole, blocked = (np.std(fill_gaps(gapped, Design(()), size) - values) for size in (None, 500))
    assert blocked == pytest.approx(whole, rel=0.02)
