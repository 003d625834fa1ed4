"""A Dask cluster on loopback gives what a local run gives."""

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

from clustagree_core import InputError, assess
from clustagree_core.api import open_study
from clustagree_core.progress import Progress
from clustagree_core.studies.simulated_data import simulate


@pytest.fixture(scope="module")
def client():
    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as own,
    ):
        yield own


@pytest.mark.parametrize(("reference", "runs"), [("kmeans", 8000), ("average", 300)])
def test_results_are_identical_even_if_a_worker_is_killed_half_way(client, reference, runs):
    options = {"k": 9, "reference": reference, "runs": runs}
    client.wait_for_workers(2)
    victims = list(client.run(lambda: psutil.Process().pid).values())[:1]

    def kill_half_way(progress):
        if victims and progress.total and progress.fraction >= 0.4:
            psutil.Process(victims.pop()).kill()

    study = open_study(simulate(), scheduler=client.scheduler.address, **options)
    study.run(Progress(on_change=kill_half_way))
    assert not victims
    # The killed worker may still be listed.
    executed = client.run(lambda dask_worker: dask_worker.state.executed_count, on_error="ignore")
    assert sum(executed.values()) > 0
    np.testing.assert_array_equal(study.runs, assess(simulate(), **options).runs)


def test_workers_are_used_as_they_arrive():
    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=0, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as own,
    ):

        def add_workers(progress):
            if progress.total and not progress.done:
                cluster.scale(1)  # returns at once, so the runs begin with none
            elif progress.total and len(own.nthreads()) < 2:
                cluster.scale(2)
                own.wait_for_workers(2)

        study = open_study(simulate(), 9, scheduler=cluster.scheduler_address, runs=30_000)
        study.run(Progress(on_change=add_workers))
        executed = own.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(study.runs) == 30_000
    assert [count > 1 for count in executed.values()] == [True, True]


def test_a_wrong_address_is_explained():
    with pytest.raises(InputError, match="No Dask scheduler answers"):
        assess(simulate(), 9, scheduler="nonsense://127.0.0.1:1", runs=19)
