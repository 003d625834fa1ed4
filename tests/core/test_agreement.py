"""Pair counts and measures, against plain loops and scikit-learn."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

from clustagree_core import InputError, compare
from clustagree_core.agreement import counts
from tests.core import by_hand

LABEL = st.integers(0, 5)
LABEL_PAIRS = st.lists(st.tuples(LABEL, LABEL), min_size=2, max_size=30).map(
    lambda pairs: [list(labels) for labels in zip(*pairs, strict=True)]
)


@given(LABEL_PAIRS)
def test_counts_match_a_double_loop(labels):
    result, expected = compare(*labels), by_hand.item_counts(*labels)
    assert result.local_counts.tolist() == expected
    assert list(result.counts) == by_hand.totals(expected)


@given(LABEL_PAIRS)
def test_weights_and_agreement_match_the_equations(labels):
    assume(len(set(labels[0])) > 1)
    result, (overall, local) = compare(*labels), by_hand.scores(*labels)
    assert result.weights == pytest.approx(by_hand.weights(labels[0]))
    assert [result.overall, *result.local] == pytest.approx([overall, *local], abs=1e-11)


@given(LABEL_PAIRS)
def test_values_that_are_equal_as_fractions_tie_exactly(labels):
    assume(len(set(labels[0])) > 1)
    exact, computed = by_hand.scores(*labels)[1], compare(*labels).local
    assert len(set(zip(exact, computed, strict=True))) == len(set(exact))


@given(LABEL_PAIRS, st.permutations("uvwxyz"), st.permutations([-1, 0, 2.5, 7, 300, 10**9]))
def test_renaming_labels_changes_nothing(labels, words, numbers):
    renamed = compare([words[i] for i in labels[0]], [numbers[i] for i in labels[1]])
    original = compare(*labels)
    assert (renamed.counts, renamed.overall) == (original.counts, original.overall)
    assert renamed.local.tolist() == original.local.tolist()


@given(LABEL_PAIRS)
def test_swapping_sides_swaps_b_and_c(labels):
    a, b, c, d = compare(*labels).counts
    assert compare(*labels[::-1]).counts == (a, c, b, d)


@given(LABEL_PAIRS)
def test_equal_and_jaccard_weights_give_those_indices_but_for_self_pairs(labels):
    n = len(labels[0])
    (_, only_other), (only_reference, both) = metrics.pair_confusion_matrix(*labels)
    rand_with_self = (metrics.rand_score(*labels) * n * (n - 1) + n) / n**2
    jaccard_with_self = (both + n) / (both + n + only_reference + only_other)
    assert compare(*labels, weights="equal").overall == pytest.approx(rand_with_self)
    assert compare(*labels, weights="jaccard").overall == pytest.approx(jaccard_with_self)


@given(LABEL_PAIRS)
def test_textbook_indices_match_scikit_learn(labels):
    indices = compare(*labels).indices
    assert indices.rand == pytest.approx(metrics.rand_score(*labels))
    assert indices.adjusted_rand == pytest.approx(metrics.adjusted_rand_score(*labels))
    together = [[first == second for first, second in combinations(side, 2)] for side in labels]
    if together[0] != together[1]:
        assert indices.jaccard == pytest.approx(metrics.jaccard_score(*together))
        assert indices.kappa == pytest.approx(metrics.cohen_kappa_score(*together))


@pytest.mark.parametrize("labels", ["a", "aaaa", "abcd", "aabbc"])
def test_equal_clusterings_score_one_even_when_degenerate(labels):
    result = compare(labels, labels.upper())
    assert {result.overall, *result.local, *result.indices} == {1}


def test_singletons_share_only_their_self_pairs():
    assert compare("abcd", "aaaa").counts == (4, 0, 12, 0)
    assert compare("aaaa", "abcd").counts == (4, 12, 0, 0)
    assert compare("aaaa", "abcd").overall == 0


def test_unrelated_clusterings_score_a_half_and_large_counts_do_not_overflow():
    result = compare(*np.random.default_rng(0).integers([[2], [7]], size=(2, 100_000)))
    assert sum(result.counts) == 10**10
    assert result.overall == pytest.approx(0.5, abs=0.005)


def test_items_with_a_blank_label_are_left_out():
    result = compare(["a", "a", None, "b", "b", "b"], [1, 2, 2, "", 2, np.nan])
    rest = compare("aab", [1, 2, 2])
    assert (result.counts, result.weights) == (rest.counts, rest.weights)
    assert np.isnan(result.local[[2, 3, 5]]).all()
    assert result.local[[0, 1, 4]].tolist() == rest.local.tolist()


@pytest.mark.parametrize("weights", ["4,1,2,3", (4, 1, 2, 3)])
def test_custom_weights_apply_to_a_b_c_d_in_order(weights):
    result = compare("aabb", [1, 1, 1, 2], weights)  # counts 6, 2, 4, 4
    assert result.weights == pytest.approx((0.4, 0.1, 0.2, 0.3))
    assert result.overall == pytest.approx((24 + 12) / (24 + 2 + 8 + 12))


@pytest.mark.parametrize("weights", ["best", "1,1,1", "1,-1,1,1", "1,0,0,1", "1,nan,1,1"])
def test_meaningless_weights_are_refused(weights):
    with pytest.raises(InputError, match="four numbers"):
        compare("aabb", "abab", weights)


@pytest.mark.parametrize(("other", "cause"), [("ab", "3 labels"), (["", "", ""], "No item")])
def test_labels_that_cannot_be_paired_are_refused(other, cause):
    with pytest.raises(InputError, match=cause):
        compare("aab", other)


@pytest.mark.parametrize("n_items", [255, 256, 3000])
def test_tables_of_many_runs_match_scikit_learn(n_items):
    rng = np.random.default_rng(0)
    reference = rng.integers(3, size=n_items)
    runs = rng.integers(4, size=(100, n_items), dtype=np.uint8)
    expected = [metrics.cluster.contingency_matrix(reference, run) for run in runs]
    np.testing.assert_array_equal(counts.contingencies(reference, runs), expected)
    assert counts.contingencies(0 * reference, 0 * runs).ravel().tolist() == [n_items] * 100
