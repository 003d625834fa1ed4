"""One bounded queue of background work for all visitors."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from clustagree_core.errors import InputError
from clustagree_core.progress import CURRENT, Progress, StoppedError

MAX_WAITING = 20
TURN_SECONDS = 10  # how long a job goes on while others wait


@dataclass(eq=False)
class Job:
    key: str  # of what it computes
    work: Callable[[Progress], object] | None  # dropped when it ends, with all that it holds
    promised_bytes: int = 0  # what it will take as soon as it starts
    progress: Progress = field(default_factory=Progress)
    error: str = ""
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def active(self) -> bool:
        return not self.ended.is_set()

    def execute(self) -> None:
        CURRENT.set(self.progress)
        self.promised_bytes = 0
        try:
            if self.work and not self.progress.stop_requested:
                self.work(self.progress)
        except StoppedError:
            pass
        except InputError as error:
            self.error = str(error)
        except Exception as error:  # the queue must outlive any one job
            if "after interpreter shutdown" in str(error):  # Ctrl-C of a plain `streamlit run`
                return
            logging.getLogger(__name__).exception("A job failed")
            self.error = (
                f"The work failed ({type(error).__name__}). Finished runs are kept, and the "
                "server's terminal has the details."
            )

    def end(self) -> None:
        self.work, self.promised_bytes = None, 0
        self.ended.set()


class JobQueue:
    """Jobs take turns, in order of arrival, each on all the cores.

    Each has a thread. When its turn is over, it is held at its next report of progress until the
    others have had theirs, so work must not report while it holds a lock that another job needs.
    """

    def __init__(self, max_waiting: int = MAX_WAITING, turn_seconds: float = TURN_SECONDS) -> None:
        self._max_waiting, self._turn_seconds = max_waiting, turn_seconds
        self._jobs: deque[Job] = deque()  # the first is running
        self._unstarted: set[Job] = set()
        self._turn_began = 0.0
        self._changed = threading.Condition()

    def submit(self, job: Job) -> None:
        with self._changed:
            if len(self._jobs) > self._max_waiting:
                raise InputError(
                    f"The server is busy: {self._max_waiting} jobs are waiting. Try again shortly."
                )
            self._jobs.append(job)
            self._unstarted.add(job)
            if len(self._jobs) == 2:  # a turn counts from when somebody waits
                self._turn_began = time.monotonic()
            job.progress.on_change = lambda _: self._give_way(job)
            threading.Thread(target=self._serve, args=(job,), name="job", daemon=True).start()

    def jobs_ahead(self, job: Job) -> int:
        with self._changed:
            return self._jobs.index(job) if job in self._jobs else 0

    def stop(self, job: Job) -> None:
        """A job that has started keeps what it has finished; any other just leaves."""
        with self._changed:
            job.progress.stop_requested = True
            if job in self._unstarted:
                self._leave(job)
            self._changed.notify_all()

    def _serve(self, job: Job) -> None:
        with self._changed:
            self._await_turn(job)
            if not job.active:
                return
            self._unstarted.remove(job)
        try:
            job.execute()
        finally:
            self._leave(job)

    def _give_way(self, job: Job) -> None:
        with self._changed:
            over = time.monotonic() - self._turn_began >= self._turn_seconds
            if over and not job.progress.stop_requested:
                self._jobs.rotate(-1)
                self._begin_turn()
                self._await_turn(job)

    def _leave(self, job: Job) -> None:
        with self._changed:
            if job is self._jobs[0]:
                self._begin_turn()
            self._jobs.remove(job)
            self._unstarted.discard(job)
            job.end()

    def _begin_turn(self) -> None:
        self._turn_began = time.monotonic()
        self._changed.notify_all()

    def _await_turn(self, job: Job) -> None:
        self._changed.wait_for(lambda: job.progress.stop_requested or job is self._jobs[0])
