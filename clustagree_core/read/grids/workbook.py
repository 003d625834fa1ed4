"""A file -> its grids: one for each sheet of a workbook, or the one that text makes.

The library fills a sheet's whole rectangle before it tells its size, and aborts when memory runs
out. One far cell in a tiny file is enough, so it runs in a process whose memory is watched.
"""

import io
import marshal
import os
import subprocess
import sys
import threading
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import psutil
import pyarrow as pa

from clustagree_core._support.wording import Caution, counted, joined, listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.grids import workbook_process
from clustagree_core.read.grids.delimited import split_text
from clustagree_core.read.grids.grid import Grid, check_cells
from clustagree_core.read.grids.source import Source, check_size
from clustagree_core.read.names import match_names

MAX_SHEET_CELLS = 30_000_000
# The reading process may take this much, and more for each byte of the unpacked file.
_LEAST_MEMORY, _MEMORY_PER_BYTE, _MOST_MEMORY = 300_000_000, 30, 2_500_000_000
_ZIP_MAGIC, _XLS_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(source: Source) -> bool:
    return source.data.startswith((_ZIP_MAGIC, _XLS_MAGIC))


def grids_of(source: Source, tab: str | None = None) -> Iterator[Grid]:
    """At least one grid. Sheets are read as they are asked for; blank ones are passed over."""
    source = source.unpacked()
    if not is_workbook(source):
        yield split_text(source.name, source.utf8())
        return
    check_size(f"{source.name}, once unpacked,", size := _unpacked_size(source))
    memory = min(_LEAST_MEMORY + _MEMORY_PER_BYTE * size, _MOST_MEMORY)
    found = False
    with _reader(source.name, memory) as ask:
        visible = ask((source.data, MAX_SHEET_CELLS))
        tabs = tuple(visible)
        wanted = [name for name in tabs if visible[name]]
        if tab is not None and not (wanted := list(match_names([tab], tabs).values())):
            raise InputError(
                f"{source.name} has no sheet {quoted(tab)}. Choose one of {listed(tabs)}."
            )
        for name in wanted:
            height, width = ask(name)
            check_cells(source.name, height * width, MAX_SHEET_CELLS)
            columns = [pa.array(ask(), pa.string()) for _ in range(width)]
            notes = _date_notes(ask())
            if any(column.unique().to_pylist() != [""] for column in columns):
                found = True
                yield Grid(
                    name=f"{source.name}, sheet {quoted(name)}" if len(tabs) > 1 else source.name,
                    cells=pa.table(columns, names=list(map(str, range(width)))),
                    lines=np.arange(1, height + 1),
                    format="workbook",
                    tab=name,
                    tabs=tabs,
                    notes=notes,
                )
    if not found:
        raise InputError(
            f"{source.name} is empty in {listed(wanted)}. Choose a sheet with a table."
        )


@contextmanager
def _reader(file: str, memory: int) -> Iterator[Callable[..., Any]]:
    """A function that sends the process any request, and returns its next message."""
    process = psutil.Popen(
        # On Windows a venv's own python.exe only starts this one, whose memory must be watched.
        [sys._base_executable, "-P", workbook_process.__file__],  # type: ignore[attr-defined]
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    finished = threading.Event()

    def watch() -> None:
        with suppress(psutil.Error):
            while not finished.wait(0.02):
                if process.memory_info().rss > memory:
                    process.kill()

    def ask(request: Any = None) -> Any:
        try:
            if request is not None:
                marshal.dump(request, process.stdin)
                process.stdin.flush()
            return marshal.loads(marshal.load(process.stdout))
        except EOFError, OSError:
            damaged = process.wait() == workbook_process.DAMAGED
            raise (_damaged if damaged else _too_large)(file) from None

    threading.Thread(target=watch, daemon=True).start()
    with process:
        try:
            yield ask
        finally:
            finished.set()
            with suppress(psutil.Error):
                process.kill()
            with suppress(OSError):  # a broken pipe, which Windows calls an invalid argument
                process.stdin.close()


def _unpacked_size(source: Source) -> int:
    if not source.data.startswith(_ZIP_MAGIC):
        return len(source.data)
    try:
        return sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(source.data)).infolist())
    except zipfile.BadZipFile, OSError, ValueError, RuntimeError:
        raise _damaged(source.name) from None


def _damaged(file: str) -> InputError:
    return InputError(
        f"{file} cannot be read as a workbook: it is damaged, has a password or a stray cell far "
        "from the table, or is another kind of archive. Unpack it, or save the table again as "
        ".xlsx or CSV."
    )


def _too_large(file: str) -> InputError:
    return InputError(
        f"{file} takes too much memory to read. Remove any stray cell far from the table, or save "
        "the table as CSV."
    )


def _date_notes(restored: Sequence[tuple[int, int, str]]) -> tuple[str, ...]:
    if not restored:
        return ()
    cells = [f"{_letters(column)}{row + 1} as {number}" for row, column, number in restored]
    return (
        Caution(
            f"Among the numbers, {counted(len(cells), 'cell')} had the format of a date. Read the "
            f"number that is stored: {joined(cells, 5)}. Check that this is what was typed."
        ),
    )


def _letters(column: int) -> str:
    """
    >>> _letters(1), _letters(26)
    ('B', 'AA')
    """
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
