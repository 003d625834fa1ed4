"""Spreading tasks over the cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeVar

from clustagree_core.errors import InputError
from clustagree_core.progress import Progress

Task = TypeVar("Task")
Result = TypeVar("Result")

PROCESS_START_SECONDS = 1.0  # shorter work is quicker without worker processes
UNNOTICED_SECONDS = 0.25  # a pause that other visitors do not mind


@dataclass(frozen=True)
class Workers:
    """Where tasks run. It never affects a result."""

    count: int | None = None  # None: every core
    shared_process: bool = False  # others use this process, so nothing may hold the GIL for long

    def __post_init__(self) -> None:
        if self.count is not None and not 1 <= self.count <= 1024:
            raise InputError(f"The number of workers must be from 1 to 1,024, not {self.count}.")

    @property
    def cores(self) -> int:
        import joblib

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

        if releases_gil:
            config = joblib.parallel_config("threading", n_jobs=self.cores)
        elif seconds < (UNNOTICED_SECONDS if self.shared_process else PROCESS_START_SECONDS):
            config = joblib.parallel_config("sequential")
        else:
            # joblib would run a single worker's tasks in this process.
            count = max(2, self.cores) if self.shared_process else self.cores
            config = joblib.parallel_config("loky", n_jobs=count, inner_max_num_threads=1)
        with config:
            parallel = joblib.Parallel(return_as="generator", batch_size=1)
        wanted = takewhile(lambda _: not progress.stop_requested, tasks)
        with _explaining_lost_workers(), threadpool_limits(1):
            yield from parallel(joblib.delayed(function)(task) for task in wanted)


@contextmanager
def _explaining_lost_workers() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        raise InputError(
            "A worker process was ended from outside, which usually means that memory ran out. "
            "Finished runs are kept. Try again, with fewer workers or fewer items if it recurs."
        ) from None
