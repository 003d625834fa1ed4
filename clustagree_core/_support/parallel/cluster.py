"""A Dask cluster, whose workers may come and go."""

import secrets
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from typing import Any, Self

from clustagree_core.errors import InputError
from clustagree_core.progress import Progress

WAIT_SECONDS = 600  # for the first worker: a batch system may be slow to start it
RECOUNT_SECONDS = 0.5


class Pool:
    """Applies one function, which holds the data and so is sent only once."""

    def __init__(self, address: str, function: Callable[[Any], Any], progress: Progress) -> None:
        self._address, self._function, self._progress = address, function, progress
        self._threads, self._counted = 0, -RECOUNT_SECONDS
        self._in_flight: set[Any] = set()  # Dask cancels a task once nothing refers to it

    def __enter__(self) -> Self:
        self._client = _connect(self._address)
        try:
            self._await_a_worker()
            # As a task, not scattered: the scheduler can then make it again if a worker dies.
            key = f"work-{secrets.token_hex(8)}"
            self._sent = self._client.submit(_first, _Held(self._function), key=key)
        except BaseException:
            self._client.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def ahead(self) -> int:
        """How many tasks keep the present workers busy."""
        if time.monotonic() > self._counted + RECOUNT_SECONDS:
            self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return 3 * max(self._threads, 1)

    def submit(self, task: Any) -> Future[Any]:
        from distributed import KilledWorker

        def finish(remote: Any) -> None:
            try:
                local.set_result(remote.result())
            except BaseException as error:  # raised again where the result is taken
                lost = isinstance(error, KilledWorker)
                local.set_exception(BrokenExecutor() if lost else error)
            self._in_flight.discard(remote)

        local: Future[Any] = Future()
        self._in_flight.add(
            remote := self._client.submit(_apply, self._sent, _Held(task), pure=False)
        )
        remote.add_done_callback(finish)
        return local

    def _await_a_worker(self) -> None:
        deadline = time.monotonic() + WAIT_SECONDS
        while not self._client.nthreads():
            self._progress.raise_if_stopped()
            if time.monotonic() > deadline:
                raise InputError(f"No worker joined {self._address} in {WAIT_SECONDS} seconds.")
            time.sleep(RECOUNT_SECONDS)


class _Held:
    """Keeps Dask from looking for tasks and keys inside a value."""

    def __init__(self, value: Any) -> None:
        self.value = value


def threads_at(address: str) -> int:
    with _connect(address) as client:
        return int(sum(client.nthreads().values()))


def _first(held: _Held) -> _Held:
    return held


def _apply(function: _Held, task: _Held) -> Any:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return function.value(task.value)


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
