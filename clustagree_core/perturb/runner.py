"""Carrying out a plan's runs, and keeping them."""

import threading
from collections.abc import Iterator

import numpy as np

from clustagree_core._support.arrays import Ints
from clustagree_core._support.parallel import Workers
from clustagree_core.perturb.plan import RunPlan
from clustagree_core.progress import Progress

TASK_SECONDS = 0.1  # long enough to hide a task's overhead, short enough to stop at once


class RunStore:
    """The labels of a plan's first so many runs. Other threads may read it while it grows.

    Labels are kept, not scores: another alpha, method or subset of items then needs no new run.
    """

    def __init__(self, labels: Ints, sigma: float | None) -> None:
        self.sigma = sigma  # the noise estimate that these runs were made with
        self._buffer = labels
        self._count = len(self._buffer)
        self._growing = threading.Lock()

    @property
    def labels(self) -> Ints:
        """Runs x items."""
        count = self._count  # read first, since another thread may swap in a longer buffer
        return self._buffer[:count]

    def extend(self, plan: RunPlan, total: int, workers: Workers, progress: Progress) -> None:
        """Run until there are `total` runs. A stop or an error keeps those that finished."""
        with self._growing:
            if total > len(self._buffer):
                longer = np.empty((total, self._buffer.shape[1]), self._buffer.dtype)
                longer[: self._count] = self.labels
                self._buffer = longer
        done = min(total, self._count)
        progress.begin(f"Clustering {plan.model.runs}", total, done)
        for labels in run_in_blocks(plan, range(done, total), workers, progress):
            # Two jobs may take turns on one store. Their runs are equal, so either may write.
            with self._growing:
                self._buffer[done : done + len(labels)] = labels
                done += len(labels)
                self._count = max(self._count, done)
            progress.advance(len(labels))


def run_in_blocks(
    plan: RunPlan, runs: range, workers: Workers, progress: Progress
) -> Iterator[Ints]:
    even_share = -(-len(runs) // (4 * workers.cores))
    size = max(1, min(int(TASK_SECONDS / plan.seconds_per_run), even_share))
    return workers.map(
        plan.run,
        (runs[start : start + size] for start in range(0, len(runs), size)),
        releases_gil=plan.choice.method.releases_gil,
        seconds=plan.seconds_per_run * len(runs),
        progress=progress,
    )
