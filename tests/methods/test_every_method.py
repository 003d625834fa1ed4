"""The checks that every entry of the table of methods must pass."""

import numpy as np
import pytest

from clustagree_core import assess
from clustagree_core.errors import InputError
from clustagree_core.methods import METHODS, parse_method
from tests.core.datasets import blobs, distinct_patterns, with_classes, z_scores
from tests.methods.partitions import groups

pytestmark = pytest.mark.filterwarnings("error")

VARIANTS = [
    f"{method.name}:{parameter.name}={value}"
    for method in METHODS.values()
    for parameter in method.parameters
    for value in parameter.choices
    if value != parameter.default
]


@pytest.fixture(params=[*METHODS, *VARIANTS])
def choice(request):
    return parse_method(request.param)


def checked_labels(choice, values, k, seed=0):
    values.setflags(write=False)
    labels = choice.cluster(values, k, seed)
    assert labels.shape == (len(values),)
    assert labels.dtype.kind in "iu"
    assert 0 <= labels.min() <= labels.max() < (256 if choice.method.chooses_k else k)
    return labels


@pytest.mark.parametrize(("n", "d", "k"), [(60, 12, 3), (140, 12, 7), (36, 500, 2)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_planted_clusters_are_found(choice, n, d, k, dtype):
    values, truth = distinct_patterns(n, d, k)
    assert groups(checked_labels(choice, z_scores(values).astype(dtype), k)) == groups(truth)


def test_a_seed_gives_one_answer(choice):
    values, _ = blobs(70, 6, 4, noise=2)
    seed = 2**32 - 1
    assert np.array_equal(checked_labels(choice, values, 4, seed), choice.cluster(values, 4, seed))


def test_units_do_not_matter(choice):
    values, _ = blobs(60, 6, 3)
    expected = groups(checked_labels(choice, values, 3))
    for factor in (2.0**-14, 2.0**14):
        assert groups(checked_labels(choice, values * factor, 3)) == expected


def test_repeated_rows_stay_together(choice):
    values, truth = distinct_patterns(45, 12, 3)
    rows = np.r_[np.arange(45), np.repeat([0, 1, 2, 3], 15)]
    assert groups(checked_labels(choice, values[rows], 3)) == groups(truth[rows])


@pytest.mark.parametrize(("n", "d"), [(2, 2), (3, 2), (3, 50), (5, 3)])
@pytest.mark.parametrize("repeats", [1, 4])
def test_tiny_input(choice, n, d, repeats):
    values = np.tile(np.random.default_rng(n).normal(size=(n, d)), (repeats, 1))
    for k in (2, n):
        labels = checked_labels(choice, values, k).reshape(repeats, n)
        assert (labels == labels[0]).all()


def test_a_far_outlier_is_no_obstacle(choice):
    values, _ = blobs(50, 5, 2, noise=0.01)
    values[0, 0] = 1e4
    checked_labels(choice, values, 3)


@pytest.mark.parametrize("name", METHODS)
def test_a_method_can_be_the_reference(name):
    table = with_classes(*distinct_patterns(45, 12, 3, noise=0.2))
    summary = assess(table, k=3, reference=name, labels="known", runs=20, workers=1).summary
    assert summary["threshold"] == 1
    assert summary["comparisons"]["known"]["verdict"] == "agree"


@pytest.mark.parametrize("name", [name for name in METHODS if METHODS[name].max_items])
def test_too_many_items_are_refused_with_advice(name):
    choice, limit = parse_method(name), METHODS[name].max_items
    choice.check_size(limit, "genes")
    with pytest.raises(InputError, match=rf"at most {limit:,} genes.*[Ff]ilter"):
        choice.check_size(limit + 1, "genes")
