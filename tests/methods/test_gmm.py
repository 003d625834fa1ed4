import numpy as np

from clustagree_core.methods import parse_method
from tests.methods.partitions import groups


def test_a_tight_cluster_beside_a_wide_one_is_found_where_kmeans_fails():
    truth = np.arange(400) % 2
    widths, centres = np.array([0.1, 1.5])[truth, None], np.array([0, 1.5])[truth, None]
    values = centres + widths * np.random.default_rng(0).normal(size=(400, 6))
    assert groups(parse_method("gmm").cluster(values, 2, 0)) == groups(truth)
    assert groups(parse_method("kmeans").cluster(values, 2, 0)) != groups(truth)
