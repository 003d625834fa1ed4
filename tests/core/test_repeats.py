"""Copies that stand for a repeat of the experiment, or for another cohort."""

import numpy as np
import pytest

from benchmarks.validation import halved_cohorts, repeated_experiments
from clustagree_core import InputError, assess
from clustagree_core.api import open_study
from clustagree_core.methods import METHODS
from clustagree_core.perturb.cohort import draw
from clustagree_core.progress import Progress
from tests.core.datasets import blobs, cohort, frame, replicated, waves, z_scores

MEANS = 2 * waves(300, 6, 3)[0]


def errors_of(table, runs=2000, **options):
    plan = open_study(table, k=3, fdr=1, standardize=False, **options).plan
    return plan.copies(range(runs)) - plan.values


@pytest.mark.parametrize(
    ("table", "options", "model"),
    [
        (frame(MEANS), {}, "noise"),
        (replicated(MEANS, 0.3), {}, "repeat"),
        (replicated(MEANS, 0.3), {"replicates": False}, "noise"),
        (replicated(MEANS, 0.3), {"sigma": 0.2}, "noise"),
        (replicated(MEANS, 0.3), {"items": "samples"}, "cohort"),
    ],
)
def test_auto_takes_the_model_that_the_data_allows(table, options, model):
    assert assess(table, 3, runs=19, **options).summary["perturbation"] == model


@pytest.mark.parametrize(("model", "needs"), [("repeat", "replicates"), ("cohort", "samples")])
def test_a_model_that_the_data_does_not_allow_is_refused(model, needs):
    with pytest.raises(InputError, match=needs):
        open_study(frame(MEANS), k=3, perturbation=model)


def test_a_repeat_differs_as_two_experiments_do():
    repeats = np.array([2, 8, 8, 8, 8, 8])
    errors = errors_of(replicated(MEANS, 0.3, repeats))
    np.testing.assert_allclose(errors.std(axis=(0, 1)), 0.3 * np.sqrt(2 / repeats), rtol=0.06)
    assert np.abs(errors.mean(axis=(0, 1))).max() < 0.01


def test_genes_that_err_together_do_so_in_the_copies():
    table = replicated(MEANS, 0.1, 8)
    table.iloc[:100] += np.random.default_rng(1).normal(0, 0.3, 48)
    correlations = np.corrcoef(errors_of(table, 500)[:, :, 0], rowvar=False)
    assert correlations[:50, 50:100].mean() > 0.8
    assert abs(correlations[100:200, 200:].mean()) < 0.02


def test_a_gene_whose_replicates_happen_to_be_equal_still_has_noise():
    table = replicated(MEANS, 0.3)
    table.iloc[0] = np.repeat(MEANS[0], 3)
    errors = errors_of(table, 300)
    assert errors[:, 0].std() > errors[:, 1:].std() / 2


def test_replicates_that_are_kept_apart_get_new_errors_in_place_of_their_own():
    table = replicated(MEANS[:, :2], 0.3, 6)
    plan = open_study(table, k=2, fdr=1).plan
    copies = plan.copies(range(400))
    np.testing.assert_allclose(copies[0], z_scores(copies[0]), atol=1e-5)
    within = copies.mean(axis=0).reshape(300, 2, 6).std(axis=2).mean()
    assert within < plan.values.reshape(300, 2, 6).std(axis=2).mean() / 4


def test_a_cohort_is_a_third_of_the_samples_with_one_of_each_cluster():
    values, truth = blobs(60, 200, 10)
    plan = open_study(cohort(values), k=10, items="samples").plan
    drawn = draw(plan, range(300))
    assert all(len(set(row)) == 20 and len(set(truth[row])) == 10 for row in drawn)
    assert np.bincount(drawn.ravel()) / 300 == pytest.approx(1 / 3, abs=0.1)


def test_samples_are_placed_by_the_nearest_centre_of_those_drawn():
    study = open_study(cohort(blobs(45, 80, 3, noise=4)[0]), k=3, items="samples")
    values, runs = study.prepared.values, range(20)
    for drawn, labels in zip(draw(study.plan, runs), study.plan.run(runs), strict=True):
        centres = [values[drawn][labels[drawn] == cluster].mean(axis=0) for cluster in range(3)]
        nearest = [np.argmin([np.linalg.norm(row - c) for c in centres]) for row in values]
        assert labels.tolist() == nearest


@pytest.mark.parametrize("method", [*METHODS, "average:distance=correlation"])
@pytest.mark.parametrize("items", ["genes", "samples"])
def test_clear_groups_are_core_with_every_reference(items, method):
    table = replicated(MEANS[:60], 0.3) if items == "genes" else cohort(blobs(60, 200, 3)[0])
    result = assess(table, 3, items=items, reference=method, runs=39)
    assert result.summary["separation"] == ["separate"] * 3
    assert (result.status == "core").mean() > 0.9


def test_runs_of_two_models_never_mix():
    study = open_study(replicated(MEANS, 1.0), k=5, runs=19)
    study.run(Progress())
    assert len(study.changed(perturbation="repeat").runs) == 19
    assert len(study.changed(perturbation="noise").runs) == 0


def test_nine_in_ten_core_genes_come_back_in_the_other_fission_strain(shared_data):
    found = repeated_experiments.outcome(*repeated_experiments.fission_strains(), 6)
    assert found["right"][found["core"]].mean() > 0.9
    assert found["core"].mean() > 0.3


def test_the_other_half_of_a_cohort_rarely_disagrees(shared_data):
    found = halved_cohorts.on_halves(1)
    assert float(found["`disagree`"].rstrip("%")) <= 12
    assert float(found["calibration error"]) <= 0.07


def two_groups(seed, replicates=4, modules=0.0):
    """600 genes that go up or down; with `modules`, each half of either also varies together."""
    rng, gene = np.random.default_rng(seed), np.arange(600)[:, np.newaxis]
    values = 8 + np.where(gene % 2, 1.5, -1.5) * np.repeat([0, 1], replicates)
    values += modules * rng.normal(size=(2, 2 * replicates))[gene.ravel() // 300]
    names = [f"{group}_rep{n + 1}" for group in ("control", "treated") for n in range(replicates)]
    return frame(values + rng.normal(0, 0.25, values.shape), names)


@pytest.mark.parametrize("replicates", [2, 4])
def test_two_groups_have_no_core_in_clusters_that_are_cut_on_noise(replicates):
    table = two_groups(0, replicates)
    assert (assess(table, 2, runs=99).items["status"] == "core").mean() > 0.95
    cut = assess(table, 4, runs=199).items
    assert (cut["status"] == "core").mean() < 0.02
    assert cut["stability"].mean() == pytest.approx(0.5, abs=0.1)


def test_two_groups_keep_the_modules_that_many_replicates_show():
    assert (
        assess(two_groups(0, 12, modules=0.6), 4, runs=99).items["status"] == "core"
    ).mean() > 0.9
