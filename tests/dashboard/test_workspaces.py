import threading

import pytest

from clustagree_core import InputError
from clustagree_core._support.parallel import Workers
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.study import RUNS
from clustagree_core.progress import Progress
from clustagree_core.read.arguments import load_inputs
from clustagree_core.server import registry
from clustagree_core.server.changes import problem_with
from clustagree_core.server.examples import EXAMPLES
from clustagree_core.server.jobs import Job, JobQueue
from clustagree_core.server.registry import Registry
from clustagree_core.studies.simulated_data import simulate

PATIENCE = 120


def opened(workspaces, genes=443, **options):
    token = workspaces.create()
    workspace = workspaces.find(token)
    workspace.open(load_inputs(simulate()[:genes]), Settings(k=3, **options))
    return token, workspace


def test_the_queue_is_ordered_and_bounded_and_outlives_a_failure():
    queue, gate, order = JobQueue(max_waiting=2), threading.Event(), []
    jobs = [
        Job("first", lambda _: gate.wait(PATIENCE) / 0),
        Job("second", lambda _: order.append("second")),
        Job("third", lambda _: order.append("third")),
    ]
    for job in jobs:
        queue.submit(job)
    with pytest.raises(InputError, match="busy"):
        queue.submit(Job("fourth", print))
    assert [queue.jobs_ahead(job) for job in jobs] == [0, 1, 2]
    queue.stop(jobs[1])
    assert not jobs[1].active
    assert queue.jobs_ahead(jobs[2]) == 1
    gate.set()
    assert jobs[2].ended.wait(PATIENCE)
    assert order == ["third"]
    assert "ZeroDivisionError" in jobs[0].error


def test_a_double_click_starts_one_job_and_a_changed_setting_stops_it():
    _, workspace = opened(Registry(Workers(1)), runs=500_000, starts=500)
    workspace.start_runs()
    job = workspace.jobs[RUNS]
    workspace.start_runs()
    assert workspace.jobs[RUNS] is job
    workspace.change(alpha=0.1)
    assert not job.progress.stop_requested
    workspace.change(k=4)
    assert job.ended.wait(PATIENCE)
    assert len(workspace.study.runs) == 0


def test_an_impossible_k_is_refused_and_changes_nothing():
    _, workspace = opened(Registry(Workers(1)), genes=10)
    study = workspace.study
    with pytest.raises(InputError, match="at most 10"):
        workspace.change(k=11)
    assert workspace.study is study


def test_an_unused_workspace_makes_room_but_one_in_use_does_not():
    workspaces = Registry(Workers(1), budget_bytes=10_000_000)
    token, holding = opened(workspaces, runs=15_000)
    _, wanting = opened(workspaces, runs=15_000)
    holding.study.run(Progress())
    with pytest.raises(InputError, match="more than is free"):
        wanting.start_runs()
    holding.last_seen -= registry.IN_USE_SECONDS + 1
    wanting.start_runs()
    assert wanting.jobs[RUNS].ended.wait(PATIENCE)
    assert workspaces.find(token) is None


def test_an_idle_workspace_is_released_once_its_job_has_ended():
    workspaces = Registry(Workers(1), budget_bytes=10**9)
    token, workspace = opened(workspaces, runs=500_000, starts=500)
    workspace.start_runs()
    for left in (1, 0):
        workspace.last_seen -= registry.IDLE_SECONDS + 1
        workspaces.keep_house()
        assert len(workspaces) == left
        workspace.stop_all()
        assert workspace.jobs[RUNS].ended.wait(PATIENCE)
    assert workspaces.find(token) is None


def test_work_starts_unasked_neither_over_another_tabs_nor_after_its_own_stop():
    _, workspace = opened(Registry(Workers(1)))
    gate = threading.Event()
    assert workspace.may_start_unasked("sweep", "one")
    workspace.start("sweep", "one", lambda _: gate.wait(PATIENCE))
    assert not workspace.may_start_unasked("sweep", "another")
    workspace.stop("sweep")
    gate.set()
    assert workspace.jobs["sweep"].ended.wait(PATIENCE)
    assert not workspace.may_start_unasked("sweep", "one")
    assert workspace.may_start_unasked("sweep", "another")


def test_a_visitors_own_analysis_outlasts_any_number_of_examples():
    _, workspace = opened(Registry(Workers(1)), runs=40)
    workspace.study.run(Progress())
    own = workspace.study.inputs
    for example in EXAMPLES:
        workspace.open(example.inputs(), example.settings.changed(runs=20))
        workspace.study.run(Progress())
    for _ in EXAMPLES:
        workspace.undo()
    assert workspace.study.inputs is own
    assert len(workspace.study.runs) == 40


def test_a_sheet_may_pass_through_a_state_that_cannot_be_analysed():
    _, workspace = opened(Registry(Workers(1)))
    workspace.edit_sheet({row: {"include": False} for row in range(8)})
    assert "at least 3 values" in problem_with(workspace.study)
    workspace.edit_sheet({0: {"include": True}})
    assert workspace.study.prepared.features.names == ["t1", "t9", "t10"]


def test_runs_leave_only_under_the_memory_budget():
    def run_three(budget):
        _, workspace = opened(Registry(Workers(1), budget_bytes=budget), runs=3000, starts=1)
        for k in (3, 4, 2):
            workspace.change(k=k)
            workspace.start_runs()
            assert workspace.jobs[RUNS].ended.wait(PATIENCE)
        return [len(workspace.study.changed(k=k).runs) for k in (3, 4, 2)]

    assert run_three(10**9) == [3000, 3000, 3000]
    assert run_three(3_500_000) == [0, 3000, 3000]
