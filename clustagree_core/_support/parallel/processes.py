"""Worker processes that can be ended at any moment, and that never outlive their parent."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager, suppress
from typing import Any

IDLE_SECONDS = 60  # then a worker leaves, and is replaced when there is work again
_LIBRARIES = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "BLIS_NUM", "VECLIB_MAXIMUM", "NUMBA_NUM")
_spare: dict[int, Any] = {}  # a pool of each size is kept, since starting one takes a second


@contextmanager
def process_pool(count: int) -> Iterator[Executor]:
    """For the caller alone, so that an exception can end its tasks and nobody else's."""
    pool = _take(count)
    try:
        yield pool
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    if _spare.setdefault(count, pool) is not pool:
        pool.shutdown(wait=False)


def _take(count: int) -> Any:
    from joblib.externals.loky import ProcessPoolExecutor

    with suppress(KeyError, BrokenExecutor):  # none is spare, or it lost a worker while idle
        pool = _spare.pop(count)
        pool.submit(int).result()
        return pool
    one_thread = {f"{library}_THREADS": "1" for library in _LIBRARIES}
    with _deaf_to_hangups():
        pool = ProcessPoolExecutor(
            count,
            timeout=IDLE_SECONDS,
            initializer=_enlist,
            initargs=(os.getpid(),),
            env=one_thread,
        )
        pool.submit(int)  # which starts the processes
    return pool


@contextmanager
def _deaf_to_hangups() -> Iterator[None]:
    """Processes started within inherit that: a closing terminal is for their parent to handle."""
    if not hasattr(signal, "SIGHUP"):
        yield
        return
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _enlist(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches us too, but the parent decides
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


def _leave_with(parent: int) -> None:
    """A parent that is killed outright cannot end its workers."""
    import psutil  # on Windows, `os.getppid` goes on naming a parent that has died

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)
