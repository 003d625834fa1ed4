"""A user's own estimator or function, as the reference or compared."""

import io
import pickle
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from clustagree_core import InputError, InputWarning, assess, open_study
from clustagree_core.judge.baseline import score_runs
from clustagree_core.pipeline.stages import UNKNOWN_SECONDS
from tests.core import by_hand
from tests.core.datasets import blobs, cohort, frame, waves
from tests.dashboard.test_pages import PAGES, REGISTRY, Source, every_view

WIDTH = 3
VALUES, TRUTH = waves(90, 8, 3, noise=0.4)
STRAYS = np.vstack([waves(90, 8, 3, noise=0.15)[0], np.random.default_rng(1).normal(size=(9, 8))])


def by_peak(values):
    return values.argmax(axis=1) // WIDTH


def dense():
    return HDBSCAN(min_cluster_size=10, cluster_selection_method="leaf", copy=True)


def test_the_reference_is_what_the_estimator_gives_and_is_left_untouched():
    estimator = KMeans(5, n_init=1, random_state=7)
    result = assess(VALUES, reference=estimator, runs=19)
    theirs = KMeans(5, n_init=1, random_state=7).fit_predict(result.prepared.values)
    assert len(set(zip(theirs, result.reference.labels, strict=True))) == 5
    assert not hasattr(estimator, "labels_")
    assert len(result.compared["kmeans"].clusters) == 5


@pytest.mark.parametrize(
    "method",
    [
        KMeans(6, n_init=1, random_state=7),
        make_pipeline(StandardScaler(), KMeans(6, n_init=1)),
        lambda values, seed: KMeans(6, n_init=1, random_state=seed).fit_predict(values),
        lambda values, rng: rng.integers(3, size=len(values)),
        lambda values: KMeans(6, n_init=1).fit_predict(values),
    ],
    ids=["estimator", "pipeline", "function", "generator", "no seed"],
)
def test_each_run_has_a_seed_of_its_own(method):
    first, again = (assess(VALUES, reference=method, sigma=0, runs=19).runs for _ in range(2))
    np.testing.assert_array_equal(first, again)
    assert len(np.unique(first, axis=0)) > 15


def test_workers_change_nothing(monkeypatch):
    monkeypatch.setattr("clustagree_core._support.parallel.PROCESS_START_SECONDS", 0)
    one, two = (assess(STRAYS, reference=dense(), runs=19, workers=n).runs for n in (1, 2))
    np.testing.assert_array_equal(one, two)


def test_a_function_and_an_estimator_can_be_compared():
    found = assess(VALUES, 3, compare=[by_peak, KMeans(3), KMeans(4)], runs=19).summary
    assert list(found["comparisons"]) == ["by_peak", "KMeans", "KMeans (2)"]
    assert [each["ari"] == 1 for each in found["comparisons"].values()] == [False, True, False]


def test_an_item_in_no_cluster_of_the_reference_is_excluded():
    def leave_out_five(values):
        return np.where(np.arange(len(values)) < 5, -1, by_peak(values))

    items = assess(VALUES, reference=leave_out_five, runs=19).items
    assert (items["status"] == "excluded").tolist() == [True] * 5 + [False] * 85
    assert items["note"][0] == "no cluster by leave_out_five"
    assert items["cluster"].isna().sum() == 5


def test_items_in_no_cluster_of_a_run_are_each_alone():
    rng, reference = np.random.default_rng(0), np.arange(24) % 3
    runs = np.where(rng.random((19, 24)) < 0.4, -1, reference).astype(np.int16)
    runs[0] = -1
    weights = tuple(map(float, by_hand.weights(reference)))
    found = score_runs(reference, runs, weights, [0.05])
    alone = np.where(runs < 0, 100 + np.arange(24), runs)
    overall, local = zip(*(by_hand.scores(reference, run) for run in alone), strict=True)
    np.testing.assert_allclose(found.overall, np.array(overall, float))
    np.testing.assert_allclose(found.mean_local, np.array(local, float).mean(axis=0))
    np.testing.assert_allclose(found.local_values(0, runs[:, 0]), np.array(local, float)[:, 0])
    stays = [
        [(run[reference == r] == own).sum() > 4 for own, r in zip(run, reference, strict=True)]
        for run in alone
    ]
    np.testing.assert_allclose(found.stability, np.mean(stays, axis=0))


def test_more_than_255_clusters_do_not_wrap(tmp_path):
    values = np.column_stack([np.arange(600) // 2, np.zeros(600)]) * 10.0
    options = {"standardize": False, "scale": "log", "sigma": 0.1, "runs": 19}
    with pytest.warns(InputWarning, match="at most 100 clusters"):
        result = assess(values, reference=lambda v: (v[:, 0] / 10).round(), **options)
    assert result.items["cluster"].nunique() == 300
    assert all(len(set(run)) == 300 for run in result.runs)
    result.save(tmp_path)
    np.testing.assert_array_equal(assess(tmp_path / "analysis.clustagree").runs, result.runs)


@pytest.mark.parametrize("items", ["genes", "samples"])
def test_saving_keeps_labels_and_runs_but_no_code(items, tmp_path):
    table = frame(STRAYS) if items == "genes" else cohort(blobs(120, 50, 3, noise=0.4)[0])
    options = {"items": items, "compare": [lambda values: by_peak(values)]}
    result = assess(table, reference=dense(), runs=19, **options)
    pickle.loads(pickle.dumps(result)).save(tmp_path)
    saved = tmp_path / "analysis.clustagree"
    with zipfile.ZipFile(saved) as archive:
        for name in archive.namelist()[1:]:
            np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
    pd.testing.assert_frame_equal(assess(saved).items, result.items)
    with pytest.raises(InputError, match="its code is not saved"):
        assess(saved, runs=25)
    longer = assess(saved, reference=dense(), runs=25)
    np.testing.assert_array_equal(longer.runs[:19], result.runs)


def test_every_page_opens_an_analysis_with_items_in_no_cluster(tmp_path):
    result = assess(STRAYS, reference=dense(), compare=["ward", by_peak], runs=39)
    assert (result.stored.runs == -1).any()
    assert "excluded" in set(result.items["status"])
    result.save(tmp_path)
    token = REGISTRY.create()
    REGISTRY.find(token).load(Source.from_path(tmp_path / "analysis.clustagree"))
    for page in PAGES:
        assert not any(app.error or app.exception for app in every_view(page, token)), page


def test_runs_of_a_method_that_has_changed_are_not_added_to(tmp_path, monkeypatch):
    module = sys.modules[__name__]
    assess(VALUES, reference=by_peak, runs=19).save(tmp_path)
    monkeypatch.setattr(module, "WIDTH", 2)
    again = assess(tmp_path / "analysis.clustagree", reference=by_peak, runs=25)
    np.testing.assert_array_equal(again.runs, assess(VALUES, reference=by_peak, runs=25).runs)


def test_a_failure_in_a_run_is_not_blamed_on_the_data():
    with pytest.raises(InputError, match=r"20 rows .* one of the resampled cohorts"):
        assess(cohort(blobs(60, 50, 3)[0]), items="samples", reference=KMeans(3, init=too_few))


def too_few(values, k, random_state):
    return values[[0, 1, 59]]


def test_minus_one_is_no_class_in_an_array_and_is_pointed_out_elsewhere():
    labels = np.where(np.arange(90) % 4, TRUTH, -1)
    assert assess(VALUES, 3, labels=labels, runs=19).summary["comparisons"]["labels"]["ari"] == 1
    with pytest.warns(InputWarning, match="-1 is taken for a class"):
        assess(VALUES, 3, labels=pd.Series(labels), runs=19)


def test_its_cost_is_measured():
    assert open_study(VALUES, reference=KMeans(3)).plan.seconds_per_run != UNKNOWN_SECONDS


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (KMeans, "an object with fit_predict"),
        (7, "an object with fit_predict"),
        (lambda values: [0, 1], "one label for each of the 90 rows"),
        (lambda values: -np.ones(len(values)), "found no cluster"),
        (lambda values: values[:, 0], "whole numbers or text"),
        (lambda values: (values, by_peak(values)), "and nothing else"),
        (lambda values, k: k, "missing 1 required"),
        (KMeans(200), "KMeans failed when given a matrix of 90 rows"),
    ],
)
def test_a_bad_method_is_explained(method, message):
    with pytest.raises(InputError, match=message):
        assess(VALUES, reference=method, runs=19)


def test_a_compared_method_that_fails_is_a_warning():
    with pytest.warns(InputWarning, match="KMeans could not be compared"):
        assess(VALUES, 3, compare=KMeans(200), runs=19)
