"""Data and labels that must not be trusted."""

import numpy as np
import pytest

from clustagree_core import assess
from clustagree_core.judge.structure import check_structure
from clustagree_core.present.separation import structure_sentence
from tests.core.datasets import blobs, distinct_patterns, frame, waves, with_classes, z_scores


def verdict(values, classes, k, **options):
    result = assess(with_classes(values, classes), k, labels="known", runs=199, **options)
    return result.summary["comparisons"]["known"]


def test_true_labels_agree_and_shuffled_ones_disagree():
    values, truth = waves(120, 8, 3)
    true = verdict(values, truth, 3)
    assert (true["agreement"], true["threshold"], true["verdict"]) == (1, 1, "agree")
    shuffled = verdict(values, np.random.default_rng(0).permutation(truth), 3)
    assert (shuffled["verdict"], shuffled["p_value"]) == ("disagree", 1 / 200)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("shape", [(300, 8), (150, 20), (20, 200)])
def test_pure_noise_has_no_structure(shape, standardize):
    noise = frame(np.random.default_rng(0).normal(size=shape))
    result = assess(noise, 3, runs=19, standardize=standardize)
    assert result.summary["structure"] is False
    assert result.summary["comparisons"]["pam"]["verdict"] == "no structure"
    assert set(result.items["status"]) == {"unstable"}


def test_repeating_rows_of_noise_makes_no_structure():
    noise = z_scores(np.random.default_rng(0).normal(size=(100, 8)))
    assert not check_structure(np.tile(noise, (12, 1)), standardized=True, seed=0).present


def test_faint_groups_in_wide_data_are_structure():
    structure = check_structure(blobs(30, 2000, 2, noise=4)[0], standardized=False, seed=0)
    assert structure.ratio > 0.97
    assert structure.present


@pytest.mark.parametrize("seed", range(10))
def test_random_labels_on_ten_genes_do_not_agree(seed):
    classes = np.random.default_rng(seed).integers(3, size=10)
    assert verdict(waves(10, 8, 2)[0], classes, 3)["verdict"] != "agree"


def test_passing_is_inconclusive_when_random_labels_would_pass():
    result = verdict(*waves(10, 8, 2), 2, sigma=20)
    assert (result["agreement"], result["verdict"]) == (1, "inconclusive")


def test_a_single_class_is_inconclusive():
    assert verdict(waves(60, 8, 3)[0], [0] * 60, 3)["verdict"] == "inconclusive"


@pytest.mark.parametrize("columns", [12, 18])
@pytest.mark.parametrize("k", [2, 3, 6])
def test_planted_noise_genes_are_not_core(k, columns):
    real = distinct_patterns(420, columns, k)[0]
    planted = np.random.default_rng(1).normal(size=(180, columns))
    core = assess(frame(np.vstack([real, planted])), k, runs=200).items["status"] == "core"
    assert core[:420].mean() > 0.85
    assert core[420:].mean() < 0.10


@pytest.mark.parametrize("n_features", [120, 300])
def test_many_features_hide_no_clusters_and_invent_none(n_features):
    clustered = blobs(500, n_features, 4, noise=np.sqrt(n_features / 16))[0]
    heavy_tailed = np.random.default_rng(0).standard_t(3, (500, n_features))
    found = [
        check_structure(z_scores(v), standardized=True, seed=0).present
        for v in (clustered, heavy_tailed)
    ]
    assert found == [True, False]


def test_one_stray_value_is_named_and_does_not_hide_the_clusters():
    table = frame(waves(200, 8, 3)[0])
    table.iloc[5, 2] = 23450
    result = assess(table, 4, standardize=False, runs=39)
    assert "'g5' has 23450 for '2h'" in " ".join(result.summary["preparation"])
    assert sorted(result.summary["separation"]) == [*["separate"] * 3, "too small"]
    assert (result.status == "core").sum() == 199


def test_a_few_exact_profiles_are_structure():
    result = assess(frame(waves(200, 8, 4, noise=0)[0]), 4, runs=19)
    assert result.summary["separation"] == ["separate"] * 4
    assert set(result.status) == {"core"}


@pytest.mark.parametrize(("scale", "shift"), [(1e-25, 0), (1e-200, 0), (1, 1e9), (1e-12, 1e-3)])
def test_the_unit_and_level_of_the_values_change_no_cluster(scale, shift):
    values = waves(200, 8, 4)[0]
    usual, other = (
        assess(frame(each), 4, standardize=False, scale="log", runs=19)
        for each in (values, values * scale + shift)
    )
    np.testing.assert_array_equal(other.reference.labels, usual.reference.labels)
    assert other.structure.present
    assert (other.status == usual.status).mean() > 0.95


@pytest.mark.parametrize(
    ("shape", "copies", "cause"),
    [
        ((60, 8), 3, "only 60 distinct profiles"),
        ((12, 8), 1, "only 12 genes"),
        ((99, 8), 1, "noise"),
    ],
)
def test_no_structure_names_its_cause(shape, copies, cause):
    noise = np.tile(np.random.default_rng(0).normal(size=shape), (copies, 1))
    assert cause in structure_sentence(assess(frame(noise), 3, runs=19))


def test_an_all_but_unrelated_clustering_never_agrees():
    values, truth = waves(300, 8, 2)
    classes = np.where(np.random.default_rng(0).random(300) < 0.3, 1 - truth, truth)
    result = verdict(values, classes, 2, sigma=4)
    assert result["agreement"] > result["threshold"]
    assert result["verdict"] == "inconclusive"
