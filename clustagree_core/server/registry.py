"""All workspaces, under unguessable tokens, within one memory budget."""

import secrets
import threading
import time

from clustagree_core._support.parallel import Workers
from clustagree_core.errors import InputError
from clustagree_core.server.jobs import JobQueue
from clustagree_core.server.workspace import Workspace

BUDGET_BYTES = 4 * 10**9
MAX_WORKSPACES = 100
IDLE_SECONDS = 12 * 3600  # released after this, whatever the load
IN_USE_SECONDS = 300  # never released for another visitor's sake within this


class Registry:
    def __init__(
        self,
        workers: Workers,
        budget_bytes: int = BUDGET_BYTES,
        max_workspaces: int = MAX_WORKSPACES,
    ) -> None:
        self._workers, self._budget, self._most = workers, budget_bytes, max_workspaces
        self._queue = JobQueue()
        self._workspaces: dict[str, Workspace] = {}
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return len(self._workspaces)

    def __contains__(self, token: str) -> bool:
        """Unlike `find`, this does not count as a use."""
        return token in self._workspaces

    def create(self) -> str:
        with self._lock:
            if len(self) >= self._most:
                spare = self._releasable()
                if not spare:
                    raise InputError("The server has no room for another visitor. Try again soon.")
                self._release(spare[0])
            token = secrets.token_urlsafe(24)
            self._workspaces[token] = Workspace(self._queue, self._workers, self._reserve)
            return token

    def find(self, token: str) -> Workspace | None:
        with self._lock:
            if workspace := self._workspaces.get(token):
                workspace.last_seen = time.monotonic()
            return workspace

    def release_idle(self) -> None:
        with self._lock:
            for token, workspace in list(self._workspaces.items()):
                if time.monotonic() - workspace.last_seen > IDLE_SECONDS:
                    self._release(token)

    def close(self, seconds: float = 5) -> None:
        """Release everything, and give the jobs so long to end their workers."""
        with self._lock:
            jobs = [job for each in self._workspaces.values() for job in list(each.jobs.values())]
            for token in list(self._workspaces):
                self._release(token)
        deadline = time.monotonic() + seconds
        for job in jobs:
            job.ended.wait(deadline - time.monotonic())

    def _reserve(self, asking: Workspace, nbytes: int) -> None:
        with self._lock:
            sizes = {token: workspace.nbytes for token, workspace in self._workspaces.items()}
            excess = sum(sizes.values()) + nbytes - self._budget
            for token in sorted(sizes, key=lambda token: self._workspaces[token] is not asking):
                while excess > 0 and self._workspaces[token].release_old_runs():
                    before, sizes[token] = sizes[token], self._workspaces[token].nbytes
                    excess -= before - sizes[token]
            spare = [
                t for t in self._releasable() if self._workspaces[t] is not asking and sizes[t]
            ]
            if excess > sum(sizes[token] for token in spare):
                raise InputError(
                    f"This needs {nbytes / 1e6:,.0f} MB, more than is free of the server's "
                    f"{self._budget / 1e6:,.0f} MB. Use fewer runs or genes, or try again later."
                )
            for token in spare:
                if excess > 0:
                    excess -= sizes[token]
                    self._release(token)

    def _releasable(self) -> list[str]:
        """Workspaces with nothing in them first, then those unused for longest."""
        now = time.monotonic()
        spare = [
            (workspace.study is not None, workspace.last_seen, token)
            for token, workspace in self._workspaces.items()
            if workspace.study is None or now - workspace.last_seen > IN_USE_SECONDS
        ]
        return [token for *_, token in sorted(spare)]

    def _release(self, token: str) -> None:
        self._workspaces.pop(token).stop_all()
