import json
from pathlib import Path

import numpy as np
import pytest

from clustagree_core.methods import hierarchical, parse_method
from tests.core.datasets import distinct_patterns
from tests.methods.partitions import groups

FROM_R = json.loads(Path(__file__).with_name("hclust.json").read_text())


@pytest.mark.parametrize("has_fastcluster", sorted({False, hierarchical._HAS_FASTCLUSTER}))
@pytest.mark.parametrize("shape", FROM_R)
@pytest.mark.parametrize("method", FROM_R["tall"]["labels"])
def test_labels_equal_those_of_hclust_and_cutree(method, shape, has_fastcluster, monkeypatch):
    monkeypatch.setattr(hierarchical, "_HAS_FASTCLUSTER", has_fastcluster)
    values = np.array(FROM_R[shape]["values"])
    for k, expected in enumerate(np.array(FROM_R[shape]["labels"][method]), start=2):
        assert groups(parse_method(method).cluster(values, k, 0)) == groups(expected)


def test_flat_profiles_correlate_with_nothing():
    values, truth = distinct_patterns(30, 10, 2)
    values[:2], truth[:2] = [[0.1], [7]], 2
    labels = parse_method("average:distance=correlation").cluster(values, 3, 0)
    assert groups(labels) == groups(truth)
