"""Spreading tasks over the cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, TypeVar

from clustagree_core.errors import InputError, WorkerLostError
from clustagree_core.progress import Progress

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
        if self.count is not None and not 1 <= self.count <= 1024:
            raise InputError(f"The number of workers must be from 1 to 1,024, not {self.count}.")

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
        from joblib.externals.loky import ProcessPoolExecutor

        with _explaining_lost_workers(), ProcessPoolExecutor(1) as executor:
            result: Result = executor.submit(function).result()
        return result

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
        """Results in the tasks' order. After a stop, only those of tasks already handed out.

        `seconds` is a rough total for all tasks on one core.
        """
        import joblib
        from threadpoolctl import threadpool_limits

        wanted = takewhile(lambda _: not progress.stop_requested, tasks)
        with _explaining_lost_workers(), threadpool_limits(1), ExitStack() as connections:
            if self.scheduler:
                client = connections.enter_context(_connect(self.scheduler))
                backend = {
                    "backend": "dask",
                    "client": client,
                    "wait_for_workers_timeout": DASK_WAIT_SECONDS,
                }
            else:
                backend = self._local_backend(releases_gil, seconds)
            with joblib.parallel_config(**backend):
                parallel = joblib.Parallel(return_as="generator", batch_size=1)
            yield from parallel(joblib.delayed(function)(task) for task in wanted)

    def _local_backend(self, releases_gil: bool, seconds: float) -> dict[str, Any]:
        if releases_gil:
            return {"backend": "threading", "n_jobs": self.cores}
        if seconds < (UNNOTICED_SECONDS if self.shared_process else PROCESS_START_SECONDS):
            return {"backend": "sequential"}
        # joblib would run a single worker's tasks in this process.
        count = max(2, self.cores) if self.shared_process else self.cores
        return {"backend": "loky", "n_jobs": count, "inner_max_num_threads": 1}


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
