"""Spreading tasks over the cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import takewhile

from clustagree_core._support.parallel import cluster
from clustagree_core._support.parallel.processes import process_pool
from clustagree_core.errors import InputError, WorkerLostError
from clustagree_core.progress import CURRENT, Progress, StoppedError

PROCESS_START_SECONDS = 1.0  # shorter work is quicker without worker processes
UNNOTICED_SECONDS = 0.25  # a pause that other visitors do not mind


@dataclass(frozen=True)
class Workers:
    """Where tasks run. It never affects a result."""

    count: int | None = None  # None: every core
    shared_process: bool = False  # others use this process, so nothing may hold the GIL for long
    scheduler: str | None = None  # the address of a Dask cluster, whose workers are used instead

    def __post_init__(self) -> None:
        if self.count is not None and self.count not in range(1, 1025):
            raise InputError(f"The number of workers must be from 1 to 1,024, not {self.count!r}.")

    @property
    def cores(self) -> int:
        import joblib

        if self.scheduler:
            return max(1, cluster.threads_at(self.scheduler))
        return self.count or int(joblib.cpu_count())

    def call[Result](
        self, function: Callable[[], Result], *, releases_gil: bool, seconds: float
    ) -> Result:
        """One task, now. It has a process of its own if it would hold up other visitors."""
        if releases_gil or not self.shared_process or seconds < UNNOTICED_SECONDS:
            return function()
        with _explaining_lost_workers(), process_pool(1) as pool:
            return _result(pool.submit(function), CURRENT.get() or Progress())

    def gather[Task, Result](
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        *,
        releases_gil: bool,
        seconds: float,
        progress: Progress,
    ) -> list[Result]:
        """Every result of `map`, each counted as one step of progress; or `StoppedError`."""
        results = []
        for result in self.map(
            function, tasks, releases_gil=releases_gil, seconds=seconds, progress=progress
        ):
            results.append(result)
            progress.advance()
        progress.raise_if_stopped()
        return results

    def map[Task, Result](
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        *,
        releases_gil: bool,
        seconds: float,
        progress: Progress,
    ) -> Iterator[Result]:
        """Results in the tasks' order. After a stop, only those that were all but finished.

        `seconds` is a rough total for all tasks on one core.
        """
        from threadpoolctl import threadpool_limits

        wanted = takewhile(lambda _: not progress.stop_requested, tasks)
        with _explaining_lost_workers(), threadpool_limits(1), suppress(StoppedError):
            if self.scheduler:
                with cluster.Pool(self.scheduler, function, progress) as remote:
                    yield from _in_order(remote.submit, wanted, remote.ahead, progress)
            elif self._worth_a_pool(releases_gil, seconds):
                ahead = 2 * self.cores
                with (ThreadPoolExecutor if releases_gil else process_pool)(self.cores) as pool:
                    yield from _in_order(
                        lambda task: pool.submit(function, task), wanted, lambda: ahead, progress
                    )
            else:
                yield from map(function, wanted)

    def _worth_a_pool(self, releases_gil: bool, seconds: float) -> bool:
        if self.shared_process and not releases_gil:
            return seconds >= UNNOTICED_SECONDS
        return self.cores > 1 and (releases_gil or seconds >= PROCESS_START_SECONDS)


def _in_order[Task, Result](
    submit: Callable[[Task], Future[Result]],
    tasks: Iterable[Task],
    ahead: Callable[[], int],
    progress: Progress,
) -> Iterator[Result]:
    """Tasks are handed out only as results are taken, so a caller that pauses frees the cores."""
    pending: deque[Future[Result]] = deque()
    for task in tasks:
        pending.append(submit(task))
        if len(pending) > ahead():
            yield _result(pending.popleft(), progress)
    for future in pending:
        yield _result(future, progress)


def _result[Result](future: Future[Result], progress: Progress) -> Result:
    while not wait([future], UNNOTICED_SECONDS).done:
        progress.raise_if_stopped()
    return future.result()


@contextmanager
def _explaining_lost_workers() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        raise WorkerLostError(
            "A worker process was ended from outside, which usually means that memory ran out. "
            "Finished runs are kept. Try again, with fewer workers or fewer items if it recurs."
        ) from None
