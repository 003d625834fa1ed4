import random
from concurrent.futures import ThreadPoolExecutor

import igraph
import numpy as np
import pytest

from clustagree_core.errors import InputError
from clustagree_core.methods import leiden, parse_method
from clustagree_core.methods.graph import neighbour_graph
from tests.core.datasets import blobs
from tests.methods.partitions import groups

LEIDEN = parse_method("leiden")
CLOUD = np.random.default_rng(0).normal(size=(400, 5))


@pytest.mark.parametrize("k", [2, 3, 7, 20, 100])
def test_it_makes_k_clusters_without_a_resolution(k):
    assert len(np.unique(LEIDEN.cluster(CLOUD, k, 0))) == k


def test_a_resolution_decides_the_number_of_clusters():
    low, high = (parse_method(f"leiden:resolution={value}") for value in (0.5, 3))
    assert low.chooses_k
    assert not LEIDEN.chooses_k
    assert np.array_equal(low.cluster(CLOUD, 2, 0), low.cluster(CLOUD, 9, 0))
    assert low.cluster(CLOUD, 2, 0).max() < high.cluster(CLOUD, 2, 0).max()


def test_no_single_move_raises_the_modularity():
    labels = parse_method("leiden:resolution=1").cluster(CLOUD, 2, 0)
    network = neighbour_graph(CLOUD, 10).as_igraph()
    reached = network.modularity(labels.tolist())
    for item in range(len(labels)):
        for target in set(labels[network.neighbors(item)]):
            moved = labels.copy()
            moved[item] = target
            assert network.modularity(moved.tolist()) <= reached + 1e-12


def test_clusters_can_have_any_shape():
    angles, ring = np.linspace(0, 2 * np.pi, 300, endpoint=False), np.arange(300) % 2
    values = (1 + 2 * ring)[:, np.newaxis] * np.column_stack([np.cos(angles), np.sin(angles)])
    assert groups(LEIDEN.cluster(values, 2, 0)) == groups(ring)


def test_merging_joins_the_most_closely_linked():
    values, truth = blobs(200, 10, 2, noise=1)
    quarters = 2 * truth + (np.arange(200) < 100)
    assert groups(leiden.merged(neighbour_graph(values, 10), quarters, 2, 0)) == groups(truth)


def test_threads_do_not_change_the_answer():
    def labels(seed):
        return LEIDEN.cluster(CLOUD, 6, seed).tolist()

    alone = list(map(labels, range(12)))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(labels, range(12))) == alone
    assert alone[0] != alone[1]


def test_global_generators_are_left_alone():
    state = random.getstate()
    expected = igraph.Graph.Erdos_Renyi(20, 0.3).get_edgelist()
    random.setstate(state)
    LEIDEN.cluster(CLOUD, 4, 0)
    assert random.getstate() == state
    assert igraph.Graph.Erdos_Renyi(20, 0.3).get_edgelist() == expected


def test_too_many_clusters_are_refused_in_the_data_and_merged_in_a_run():
    choice = parse_method("leiden:resolution=100")
    with pytest.raises(InputError, match=r"limit is 255.*lower resolution"):
        choice.cluster(CLOUD, 2, 0)
    labels = choice.for_runs(CLOUD.shape, 1).cluster(CLOUD, 2, 0)
    assert np.array_equal(np.unique(labels), np.arange(255))
