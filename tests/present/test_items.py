from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from clustagree_core.interpret.destinations import destinations
from clustagree_core.interpret.listed import find_listed
from clustagree_core.interpret.screen import Screen
from clustagree_core.present import item as explained
from clustagree_core.present.clusters import cluster_table
from clustagree_core.present.lists import list_sentence


def test_destinations_match_a_loop_over_the_runs(analysis):
    labels = analysis.reference.labels
    for item, own in enumerate(labels):
        went = np.zeros(4)
        for run in analysis.runs:
            fellows = Counter(labels[j] for j in range(90) if run[j] == run[item] and j != item)
            if fellows[own] + 1 <= (labels == own).sum() / 2:
                went[max([own, 0, 1, 2, 3], key=fellows.__getitem__)] += 1 / 60
        found = destinations(analysis, item)
        assert found.split_off == pytest.approx(went[own])
        assert went.sum() + analysis.baseline.stability[item] == pytest.approx(1)
        went[own] = 0
        assert np.allclose(found.elsewhere, went)
        assert found.runner_up == (went.argmax() if went.any() else None)


def test_companions_are_the_most_often_together_and_then_the_nearest(analysis):
    runs, values = analysis.runs, analysis.prepared.values
    for item in range(0, 90, 7):
        ranked = sorted(
            (-np.mean(runs[:, item] == runs[:, j]), np.linalg.norm(values[item] - values[j]), j)
            for j in range(90)
            if j != item
        )[:8]
        table = explained.companion_table(analysis, item)
        assert table["Companion"].tolist() == [f"g{j}" for *_, j in ranked]
        assert np.allclose(table["Together"], [-share for share, *_ in ranked])


def test_every_flag_is_explained_with_the_right_counts(analysis):
    own, checked = analysis.reference.labels, 0
    for name, other in analysis.compared.items():
        for item in np.flatnonzero(analysis.analysed_items[f"{name}.flag"] != ""):
            mates = [j for j in range(90) if j != item and own[j] == own[item]]
            mates = [j for j in mates if other.labels[j] >= 0]
            kept = sum(other.labels[j] == other.labels[item] for j in mates)
            told = next(
                s for s in explained.flag_reasons(analysis, item) if s.startswith(other.title)
            )
            assert f"with {kept} of its {len(mates)} " in told
            checked += 1
    assert checked
    assert explained.flag_reasons(analysis, 0)[-1] == "No label in known."


def test_a_borderline_gene_is_told_why(analysis):
    borderline = np.flatnonzero(analysis.status == "borderline")
    assert len(borderline)
    for item in borderline:
        assert explained.item_sentence(analysis, item).partition("not core because ")[2][:-1]


def test_a_pasted_list_is_matched_by_id_or_symbol(analysis):
    listed = find_listed(analysis, 'G1, g2;"g3" g1\r\nsym 40\tflat\nnothing\nclass 1')
    assert listed.items.tolist() == [1, 2, 3, 40]
    assert (listed.set_aside, listed.unknown) == (["flat"], ["nothing", "class", "1"])
    assert sorted(Screen(pasted="g7 g70").select(analysis)) == [7, 70]
    assert not len(Screen(pasted="nothing").select(analysis))


def test_a_list_is_set_against_any_two_genes(analysis):
    def together(items):
        runs = analysis.runs
        return np.mean([runs[:, i] == runs[:, j] for i, j in combinations(items, 2)])

    told = list_sentence(analysis, np.array([0, 4, 9]))
    assert f"in {together([0, 4, 9]):.0%} of runs, against {together(range(90)):.0%}" in told


def test_screens_match_filters_of_the_item_table(analysis):
    table = analysis.analysed_items
    moves = sum(table[f"{name}.flag"] == "moved" for name in analysis.compared)
    passes = table["known.agreement"].notna() & (table["known.flag"] == "")
    for screen, wanted in [
        (Screen(text="SYM 8"), table["id"].str.startswith("g8")),
        (Screen(statuses=["core"], clusters=[1]), table.eval("status == 'core' and cluster == 2")),
        (Screen(passes="known"), passes),
        (Screen(fails="ward"), table["ward.flag"] != ""),
        (Screen(moved_only=True), moves > 0),
    ]:
        expected = sorted(table.index[wanted], key=lambda i: (-moves[i], table["stability"][i]))
        assert screen.select(analysis).tolist() == expected


def test_the_cluster_table_sums_up_the_item_table(analysis):
    groups = analysis.analysed_items.groupby("cluster")
    for (_, own), (_, row) in zip(groups, cluster_table(analysis).iterrows(), strict=True):
        means, core = own["mean_agreement"], (own["status"] == "core").sum()
        expected = len(own), core, own["amplitude"].median(), own["stability"].mean()
        expected += means.mean(), means.min(), means.max()
        assert tuple(row.drop(["Cluster", "Separation", "Belongs with"])) == pytest.approx(expected)
