"""Subtypes, and cuts through a cloud that look like them."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.validation.cohorts import simulated_cohort, study_of
from clustagree_core import assess
from clustagree_core.api import open_study
from clustagree_core.export.report import to_report
from clustagree_core.present.clusters import cluster_table
from clustagree_core.present.separation import separation_sentence
from clustagree_core.progress import Progress
from clustagree_core.studies.sweep import sweep
from tests.core.datasets import blobs, cohort, frame, waves
from tests.methods.test_spectral import rings

# A few strong components and many weak ones, as tumours have.
LIKE = np.random.default_rng(0).normal(size=(60, 40)) / np.arange(1, 41) ** 0.7
LIKE = LIKE @ np.random.default_rng(1).normal(size=(40, 300)) + np.linspace(0, 9, 300)


def separations(shape, ks=(2, 3, 4, 5, 6), count=30):
    cohorts = (simulated_cohort(shape, seed, LIKE) for seed in range(count))
    return [study_of(samples, ks[at % len(ks)]).separation for at, samples in enumerate(cohorts)]


@pytest.mark.parametrize("shape", ["normal", "heavy tails", "several samples of each patient"])
def test_one_cloud_rarely_has_a_cluster_that_passes(shape):
    assert sum(found.passing.any() for found in separations(shape)) <= 3


def test_a_gradient_is_rarely_separate():
    found = separations("gradient")
    assert sum("separate" in each.words for each in found) <= 3
    assert sum("graded" in each.words for each in found) > 8


def test_two_groups_cut_into_four_come_out_as_two():
    assert sum(len(found.groups) == 2 for found in separations("two groups", (4,))) >= 26


def test_a_stable_cut_through_a_cloud_has_no_core_and_is_told_first():
    result = assess(cohort(simulated_cohort("normal", 1, LIKE)), 2, items="samples", runs=99)
    assert (result.baseline.stability > 0.8).mean() > 0.5
    assert result.summary["separation"] == ["not separate"] * 2
    assert "core" not in result.status
    assert cluster_table(result)["Belongs with"].tolist() == ["2", "1"]
    report = to_report(result).decode()
    assert report.index("No subtypes were found") < report.index("samples match")


def test_noisy_replicates_that_the_names_reveal_count_once():
    def passes(seed):
        patients = np.repeat(simulated_cohort("normal", seed, LIKE)[:16], 3, axis=0)
        values = patients + np.random.default_rng(seed).normal(0, 3, patients.shape)
        names = [f"pt{at // 3}_rep{at % 3 + 1}" for at in range(48)]
        study = open_study(frame(values.T, names), k=4, items="samples", scale="log")
        return study.separation.passing.any()

    assert sum(map(passes, range(12))) <= 1


def test_a_small_distant_subtype_is_not_taken_for_outliers():
    values = np.random.default_rng(0).normal(size=(63, 200))
    values[:8] += np.random.default_rng(1).normal(0, 2, 200)
    assert study_of(values, 2).separation.words == ("separate", "separate")


@pytest.mark.parametrize(("groups", "each", "k"), [(2, 6, 2), (4, 5, 4), (10, 6, 10)])
def test_replicates_of_conditions_are_groups(groups, each, k):
    values = blobs(groups * each, 200, groups, noise=0.3)[0]
    assert set(study_of(values, k).separation.words) == {"separate"}


@pytest.mark.parametrize("seed", range(6))
def test_a_fragment_of_a_subtype_does_not_pass_for_it(seed):
    study = study_of(blobs(60, 200, 2, seed=seed)[0], 14)
    assert (np.bincount(study.reference.labels)[study.separation.passing] > 20).all()


def test_clusters_that_belong_together_are_named():
    values = blobs(60, 200, 2)[0]
    values[::2] += np.outer(np.random.default_rng(0).normal(size=30), np.linspace(-1, 1, 200))
    result = assess(cohort(values), 3, items="samples", runs=39)
    assert result.summary["groups"] == [[1], [2, 3]]
    assert separation_sentence(result) == (
        "The 3 clusters form only 2 groups. Clusters 2 and 3 are one cloud. Cluster 1 is separate."
    )
    assert set(result.reference.labels[result.status == "core"]) == {0}


@pytest.mark.parametrize(("items", "k"), [("genes", 11), ("genes", 12), ("samples", 12)])
def test_with_a_cluster_for_each_item_nothing_is_core_and_noise_remains(items, k):
    values = waves(12, 40, 2)[0]
    table = frame(values) if items == "genes" else cohort(values)
    result = assess(table, k, items=items, runs=39)
    assert set(result.summary["separation"]) == {"too small"}
    assert "core" not in result.status
    assert result.sigma > 0.2


def test_genes_can_be_core_on_either_side_of_a_cut():
    result = assess(frame(np.random.default_rng(0).normal(size=(400, 10)).cumsum(1)), 2, runs=39)
    assert "separate" not in result.summary["separation"]
    assert (result.status == "core").any()


@pytest.mark.parametrize(("method", "separate"), [("spectral", 2), ("kmeans", 0)])
def test_rings_are_separate_only_when_they_are_the_clusters(method, separate):
    study = open_study(frame(rings()[0]), k=2, reference=method, standardize=False, scale="log")
    assert study.separation.words.count("separate") == separate


@pytest.mark.parametrize("k", [2, 4])
def test_the_number_of_subtypes_is_suggested(k):
    assert sweep(study_of(blobs(48, 200, k, noise=2)[0], 2), Progress()).suggestion == k


def test_no_number_is_suggested_for_one_cloud():
    found = sweep(study_of(simulated_cohort("normal", 1, LIKE), 2), Progress())
    assert (found.suggestion, found.sentences[0]) == (
        1,
        "No subtypes were found among these samples.",
    )


def test_all_of_golubs_patients_agree_with_their_diagnoses(shared_data):
    parts = [shared_data / f"golub1999_{part}" for part in ("train", "test")]
    table = pd.concat([pd.read_csv(f"{part}.csv", index_col=0) for part in parts], axis=1)
    classes = pd.concat([pd.read_csv(f"{part}_labels.csv", index_col=0) for part in parts])["class"]
    result = assess(table, 2, items="samples", labels=classes, runs=499)
    found = result.summary["comparisons"]["class"]
    assert (found["misclassified"], found["verdict"]) == (2, "agree")
    assert found["n_flagged"] <= 2
    assert result.separation.passing.all()
