import numpy as np
import pandas as pd
import pytest

from clustagree_core import InputError, assess
from clustagree_core.api import open_study
from tests.core.datasets import frame, replicated, waves, with_classes


def test_unequal_replicates_are_averaged_and_each_mean_has_its_own_error():
    repeats = np.array([1, 2, 4, 3, 2, 2])
    table = replicated(3 * waves(400, 6, 3)[0], 0.2, repeats)
    prepared = open_study(table, k=3, standardize=False).prepared
    expected = table.T.groupby(lambda name: name[:2]).mean().T
    np.testing.assert_allclose(prepared.values, expected)
    np.testing.assert_allclose(prepared.noise.mean(axis=0), 0.2 / np.sqrt(repeats), rtol=0.05)


def test_of_two_genes_with_one_mean_profile_the_noisier_is_less_stable():
    means = np.tile(waves(500, 8, 8, noise=0.15)[0], (2, 1))
    deviation = np.repeat([0.3, 1.2], 500)[:, None]
    scatter = replicated(np.zeros_like(means), deviation)
    scatter -= np.repeat(scatter.to_numpy().reshape(1000, 8, 3).mean(axis=2), 3, axis=1)
    analysis = assess(replicated(means, 0) + scatter, 8, fdr=1, runs=200)
    calm, noisy = analysis.baseline.stability.reshape(2, 500)
    assert noisy.mean() < calm.mean() - 0.05
    assert (noisy <= calm).mean() > 0.9
    truth = deviation[:, 0] / np.sqrt(3) / means.std(axis=1, ddof=1)
    ratios = (analysis.prepared.noise[:, 0] / truth).reshape(2, 500).mean(axis=1)
    np.testing.assert_allclose(ratios, 1, atol=0.1)


def test_flat_genes_are_left_out_by_default_and_can_be_kept():
    means = np.vstack([waves(100, 6, 3)[0], np.zeros((100, 6))])
    table = replicated(means, 0.3)
    kept = open_study(table, k=3).prepared.kept
    assert (kept < 100).sum() == 100
    assert (kept >= 100).sum() <= 10
    assert len(open_study(table, k=3, fdr=1).prepared.kept) == 200
    with pytest.raises(InputError, match="--fdr 1"):
        open_study(table[100:], k=3)


def test_two_groups_keep_their_replicates_as_columns():
    table = replicated(3 * waves(60, 2, 2)[0], 0.2).set_axis(
        [f"{group}_{r}" for group in ("WT", "KO") for r in (1, 2, 3)], axis=1
    )
    prepared = open_study(table, k=2).prepared
    assert prepared.features.names == list(table.columns)
    assert prepared.noise.shape == prepared.values.shape


def test_a_failed_library_is_pointed_out_and_can_be_left_out():
    table = replicated(2 * waves(300, 5, 3)[0], 0.2)
    assert open_study(table, k=3).sample_quality.odd_samples == []
    table["2h_rep2"] = np.random.default_rng(1).normal(size=300)
    assert open_study(table, k=3).sample_quality.odd_samples == ["2h_rep2"]
    names = table.columns
    sheet = pd.DataFrame({"sample": names, "time": names.str[:2], "include": names != "2h_rep2"})
    without = open_study(table.drop(columns="2h_rep2"), k=3).prepared.values
    np.testing.assert_array_equal(open_study(table, k=3, samples=sheet).prepared.values, without)


def test_repeated_ids_are_merged_only_on_request():
    table = frame(waves(20, 6, 2)[0]).rename(index={"g5": "g2"})
    assert len(open_study(table, k=2).prepared.ids) == 20
    merged = open_study(table, k=2, merge_repeats=True, standardize=False).prepared
    np.testing.assert_allclose(merged.values, table.groupby(level=0, sort=False).mean())
    assert "repeated id" in merged.notes[5]


def test_ids_that_became_dates_are_never_merged():
    table = frame(waves(20, 6, 2)[0]).rename(index={"g5": "1-Mar", "g6": "1-Mar"})
    assert len(open_study(table, k=2, merge_repeats=True).prepared.ids) == 20


def test_labels_can_be_marked_as_unassigned():
    values, truth = waves(60, 8, 3)
    table = with_classes(values, truth)
    table.loc[table.index[:10], "known"] = ["Grey"] * 5 + ["-1"] * 5

    def n_compared(**options):
        found = assess(table, 3, labels="known", runs=19, **options).summary["comparisons"]
        return found["known"]["n_compared"]

    assert (n_compared(), n_compared(unassigned=["grey", "-1"])) == (60, 50)
