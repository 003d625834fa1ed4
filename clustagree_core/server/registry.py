"""All workspaces, under unguessable tokens, within one memory budget."""

import os
import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from clustagree_core._support.parallel import Workers
from clustagree_core.errors import InputError
from clustagree_core.server.archive import Archive
from clustagree_core.server.history import Record
from clustagree_core.server.jobs import JobQueue
from clustagree_core.server.store import Store
from clustagree_core.server.workspace import Workspace

BUDGET_BYTES = 4 * 10**9
MAX_WORKSPACES = 100
IDLE_SECONDS = 12 * 3600  # leaves the memory after this, whatever the load
IN_USE_SECONDS = 300  # an open tab counts as a use every minute


class Recent(NamedTuple):
    token: str
    record: Record
    n_runs: int
    has_results: bool  # with these settings or earlier ones


class Registry:
    def __init__(
        self,
        workers: Workers,
        budget_bytes: int = BUDGET_BYTES,
        max_workspaces: int = MAX_WORKSPACES,
        store: Store | None = None,
    ) -> None:
        self.store, self.changed = store, threading.Event()
        self._workers, self._budget, self._most = workers, budget_bytes, max_workspaces
        self._queue = JobQueue()
        self._workspaces: dict[str, Workspace] = {}
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return len(self._workspaces)

    def create(self, browser: str = "") -> str:
        token = secrets.token_urlsafe(24)
        self._admit(token, self.store.new_folder(browser, token) if self.store else None)
        return token

    def find(self, token: str) -> Workspace | None:
        """From the disk if need be, and then runs that were cut short go on."""
        cut_short = False
        with self._lock:
            workspace = self._workspaces.get(token)
            if workspace is None and self.store and (folder := self.store.folder_of(token)):
                workspace = self._admit(token, folder)
                cut_short = workspace.read_archive()
        if workspace:
            workspace.last_seen = time.monotonic()
            if cut_short:
                workspace.resume()
        return workspace

    def recent(self, browser: str) -> list[Recent]:
        """The latest state of each analysis that this browser began, the newest first."""
        found = []
        for token, folder in self.store.folders_of(browser).items() if self.store else ():
            assert self.store
            archive = Archive(self.store, folder)
            history = archive.read()[0]
            run = {s.record.analysis for s in history.all if archive.n_runs(s.record.runs_key)}
            for analysis, step in history.latest_of_each().items():
                n_runs = archive.n_runs(step.record.runs_key)
                found.append(Recent(token, step.record, n_runs, analysis in run))
        return sorted(found, key=lambda each: -each.record.time)

    def save_changes(self) -> None:
        for workspace in list(self._workspaces.values()):
            if workspace.keeper.is_due(busy=workspace.is_busy):
                workspace.save()

    def keep_house(self) -> None:
        with self._lock:
            for token, workspace in list(self._workspaces.items()):
                if _idle_seconds(workspace) > IDLE_SECONDS and not workspace.is_busy:
                    self._release(token)
            archives = (each.timeline.archive for each in self._workspaces.values())
            in_use = [archive.folder for archive in archives if archive]
        for folder in in_use:
            with suppress(OSError):  # it has nothing in it yet
                os.utime(folder)
        if self.store:
            self.store.sweep(in_use)

    def close(self, seconds: float = 5) -> None:
        """Save everything, and give the jobs so long to end their workers."""
        with self._lock:
            jobs = [job for each in self._workspaces.values() for job in list(each.jobs.values())]
            for token in list(self._workspaces):
                self._release(token)
        deadline = time.monotonic() + seconds
        for job in jobs:
            job.ended.wait(deadline - time.monotonic())

    def _admit(self, token: str, folder: Path | None) -> Workspace:
        with self._lock:
            if len(self) >= self._most:
                if not (spare := self._spare(in_use_too=False)):
                    raise InputError("The server has no room for another visitor. Try again soon.")
                self._release(spare[0])
            archive = Archive(self.store, folder) if self.store and folder else None
            workspace = Workspace(self._queue, self._workers, self._reserve, archive, self.changed)
            self._workspaces[token] = workspace
            return workspace

    def _reserve(self, asking: Workspace, nbytes: int) -> None:
        with self._lock:
            sizes = {workspace: workspace.nbytes for workspace in self._workspaces.values()}

            def is_short() -> bool:
                return sum(sizes.values()) + nbytes > self._budget

            for workspace in sorted(sizes, key=lambda each: each is not asking):
                while is_short() and workspace.release(present_too=False):
                    sizes[workspace] = workspace.nbytes
            others = {
                t: w
                for t in self._spare(in_use_too=True)
                if (w := self._workspaces[t]) is not asking
            }
            if (
                sum(sizes.values()) - sum(sizes[w] for w in others.values()) + nbytes
                <= self._budget
            ):
                for token, workspace in others.items():
                    if is_short() and workspace.release(present_too=True):
                        sizes[workspace] = workspace.nbytes
                    if (
                        is_short()
                        and not workspace.keeper.is_on_disk
                        and workspace.timeline.history.all
                    ):
                        self._release(token)
                        del sizes[workspace]
            if is_short():
                raise InputError(
                    f"This needs {nbytes / 1e6:,.0f} MB, more than is free of the server's "
                    f"{self._budget / 1e6:,.0f} MB. Use fewer runs or genes, or try again later."
                )

    def _spare(self, *, in_use_too: bool) -> list[str]:
        """Those that may give way: the empty first, then the longest unused. A busy one never."""
        spare = [
            (bool(each.timeline.history.all), each.last_seen, token)
            for token, each in self._workspaces.items()
            if not each.is_busy
            and (
                not each.timeline.history.all
                or _idle_seconds(each) > IN_USE_SECONDS
                or (in_use_too and each.keeper.is_on_disk)
            )
        ]
        return [token for *_, token in sorted(spare)]

    def _release(self, token: str) -> None:
        self._workspaces.pop(token).close()


def _idle_seconds(workspace: Workspace) -> float:
    return time.monotonic() - workspace.last_seen
