import igraph
import numpy as np
import pytest

from clustagree_core.methods import parse_method
from clustagree_core.methods.divisive import MAX_ITEMS, divide, modularity_curve
from tests.core.datasets import distinct_patterns
from tests.methods.partitions import groups

INSTRUCTORS_FACTION = {1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 14, 17, 18, 20, 22}  # Zachary (1977)


def test_the_karate_club_divides_as_newman_and_girvan_found():
    partitions, modularity = divide(igraph.Graph.Famous("Zachary"))
    halves = partitions[1]
    assert set(np.flatnonzero(halves == halves[0]) + 1) == INSTRUCTORS_FACTION - {3}
    assert modularity[1] == pytest.approx(0.36, abs=0.001)
    assert modularity.max() == pytest.approx(0.401, abs=0.001)
    assert sorted(np.bincount(partitions[modularity.argmax()])) == [1, 5, 6, 10, 12]


def test_the_curve_of_a_disconnected_graph_starts_at_its_pieces():
    values, _ = distinct_patterns(33, 12, 3, noise=0.1)  # three cliques of eleven
    n_clusters, modularity = modularity_curve(values, 10)
    assert n_clusters.tolist() == list(range(3, 34))
    assert modularity[0] == modularity.max() == pytest.approx(1 - 3 * (1 / 3) ** 2)


def test_the_most_pieces_that_there_can_be_fit_in_a_byte():
    pairs = np.arange(MAX_ITEMS) // 2
    values = np.column_stack([pairs, np.arange(MAX_ITEMS) % 2 * 0.3])
    labels = parse_method("divisive:neighbors=1").cluster(values, 2, 0)
    assert groups(labels) == groups(pairs)
    assert labels.max() < 256
