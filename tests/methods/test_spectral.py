import numpy as np
import pytest
from scipy.spatial.distance import cdist

from clustagree_core.errors import InputError
from clustagree_core.methods import parse_method, walk
from clustagree_core.methods.graph import neighbour_graph, threshold_graph
from tests.core.datasets import blobs, distinct_patterns
from tests.methods.partitions import groups

pytestmark = pytest.mark.filterwarnings("error")
both_splits = pytest.mark.parametrize("split", ["multicut", "recursive"])


def rings(n=400):
    rng, truth = np.random.default_rng(0), np.arange(n) % 2
    angles = np.linspace(0, 2 * np.pi, n)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return circle * (1 + truth[:, None]) + rng.normal(0, 0.04, (n, 2)), truth


def spectral(settings, values, k):
    return parse_method(f"spectral:{settings}").cluster(values, k, 0)


@both_splits
@pytest.mark.parametrize("graph", ["neighbors", "threshold"])
def test_two_rings_are_separated(split, graph):
    values, truth = rings()
    assert groups(spectral(f"split={split},graph={graph}", values, 2)) == groups(truth)


@both_splits
@pytest.mark.parametrize("graph", ["neighbors=10", "radius=0.35"])
def test_rings_joined_by_a_bridge_are_separated(split, graph):
    values, truth = rings()
    bridged = np.r_[values, [[1.25, 0], [1.5, 0], [1.75, 0]]]
    joined = (
        threshold_graph(bridged, 10, 0.35) if "radius" in graph else neighbour_graph(bridged, 10)
    )
    assert joined.as_igraph().is_connected()
    assert groups(spectral(f"split={split},{graph}", bridged, 2)[:-3]) == groups(truth)


def test_kmeans_cannot_separate_the_rings():
    values, truth = rings()
    assert 0.4 < (parse_method("kmeans").cluster(values, 2, 0) == truth).mean() < 0.6


@pytest.mark.parametrize(("n", "restarts"), [(60, 100), (300, 100), (300, 1)])
def test_eigenvectors_are_those_of_the_transition_matrix(n, restarts, monkeypatch):
    monkeypatch.setattr(walk, "_RESTARTS", restarts)  # with one, the second solver takes over
    values = np.random.default_rng(1).normal(size=(n, 3))
    distances = cdist(values, values)
    ranks = distances.argsort(axis=1).argsort(axis=1)
    joined = (np.minimum(ranks, ranks.T) <= 10) & (ranks > 0)
    weights = joined * np.exp(-distances / np.median(distances[joined]))
    expected, vectors = np.linalg.eig(weights / weights.sum(axis=1, keepdims=True))
    leading = np.argsort(-expected.real)[1:4]

    found, columns = walk.eigenpairs(walk.edge_weights(neighbour_graph(values, 10), None), 3)
    assert found == pytest.approx(expected[leading].real, abs=1e-6)
    cosines = (columns * vectors[:, leading].real).sum(axis=0) / np.linalg.norm(columns, axis=0)
    assert np.abs(cosines) == pytest.approx(1, abs=1e-6)


def test_the_threshold_graph_joins_exactly_the_close_pairs():
    values, _ = blobs(80, 3, 2)
    expected = np.argwhere(np.triu(cdist(values, values) <= 1.2, 1))
    assert np.array_equal(threshold_graph(values, 10, 1.2).edges, expected)


@both_splits
def test_with_more_pieces_than_clusters_near_pieces_go_together(split):
    truth = np.repeat([0, 1, 2, 3], [60, 50, 20, 20])
    places = np.array([[0, 0], [20, 0], [200, 0], [220, 0]])
    values = places[truth] + np.random.default_rng(0).normal(size=(150, 2))
    assert groups(spectral(f"split={split}", values, 2)) == groups(truth // 2)


@both_splits
def test_with_fewer_pieces_than_clusters_the_loosest_piece_is_split(split):
    truth = np.repeat([0, 1, 2], [100, 8, 8])
    places = np.array([[100, 0, 0], [0, 0, 0], [12, 0, 0]])
    values = places[truth] + np.random.default_rng(0).normal(size=(116, 3))
    assert len(neighbour_graph(values, 8).as_igraph().components()) == 2
    assert groups(spectral(f"split={split},neighbors=8", values, 3)) == groups(truth)


@both_splits
def test_a_stranded_outlier_joins_its_nearest_cluster(split):
    values, truth = rings()
    labels = spectral(f"split={split},radius=0.3", np.r_[values, [[5, 5]]], 2)
    assert groups(labels) == groups(np.append(truth, 1))


def test_a_radius_that_joins_nothing_is_refused_but_cannot_fail_a_copy():
    values, truth = distinct_patterns(60, 12, 3)
    choice = parse_method("spectral:radius=0.01")
    with pytest.raises(InputError, match="larger radius"):
        choice.check_values(values)
    assert groups(choice.cluster(values, 3, 0)) == groups(truth)


def test_twenty_thousand_genes():
    values, truth = distinct_patterns(20_000, 12, 8, noise=0.7)
    labels = spectral("", values, 8)
    best = cdist(values, [values[truth == own].mean(axis=0) for own in range(8)]).argmin(axis=1)
    placed_rightly = sum(np.bincount(truth[labels == label]).max() for label in range(8))
    assert placed_rightly > 0.98 * (best == truth).sum()
