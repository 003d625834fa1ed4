"""Clusters are numbered once."""

import numpy as np
import pytest

from clustagree_core import assess
from clustagree_core.agreement.matching import match_to_reference
from tests.core.datasets import frame

PEAKS = np.repeat([4, 0, 2], [30, 20, 10])
VALUES = np.eye(6)[PEAKS] + np.random.default_rng(0).normal(0, 0.02, (60, 6))


@pytest.mark.parametrize("reference", ["kmeans", "pam"])
@pytest.mark.parametrize(("ordered", "numbers"), [(True, [3, 1, 2]), (False, [1, 2, 3])])
def test_by_time_of_peak_or_else_by_size(reference, ordered, numbers):
    options = {"reference": reference, "ordered": ordered, "compare": ["kmeans", "pam"]}
    items = assess(frame(VALUES), 3, runs=19, **options).items
    for column in ("cluster", "kmeans.cluster", "pam.cluster"):
        assert items[column].tolist() == np.repeat(numbers, [30, 20, 10]).tolist()


@pytest.mark.parametrize(
    ("reference", "labels", "expected"),
    [
        ("0000001111", "5552779999", "0003221111"),  # extra clusters follow, largest first
        ("0011122", "4444400", "1111122"),
        ("0000011", "3334433", "1110011"),  # the best matching, not the greedy one
        ("001122", "1-0-2-", "0-1-2-"),
    ],
)
def test_other_clusterings_take_the_references_numbers(reference, labels, expected):
    def codes(text):
        return np.array([-1 if digit == "-" else int(digit) for digit in text])

    matched = match_to_reference(codes(reference), codes(labels))
    np.testing.assert_array_equal(matched, codes(expected))
