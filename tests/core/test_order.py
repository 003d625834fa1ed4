"""The user's order of the clusters changes their numbers, and nothing else."""

import numpy as np
import pytest

from clustagree_core import assess
from clustagree_core.api import open_study
from clustagree_core.errors import InputError
from clustagree_core.server.examples import EXAMPLES
from clustagree_core.server.process import REGISTRY
from tests.core.datasets import blobs, frame
from tests.dashboard.test_pages import workspace_with

TABLE = frame(blobs(90, 6, 4, noise=0.9, seed=3)[0])
OPTIONS = {"runs": 40, "workers": 1, "names": ["3=late"]}


@pytest.mark.parametrize("perturbation", ["noise", "resample"])
def test_everything_follows_the_order(perturbation):
    before = assess(TABLE, 4, perturbation=perturbation, **OPTIONS)
    after = assess(TABLE, 4, perturbation=perturbation, order="3,1", **OPTIONS)
    numbers = {3: 1, 1: 2, 2: 3, 4: 4}
    for column in ("cluster", "pam.cluster"):
        assert after.items[column].tolist() == before.items[column].map(numbers).tolist()
    for column in ("cluster_name", "status", "pam.flag"):
        assert after.items[column].tolist() == before.items[column].tolist()
    assert np.allclose(after.items["stability"], before.items["stability"])
    assert np.array_equal(after.runs, before.runs)
    assert after.reference.name_of(0) == "1 (late)"
    assert after.summary["separation"] == [before.summary["separation"][c] for c in (2, 0, 1, 3)]
    groups = sorted(sorted(map(numbers.get, group)) for group in before.summary["groups"])
    assert sorted(after.summary["groups"]) == groups


def test_a_saved_order_keeps_its_runs_and_leaves_with_its_clusters(tmp_path):
    saved = assess(TABLE, 4, order=[4, 3, 2, 1], **OPTIONS)
    saved.save(tmp_path)
    study = open_study(path := tmp_path / "analysis.clustagree")
    assert study.analysis().items.equals(saved.items)
    assert study.separation == saved.separation
    assert len(open_study(path, order="2").runs) == 40
    assert open_study(path, k=3).settings.order is None


@pytest.mark.parametrize("order", ["1,1", "0", "a,b", "5,1", "1.5"])
def test_a_bad_order_is_refused(order):
    with pytest.raises(InputError, match="order"):
        open_study(TABLE, 4, order=order)


def test_a_workspace_names_the_cluster_that_is_shown():
    workspace = REGISTRY.find(workspace_with(EXAMPLES[1], run=True))
    runs = len(workspace.study.runs)
    workspace.change(order="3")
    workspace.rename_clusters({0: "late"})
    workspace.change(order=None)
    assert (workspace.study.reference.cluster_names, len(workspace.study.runs)) == (
        {2: "late"},
        runs,
    )
    workspace.change(order="9")
    workspace.change(k=4)
    assert workspace.study.settings.order is None


def test_a_saved_analysis_takes_names_and_an_order_by_the_numbers_that_it_shows(tmp_path):
    saved = assess(TABLE, 4, order="3,1,4", **OPTIONS)
    saved.save(tmp_path)
    path, shown = tmp_path / "analysis.clustagree", saved.items["cluster"]
    named = assess(path, names=["2=early"]).items
    assert named["cluster"].equals(shown)
    assert named["cluster_name"].tolist() == [{1: "late", 2: "early"}.get(c, "") for c in shown]
    moved = assess(path, order="2").items["cluster"]
    assert moved.tolist() == shown.map({2: 1, 1: 2, 3: 3, 4: 4}).tolist()
    assert assess(path, names=[]).reference.cluster_names == {}
