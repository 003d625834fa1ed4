from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from clustagree_core.interpret import consensus, sampled_runs
from clustagree_core.interpret.consensus import consensus_matrix
from clustagree_core.interpret.robust_clusters import robust_clusters
from clustagree_core.interpret.voting import agreed_groups
from clustagree_core.present.consensus import consensus_legend, consensus_sentence
from clustagree_core.present.robust_clusters import robust_sentence, robust_table, share_choices


def full_matrix(runs):
    return np.mean([np.equal.outer(run, run) for run in runs], axis=0)


def groups_of(labels):
    return {frozenset(np.flatnonzero(labels == label)) for label in set(labels) - {-1}}


def ballots(*counted):
    return np.array([ballot for ballot, count in counted for _ in range(count)])


def test_the_map_of_few_items_is_the_consensus_matrix(analysis):
    shown = consensus_matrix(analysis)
    order = np.concatenate(shown.groups)
    assert sorted(order) == list(range(90))
    assert np.allclose(shown.together, full_matrix(analysis.runs)[np.ix_(order, order)])


def test_the_map_of_many_items_is_the_mean_of_its_blocks(analysis, monkeypatch):
    monkeypatch.setattr(consensus, "MAX_GROUPS", 12)
    monkeypatch.setattr(consensus, "_BLOCK_CELLS", 500)
    monkeypatch.setattr(sampled_runs, "MIN_RUNS", 25)
    monkeypatch.setattr(sampled_runs, "MAX_LABELS", 1)
    fresh = replace(analysis, scores=replace(analysis.scores))
    shown, full = consensus_matrix(fresh), full_matrix(analysis.runs[:25])
    for row, first in enumerate(shown.groups):
        assert len(set(analysis.reference.labels[first])) == 1
        for column, second in enumerate(shown.groups):
            pairs = [full[i, j] for i in first for j in second if i != j]
            assert shown.together[row, column] == pytest.approx(np.mean(pairs))
    assert "the first 25 runs" in consensus_legend(fresh)


def test_the_sentence_gives_the_mean_over_pairs_of_one_cluster(analysis):
    full, labels = full_matrix(analysis.runs), analysis.reference.labels
    within = np.mean([full[i, j] for i, j in permutations(range(90), 2) if labels[i] == labels[j]])
    assert f"together in {within:.0%} of runs" in consensus_sentence(analysis)


@pytest.mark.parametrize("seed", range(5))
def test_unanimous_groups_are_the_large_enough_intersections(seed):
    rng = np.random.default_rng(seed)
    reference = np.arange(300) % 5
    others = [np.where(rng.random(300) < 0.4, rng.integers(3, size=300), reference) for _ in "ab"]
    votes = np.column_stack([reference, *others])
    large = [cell for cell, count in Counter(map(tuple, votes)).items() if count >= 6]
    expected = {frozenset(np.flatnonzero((votes == cell).all(axis=1))) for cell in large}
    assert groups_of(agreed_groups(votes, 1).labels) == expected


def test_a_majority_takes_in_those_that_one_method_places_elsewhere():
    votes = ballots(((0, 0, 0), 5), ((1, 1, 1), 4), ((0, 0, 1), 1), ((0, 1, 1), 1), ((0, 1, 2), 1))
    assert agreed_groups(votes, 1).labels.tolist() == [0] * 5 + [1] * 4 + [-1, -1, -1]
    assert agreed_groups(votes, 2 / 3).labels.tolist() == [0] * 5 + [1] * 4 + [0, 1, -1]


def test_partial_labels_abstain_but_still_part_what_they_label():
    votes = ballots(((0, 0, -1), 9), ((0, 0, 0), 4), ((0, 0, 1), 3), ((1, 1, -1), 3))
    groups = agreed_groups(votes, 1)
    assert groups.labels.tolist() == [0] * 13 + [2] * 3 + [1] * 3
    assert groups.parents == {0: 0, 1: 1, 2: 0}
    # With only the reference to speak for them, items are not robust.
    assert (
        agreed_groups(votes[:, [0, 2]], 1).labels.tolist()
        == [-1] * 9 + [0] * 4 + [2] * 3 + [-1] * 3
    )


def test_robust_clusters_follow_the_share_and_carry_the_names(analysis):
    reference = replace(analysis.reference, cluster_names={0: "early"})
    named = replace(analysis, reference=reference)
    table = robust_table(named)
    assert table["Size"].sum() == 90
    assert table["Robust cluster"][0] in ("1 (early)", "1a (early)")
    lenient = replace(analysis, settings=analysis.settings.changed(share=0.75))
    left = [(robust_clusters(each).labels < 0).sum() for each in (analysis, lenient)]
    assert left[1] < left[0]
    assert robust_sentence(lenient).startswith("At least 3 of the 4 clusterings")
    assert share_choices(lenient) == {0.75: "3 of 4", 1: "4 of 4"}
