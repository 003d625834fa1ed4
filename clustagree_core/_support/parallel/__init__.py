"""Spreading tasks over the cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, TypeVar

from clustagree_core._support.parallel.processes import process_pool
from clustagree_core.errors import InputError, WorkerLostError
from clustagree_core.progress import CURRENT, Progress, StoppedError

Task = TypeVar("Task")
Result = TypeVar("Result")

PROCESS_START_SECONDS = 1.0  # shorter work is quicker without worker processes
DASK_WAIT_SECONDS = 600  # for the first worker: a batch system may be slow to start it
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
            with _connect(self.scheduler) as client:
                return max(1, sum(client.nthreads().values()))
        return self.count or int(joblib.cpu_count())

    def call(self, function: Callable[[], Result], *, releases_gil: bool, seconds: float) -> Result:
        """One task, now. It has a process of its own if it would hold up other visitors."""
        if releases_gil or not self.shared_process or seconds < UNNOTICED_SECONDS:
            return function()
        with _explaining_lost_workers(), process_pool(1) as pool:
            return _result(pool.submit(function), CURRENT.get() or Progress())

    def gather(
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

    def map(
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
                yield from _on_cluster(self.scheduler, function, wanted)
            elif self._worth_a_pool(releases_gil, seconds):
                with (ThreadPoolExecutor if releases_gil else process_pool)(self.cores) as pool:
                    yield from _in_order(pool, function, wanted, 2 * self.cores, progress)
            else:
                yield from map(function, wanted)

    def _worth_a_pool(self, releases_gil: bool, seconds: float) -> bool:
        if self.shared_process and not releases_gil:
            return seconds >= UNNOTICED_SECONDS
        return self.cores > 1 and (releases_gil or seconds >= PROCESS_START_SECONDS)


def _in_order(
    pool: Executor,
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    ahead: int,
    progress: Progress,
) -> Iterator[Result]:
    """Tasks are handed out only as results are taken, so a caller that pauses frees the cores."""
    pending: deque[Future[Result]] = deque()
    for task in tasks:
        pending.append(pool.submit(function, task))
        if len(pending) > ahead:
            yield _result(pending.popleft(), progress)
    for future in pending:
        yield _result(future, progress)


def _result(future: Future[Result], progress: Progress) -> Result:
    while not wait([future], UNNOTICED_SECONDS).done:
        progress.raise_if_stopped()
    return future.result()


def _on_cluster(
    address: str, function: Callable[[Task], Result], tasks: Iterable[Task]
) -> Iterator[Result]:
    import joblib

    with _connect(address) as client:
        patience = {"wait_for_workers_timeout": DASK_WAIT_SECONDS}
        with joblib.parallel_config(backend="dask", client=client, **patience):
            parallel = joblib.Parallel(return_as="generator", batch_size=1)
        yield from parallel(joblib.delayed(function)(task) for task in tasks)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A scheduler needs Dask. Install it with: pip install "distributed"'
        ) from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Check its address. ({error})"
        ) from None


@contextmanager
def _explaining_lost_workers() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        raise WorkerLostError(
            "A worker process was ended from outside, which usually means that memory ran out. "
            "Finished runs are kept. Try again, with fewer workers or fewer items if it recurs."
        ) from None
