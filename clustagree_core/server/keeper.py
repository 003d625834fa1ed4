"""When a workspace is saved, and what happens if that fails."""

import threading
import time
from collections.abc import Callable

from clustagree_core.server.archive import Archive
from clustagree_core.server.history import History

CHECKPOINT_SECONDS = 3  # at least, between saves while runs are under way
SHARE_OF_TIME = 0.05  # at most, for those saves


class Keeper:
    def __init__(self, archive: Archive | None, changed: threading.Event) -> None:
        self.closed, self.warning = False, ""
        self._archive, self._changed, self._saving = archive, changed, threading.Lock()
        self._unsaved, self._checkpoint = False, 0.0

    @property
    def is_on_disk(self) -> bool:
        return self._archive is not None and not self.warning

    def note_change(self) -> None:
        self._unsaved = True
        self._changed.set()

    def is_due(self, *, busy: bool) -> bool:
        return self._unsaved or (busy and time.monotonic() > self._checkpoint)

    def save(self, history: History, running: Callable[[], bool]) -> None:
        with self._saving:
            self._unsaved, began = False, time.monotonic()
            if self._archive is None or self.closed:
                return
            try:
                copy = History(list(history.steps), list(history.aside))
                self._archive.write(copy, running=running())
                self.warning = ""
            except OSError as error:
                self.warning = (
                    f"Your work is not being kept on disk: {error.strerror}. Download the saved "
                    "analysis from the Export page."
                )
            took = time.monotonic() - began
            self._checkpoint = began + max(CHECKPOINT_SECONDS, took / SHARE_OF_TIME)
