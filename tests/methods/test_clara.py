import numpy as np
from scipy.spatial.distance import cdist

from clustagree_core.methods import parse_method
from tests.core.datasets import blobs, distinct_patterns
from tests.methods.partitions import groups


def distance_to_medoids(values, labels):
    members = (values[labels == label] for label in np.unique(labels))
    return sum(cdist(group, group).sum(axis=1).min() for group in members)


def test_subsets_come_close_to_pam():
    values, _ = blobs(1500, 6, 5)
    pam, clara = (parse_method(name).cluster(values, 5, 0) for name in ("pam", "clara"))
    assert distance_to_medoids(values, clara) < 1.01 * distance_to_medoids(values, pam)
    assert np.array_equal(clara, parse_method("clara").cluster(values, 5, 0))


def test_data_too_large_for_pam():
    values, truth = distinct_patterns(60_000, 12, 4, noise=0.2)
    assert groups(parse_method("clara").cluster(values, 4, 0)) == groups(truth)
