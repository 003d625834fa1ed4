"""Inputs beyond what a table of distances allows."""

import tracemalloc

import pytest

from clustagree_core import InputError, assess
from clustagree_core.api import open_study
from tests.core.datasets import frame, waves

N = 12_000


@pytest.fixture(scope="module")
def table():
    return frame(waves(N, 6, 3)[0])


def test_clara_is_the_default_where_pam_does_not_fit_and_nothing_is_items_by_items(table):
    assess(table[:100], 3, runs=19)  # so that imports are not counted
    tracemalloc.start()
    summary = assess(table, 3, runs=39).summary
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert list(summary["comparisons"]) == ["clara"]
    assert peak < N * N / 2


def test_a_method_that_is_too_large_says_so_and_the_others_finish(table):
    summary = assess(table, 3, compare=["pam", "divisive", "som"], runs=19).summary
    assert list(summary["comparisons"]) == ["som"]
    assert "CLARA" in summary["failed"]["pam"]
    with pytest.raises(InputError, match="at most 10,000 genes"):
        open_study(table, k=3, reference="pam")
    with pytest.raises(InputError, match="At most 166,666 runs"):
        open_study(table, k=3, runs=200_000)
