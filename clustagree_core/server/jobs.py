"""One bounded queue of background work for all visitors."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from clustagree_core.errors import InputError
from clustagree_core.progress import Progress, StoppedError

MAX_WAITING = 20


@dataclass(eq=False)
class Job:
    key: str  # of what it computes
    work: Callable[[Progress], object] | None  # dropped when it ends, with all that it holds
    progress: Progress = field(default_factory=Progress)
    error: str = ""
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def active(self) -> bool:
        return not self.ended.is_set()

    def execute(self) -> None:
        try:
            if self.work and not self.progress.stop_requested:
                self.work(self.progress)
        except StoppedError:
            pass
        except InputError as error:
            self.error = str(error)
        except Exception as error:  # the queue must outlive any one job
            logging.getLogger(__name__).exception("A job failed")
            self.error = (
                f"The work failed ({type(error).__name__}). Finished runs are kept, and the "
                "server's terminal has the details."
            )
        finally:
            self.work = None
            self.ended.set()


class JobQueue:
    """Jobs run one at a time, in order of arrival, each on all the cores."""

    def __init__(self, max_waiting: int = MAX_WAITING) -> None:
        self._max_waiting = max_waiting
        self._jobs: deque[Job] = deque()  # the first is running
        self._lock = threading.Lock()

    def submit(self, job: Job) -> None:
        with self._lock:
            if len(self._jobs) > self._max_waiting:
                raise InputError(
                    f"The server is busy: {self._max_waiting} jobs are waiting. Try again shortly."
                )
            self._jobs.append(job)
            if len(self._jobs) == 1:
                threading.Thread(target=self._serve, name="clustagree jobs", daemon=True).start()

    def jobs_ahead(self, job: Job) -> int:
        with self._lock:
            return self._jobs.index(job) if job in self._jobs else 0

    def stop(self, job: Job) -> None:
        """A running job finishes the tasks in hand; a waiting one just leaves."""
        job.progress.stop_requested = True
        with self._lock:
            if job in self._jobs and job is not self._jobs[0]:
                self._jobs.remove(job)
                job.execute()

    def _serve(self) -> None:
        while True:
            self._jobs[0].execute()
            with self._lock:
                self._jobs.popleft()
                if not self._jobs:
                    return
