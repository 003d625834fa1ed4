import json
from pathlib import Path

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

from clustagree_core.kernels.ward import ward_merges
from clustagree_core.methods import parse_method
from tests.core.datasets import blobs, distinct_patterns
from tests.methods.partitions import groups

FROM_R = json.loads(Path(__file__).with_name("hclust.json").read_text())


@pytest.mark.parametrize("shape", FROM_R)
@pytest.mark.parametrize("method", FROM_R["tall"]["labels"])
def test_labels_equal_those_of_hclust_and_cutree(method, shape):
    values = np.array(FROM_R[shape]["values"])
    for k, expected in enumerate(np.array(FROM_R[shape]["labels"][method]), start=2):
        assert groups(parse_method(method).cluster(values, k, 0)) == groups(expected)


def test_flat_profiles_correlate_with_nothing():
    values, truth = distinct_patterns(30, 10, 2)
    values[:2], truth[:2] = [[0.1], [7]], 2
    labels = parse_method("average:distance=correlation").cluster(values, 3, 0)
    assert groups(labels) == groups(truth)


def tight_far_groups():
    """Within a group, float32 cannot tell the distances apart."""
    rng = np.random.default_rng(0)
    return rng.normal(size=(4, 5)).repeat(50, axis=0) + 1e-6 * rng.normal(size=(200, 5))


WARD_CASES = {
    "overlapping": blobs(1500, 12, 6, noise=2)[0],
    "one feature": blobs(200, 1, 3)[0],
    "wide": blobs(33, 400, 3, noise=3)[0],
    "tight groups": tight_far_groups(),
    "huge": blobs(100, 4, 3)[0].astype(float) * 1e30,
    "repeated rows": blobs(120, 4, 3)[0][np.random.default_rng(0).integers(120, size=400)],
    "about a hub": np.diag(np.linspace(1, 2, 70)),
}


@pytest.mark.parametrize("case", WARD_CASES)
def test_ward_builds_scipys_tree(case):
    values = WARD_CASES[case].astype(float)
    tree = linkage(values, "ward")
    heights = np.sqrt(2 * np.sort(ward_merges(values)[1]))
    np.testing.assert_allclose(heights, tree[:, 2], rtol=1e-8)
    for k in (2, 3, 7, 30):
        labels = parse_method("ward").cluster(values, k, 0)
        assert groups(labels) == groups(fcluster(tree, k, "maxclust"))


def test_ward_joins_a_cheapest_pair_when_costs_tie():
    values = np.random.default_rng(0).integers(4, size=(90, 3)) / 3
    pairs, costs = ward_merges(values)
    members = {item: [item] for item in range(90)}
    for merge in np.argsort(costs, kind="stable"):
        means = np.array([values[own].mean(axis=0) for own in members.values()])
        inverse = 1 / np.array([[len(own)] for own in members.values()])
        cheapest = (pdist(means, "sqeuclidean") / pdist(inverse, lambda a, b: (a + b)[0])).min()
        assert costs[merge] == pytest.approx(cheapest, abs=1e-12)
        members[90 + merge] = members.pop(pairs[merge, 0]) + members.pop(pairs[merge, 1])
