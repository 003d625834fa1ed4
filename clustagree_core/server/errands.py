"""One visitor's jobs, and the cache that takes their results."""

import threading
from collections.abc import Callable

from clustagree_core._support.cache import Cache
from clustagree_core.progress import Progress
from clustagree_core.server.jobs import Job, JobQueue


class Errands:
    def __init__(self, queue: JobQueue) -> None:
        self.queue, self.cache = queue, Cache()
        self.jobs: dict[str, Job] = {}  # the latest of each kind
        self._lock = threading.RLock()  # two tabs may act at once

    @property
    def is_busy(self) -> bool:
        return any(job.active for job in list(self.jobs.values()))

    def start_cached(self, kind: str, key: str, work: Callable[[Progress], object]) -> None:
        self.start(kind, key, lambda progress: self.cache.get(kind, key, lambda: work(progress)))

    def start(
        self, kind: str, key: str, work: Callable[[Progress], object], nbytes: int = 0
    ) -> None:
        """Queue `work`, unless it is under way already. It supersedes other work of its kind."""
        with self._lock:
            if self._under_way(kind, key):
                return
            self.stop(kind)
            job = Job(key, work, nbytes)
            self.queue.submit(job)
            self.jobs[kind] = job

    def may_start_unasked(self, kind: str, key: str) -> bool:
        """Not after a stop or a failure, nor over another tab's job, which would start again."""
        latest = self.jobs.get(kind)
        return latest is None or not (latest.active or latest.key == key)

    def job(self, kind: str, key: str) -> Job | None:
        job = self.jobs.get(kind)
        return job if job and job.key == key else None

    def stop(self, kind: str) -> None:
        if job := self.jobs.get(kind):
            self.queue.stop(job)

    def stop_all(self) -> None:
        for kind in list(self.jobs):
            self.stop(kind)

    def _under_way(self, kind: str, key: str) -> bool:
        job = self.job(kind, key)
        return job is not None and job.active and not job.progress.stop_requested
