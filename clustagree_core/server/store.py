"""The folder in which workspaces outlast the server. Only its owner can read it."""

import os
import re
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from clustagree_core._support.hashing import fingerprint

KEEP_DAYS, BUDGET_BYTES = 30, 5 * 10**9
STATE = "workspace.json"
_TOKEN = re.compile(r"[\w-]{32}", re.ASCII)
_FOLDER = re.compile(rf"[0-9a-f]{{24}}\.{_TOKEN.pattern}", re.ASCII)


@dataclass(frozen=True)
class Store:
    """A folder for each workspace, named after the browser that made it and after its token."""

    root: Path
    keep_days: float = KEEP_DAYS
    budget_bytes: int = BUDGET_BYTES

    def new_folder(self, browser: str, token: str) -> Path:
        return self.root / f"{_mark(browser)}.{token}"

    def folder_of(self, token: str) -> Path | None:
        return next(self._folders(f"*.{token}"), None) if _TOKEN.fullmatch(token) else None

    def folders_of(self, browser: str) -> dict[str, Path]:
        """By token."""
        return {folder.suffix[1:]: folder for folder in self._folders(f"{_mark(browser)}.*")}

    def write(self, folder: Path, name: str, data: bytes) -> None:
        """A crash leaves the old file or the new one."""
        if len(data) > self.budget_bytes - _size(folder) + _size(folder, name):
            raise OSError(0, f"it would take more than {self.budget_bytes / 1e9:g} GB")
        self.root.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
        draft = folder / "writing"
        with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(folder / name)

    def keep_only(self, folder: Path, names: Collection[str]) -> None:
        if not names:
            shutil.rmtree(folder, ignore_errors=True)
        for file in folder.glob("*"):
            if file.name not in names:
                file.unlink()

    def sweep(self, spared: Collection[Path | None]) -> None:
        """Remove what has expired, and then the longest unused until the rest fits the budget."""
        used = {}
        for folder in self._folders("*"):
            with suppress(OSError):  # another server may share the store
                used[folder] = folder.stat().st_mtime
        total, oldest = sum(map(_size, used)), time.time() - self.keep_days * 86400
        for folder in sorted(used, key=used.__getitem__):
            if folder not in spared and (used[folder] < oldest or total > self.budget_bytes):
                total -= _size(folder)
                self.keep_only(folder, ())

    def _folders(self, pattern: str) -> Iterator[Path]:
        return (path for path in self.root.glob(pattern) if _FOLDER.fullmatch(path.name))


def _mark(browser: str) -> str:
    return fingerprint(browser)[:24]


def _size(folder: Path, pattern: str = "*") -> int:
    total = 0
    for file in folder.glob(pattern):
        with suppress(OSError):
            total += file.stat().st_size
    return total
