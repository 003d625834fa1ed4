"""Jobs that share the server: taking turns, stopping, and losing a worker."""

import threading
import time
from functools import partial

import numpy as np
import psutil
import pytest

from clustagree_core import InputError
from clustagree_core._support.parallel import Workers
from clustagree_core.api import open_study
from clustagree_core.progress import Progress
from clustagree_core.server.jobs import Job, JobQueue
from clustagree_core.server.registry import Registry
from clustagree_core.server.workspace import RUNS
from clustagree_core.studies.simulated_data import simulate
from tests.dashboard.launched import until, workers_of
from tests.dashboard.test_workspaces import PATIENCE, opened

SHARED = Workers(2, shared_process=True)


def finish(queue, *works):
    """Jobs that are all in the queue before any starts."""
    gate = threading.Event()
    jobs = [Job("", work) for work in (lambda _: gate.wait(PATIENCE), *works)]
    for job in jobs:
        queue.submit(job)
    gate.set()
    assert all(job.ended.wait(PATIENCE) and not job.error for job in jobs)


def test_the_bar_does_not_empty_for_a_stage_that_cannot_be_counted():
    progress = Progress()
    progress.begin("Clustering", total=4, done=1)
    progress.advance(3)
    progress.begin("Scoring")
    assert (progress.fraction, str(progress)) == (1, "Scoring")
    progress.begin("Clustering", total=8, done=2)
    assert progress.fraction == 0.25


def test_jobs_take_turns():
    order = []

    def work(letters, progress):
        for letter in letters:
            order.append(letter)
            progress.advance()

    finish(JobQueue(turn_seconds=0), *(partial(work, each) for each in ("aaaa", "b", "cc")))
    assert "".join(order) == "abcacaa"


def test_jobs_that_take_turns_on_the_same_runs_get_the_unbroken_result():
    shared, whole = (open_study(simulate(), k=9, runs=200) for _ in range(2))
    finish(JobQueue(turn_seconds=0), shared.changed(runs=70).run, shared.run)
    whole.run(Progress())
    np.testing.assert_array_equal(shared.runs, whole.runs)


def test_a_job_that_has_given_way_stops_without_waiting_for_its_turn():
    queue, gate = JobQueue(turn_seconds=0), threading.Event()

    def endless(progress):
        while not progress.stop_requested:
            progress.advance()

    queue.submit(long := Job("", endless))
    queue.submit(other := Job("", lambda _: gate.wait(PATIENCE)))
    until(lambda: queue.jobs_ahead(long) == 1)
    queue.stop(long)
    assert long.ended.wait(PATIENCE)
    assert other.active
    gate.set()


@pytest.mark.parametrize("many", [False, True], ids=["one clustering", "runs"])
def test_stop_ends_a_task_that_would_take_an_hour(many, tmp_path):
    def slow(_=None):
        (tmp_path / "began").touch()
        time.sleep(3600)

    def work(progress):
        if many:
            SHARED.gather(slow, range(9), releases_gil=False, seconds=9, progress=progress)
        else:
            SHARED.call(slow, releases_gil=False, seconds=9)

    queue = JobQueue()
    queue.submit(job := Job("", work))
    until((tmp_path / "began").exists)
    queue.stop(job)
    assert job.ended.wait(PATIENCE)
    assert not job.error


def test_a_worker_lost_while_idle_is_replaced_unnoticed():
    def absolutes():
        return SHARED.gather(abs, [-1, -2], releases_gil=False, seconds=9, progress=Progress())

    absolutes()
    for worker in workers_of(psutil.Process()):
        worker.kill()
    assert absolutes() == [1, 2]


def test_start_just_after_stop_starts_again_and_another_count_is_run_to():
    _, workspace = opened(Registry(Workers(1)), runs=500_000, starts=500)
    workspace.start_runs()
    first = workspace.jobs[RUNS]
    until(lambda: len(workspace.study.runs))
    workspace.stop(RUNS)
    workspace.start_runs()
    second = workspace.jobs[RUNS]
    assert second is not first
    workspace.change(runs=100)
    assert second.progress.stop_requested
    until(lambda: not workspace.is_busy)
    assert len(workspace.study.runs) == 100


def test_waiting_jobs_count_against_the_memory():
    workspaces, gate = Registry(Workers(1), budget_bytes=10_000_000), threading.Event()
    (_, first), (_, second) = (opened(workspaces, runs=15_000) for _ in range(2))
    first.start("other", "", lambda _: gate.wait(PATIENCE))
    first.start_runs()
    first.start_runs()  # a double click is not counted twice
    with pytest.raises(InputError, match="more than is free"):
        second.start_runs()
    first.stop_all()
    gate.set()
    second.start_runs()
    workspaces.close(PATIENCE)
    assert not second.jobs[RUNS].active
