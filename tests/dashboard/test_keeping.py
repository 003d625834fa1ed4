"""Workspaces on disk."""

import os
import stat
import time

import numpy as np
import pytest

from clustagree_core._support.parallel import Workers
from clustagree_core.api import open_study
from clustagree_core.pipeline.study import RUNS
from clustagree_core.progress import Progress
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table import Layout
from clustagree_core.server import registry
from clustagree_core.server.registry import Registry
from clustagree_core.server.store import Store
from clustagree_core.studies.simulated_data import simulate
from tests.dashboard.launched import until

TABLE = Source("genes.csv", simulate().to_csv().encode())


def server(folder, memory=10**9, **limits):
    return Registry(Workers(1), memory, store=Store(folder, **limits))


def visit(workspaces, browser="mine", source=TABLE, **options):
    workspace = workspaces.find(token := workspaces.create(browser))
    workspace.load(source)
    workspace.change(**{"runs": 40} | options)
    workspace.study.run(Progress())
    workspace.save()
    return token, workspace


def test_a_restart_brings_back_the_results_the_history_and_the_file(tmp_path):
    token, before = visit(server(tmp_path), k=4)
    before.rename_clusters({0: "early"})
    items = before.study.analysis().items
    before.change(k=5)
    before.save()
    after = server(tmp_path).find(token)
    assert after.study.settings.k == 5
    after.undo()
    assert after.study.analysis().items.equals(items)
    after.read_again(Layout(columns=("t1", "t2", "t3")))
    assert after.study.inputs.table.columns == ("t1", "t2", "t3")


def test_runs_that_were_cut_short_go_on_to_the_unbroken_result(tmp_path):
    token, workspace = visit(first := server(tmp_path), starts=50)
    workspace.change(runs=3000)
    workspace.start_runs()
    until(lambda: len(workspace.study.runs) > 40)
    first.close(60)
    assert len(workspace.study.runs) < 3000
    after = server(tmp_path).find(token)
    assert after.jobs[RUNS].ended.wait(120)
    whole = open_study(simulate(), 6, starts=50, runs=3000)
    whole.run(Progress())
    np.testing.assert_array_equal(after.study.runs, whole.runs)


def test_another_visitor_sends_a_result_to_disk_and_never_ends_a_job(tmp_path):
    workspaces = server(tmp_path, memory=4_000_000)
    _, first = visit(workspaces, runs=6000, starts=1)
    runs = first.study.runs.copy()
    _, second = visit(workspaces, "other", runs=40, starts=500, k=3)
    second.change(runs=6000)
    second.start_runs()
    assert first.nbytes < 100_000
    second.last_seen -= registry.IN_USE_SECONDS + 1
    with pytest.raises(Exception, match="more than is free"):
        _ = first.study
    assert not second.jobs[RUNS].progress.stop_requested
    second.stop_all()
    until(lambda: not second.is_busy)
    np.testing.assert_array_equal(first.study.runs, runs)


def test_a_browser_lists_its_own_analyses_and_deleting_one_leaves_the_others(tmp_path):
    workspaces = server(tmp_path)
    _, workspace = visit(workspaces)
    workspace.load(Source("other.csv", simulate(seed=1).to_csv().encode()))
    workspace.save()
    newer, older = workspaces.recent("mine")
    assert [(r.record.title, r.n_runs) for r in (newer, older)] == [
        ("other.csv", 0),
        ("genes.csv", 40),
    ]
    assert workspaces.recent("theirs") == []
    workspace.delete(newer.record.analysis)
    assert workspace.study is None
    workspace.reopen(older.record.analysis)
    assert len(workspace.study.runs) == 40
    workspace.delete(older.record.analysis)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(os.name != "posix", reason="Windows guards the user's folder in another way")
def test_only_the_owner_can_read_it(tmp_path):
    visit(server(root := tmp_path / "data"))
    assert {stat.S_IMODE(path.stat().st_mode) for path in (root, *root.rglob("*"))} == {
        0o700,
        0o600,
    }


def test_the_expired_and_then_the_oldest_are_removed(tmp_path):
    for age, name in enumerate("abc"):
        folder = visit(server(tmp_path), name)[1].timeline.archive.folder
        os.utime(folder, (time.time() - 20 * age * 86400,) * 2)
    size = sum(file.stat().st_size for file in folder.iterdir())
    (tmp_path / "not ours").mkdir()
    for budget, left in ((10**9, "ab"), (1.5 * size, "a")):
        (workspaces := server(tmp_path, budget_bytes=budget)).keep_house()
        assert "".join(name for name in "abc" if workspaces.recent(name)) == left
    assert (tmp_path / "not ours").exists()


def test_work_that_cannot_be_saved_says_so_and_stays_in_memory(tmp_path):
    _, workspace = visit(server(tmp_path, budget_bytes=1000))
    assert "not being kept on disk" in workspace.keeper.warning
    workspace.release(present_too=True)
    assert len(workspace.study.runs) == 40


@pytest.mark.parametrize("token", ["*", "?" * 32, "../x", ""])
def test_only_the_whole_token_finds_a_workspace(tmp_path, token):
    visit(server(tmp_path))
    assert server(tmp_path).find(token) is None
