"""One seed, one result: whatever the workers, stops and earlier work."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from clustagree_core._support import parallel
from clustagree_core._support.cache import Cache
from clustagree_core.api import open_study
from clustagree_core.perturb.plan import RunPlan
from clustagree_core.progress import Progress
from tests.core.datasets import waves, with_classes

TABLE = with_classes(*waves(61, 7, 4, noise=0.9))


def new_study(table=TABLE, **options):
    defaults = {"k": 4, "compare": "pam", "labels": "known", "runs": 100, "workers": 1}
    return open_study(table, **defaults | options)


def finish(study):
    study.run(Progress())
    return study.analysis()


def assert_same(first, second):
    np.testing.assert_array_equal(first.runs, second.runs)
    assert first.summary == second.summary
    assert_frame_equal(first.items, second.items, check_exact=True)


@pytest.mark.parametrize("reference", ["kmeans", "pam", "average"])
def test_one_worker_or_two(reference, monkeypatch):
    monkeypatch.setattr(parallel, "PROCESS_START_SECONDS", 0)  # processes, however brief the work
    assert_same(*(finish(new_study(reference=reference, workers=count)) for count in (1, 2)))


@pytest.mark.parametrize(("reference", "workers"), [("kmeans", 1), ("kmeans", 2), ("pam", 1)])
def test_stop_and_resume(reference, workers, monkeypatch):
    whole = finish(new_study(reference=reference))
    stopped, run = threading.Event(), RunPlan.run

    def stop_early(progress):
        if progress.done >= 25:
            progress.stop_requested = True
            stopped.set()

    def wait_halfway(plan, runs):  # or the workers could finish before they hear of the stop
        assert runs.start < 50 or stopped.wait(60)
        return run(plan, runs)

    monkeypatch.setattr(RunPlan, "run", wait_halfway)
    monkeypatch.setattr("clustagree_core.perturb.runner.TASK_SECONDS", 0)  # one run to a task
    study = new_study(reference=reference, workers=workers)
    study.run(Progress(on_change=stop_early))
    kept = study.analysis().summary["runs"]
    assert 25 <= kept < 100
    np.testing.assert_array_equal(study.runs, whole.runs[:kept])
    assert_same(finish(study), whole)


def test_adding_runs_equals_asking_for_them_at_once():
    study = new_study(runs=37)
    finish(study)
    assert len(study.overall_so_far()) == 37
    longer, whole = study.changed(runs=100), finish(new_study())
    assert len(longer.runs) == 37
    assert_same(finish(longer), whole)
    np.testing.assert_array_equal(longer.overall_so_far(), whole.baseline.overall)


@pytest.mark.parametrize(
    "change",
    [
        {"k": 3},
        {"reference": "pam"},
        {"reference": "kmeans:k=5"},
        {"starts": 1},
        {"sigma": 0.1},
        {"seed": 1},
        {"standardize": False},
        {"ordered": False},
    ],
    ids=str,
)
def test_a_setting_behind_the_runs_discards_them(change):
    study = new_study()
    before, changed = finish(study), study.changed(**change)
    assert len(changed.runs) == 0
    assert_same(finish(changed), finish(new_study(**change)))
    assert (changed.runs != before.runs).any()


@pytest.mark.parametrize(
    "change",
    [{"alpha": 0.1}, {"alpha": 0.2}, {"weights": "equal"}, {"compare": "pam:k=3"}, {"runs": 50}],
    ids=str,
)
def test_other_settings_are_answered_from_the_stored_runs(change):
    study = new_study()
    finish(study)
    assert_same(study.changed(**change).analysis(), finish(new_study(**change)))


def test_allowing_more_gaps_is_not_answered_from_the_cache():
    table = TABLE.copy()
    table.iloc[30, 2:4] = np.nan
    study = new_study(table)
    assert finish(study).summary["n_items"] == 60
    assert_same(finish(study.changed(max_missing=0.5)), finish(new_study(table, max_missing=0.5)))


@pytest.mark.parametrize(("column", "cell", "runs_kept"), [("3h", 0.123, 0), ("known", "x", 100)])
def test_editing_one_cell_invalidates_what_depends_on_it(column, cell, runs_kept):
    table, cache = TABLE.copy(), Cache()
    before = finish(replace(new_study(table), cache=cache))
    table.loc["g30", column] = cell
    edited = replace(new_study(table), cache=cache)
    assert len(edited.runs) == runs_kept
    assert_same(finish(edited), finish(new_study(table)))
    assert edited.analysis().summary != before.summary
