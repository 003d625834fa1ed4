"""200 visits to one registry, without a browser. Each prepares new data, and one in 20 runs it."""

from collections.abc import Iterator

import psutil

from benchmarks.stress.visiting import Row
from clustagree_core.loading import load_inputs
from clustagree_core.parallel import Workers
from clustagree_core.server.registry import IN_USE_SECONDS, Registry
from clustagree_core.server.workspace import RUNS
from clustagree_core.settings import Settings
from clustagree_core.simulate import simulate

BUDGET_BYTES = 50 * 10**6


def rows() -> Iterator[Row]:
    registry = Registry(Workers(shared_process=True), BUDGET_BYTES)
    for visit in range(1, 201):
        workspace = registry.find(registry.create())
        assert workspace
        settings = Settings(k=3, runs=200, starts=1, compare=("kmeans",))
        table = simulate(n_times=100, seed=visit)
        workspace.open(load_inputs(table), settings)
        if visit % 20 == 1:
            workspace.start_runs()
            assert workspace.jobs[RUNS].ended.wait(60)
            assert not workspace.jobs[RUNS].error
        workspace.last_seen -= IN_USE_SECONDS  # as if five minutes had passed
        if visit in (1, 25, 50, 100, 150, 200):
            megabytes = psutil.Process().memory_info().rss / 1e6
            yield {"Visits": visit, "Workspaces": len(registry), "Process, MB": megabytes}
