"""A file -> its grids: one for each sheet of a workbook, or the one that text makes."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import reduce

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from clustagree_core._support.wording import listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.grids.delimited import split_text
from clustagree_core.read.grids.grid import Grid, check_cells
from clustagree_core.read.grids.source import Source, check_size
from clustagree_core.read.names import match_names

MAX_SHEET_CELLS = 30_000_000
_ZIP_MAGIC, _XLS_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_STATED_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>')


def is_workbook(source: Source) -> bool:
    return source.data.startswith((_ZIP_MAGIC, _XLS_MAGIC))


def grids_of(source: Source, tab: str | None = None) -> Iterator[Grid]:
    """At least one grid. Sheets are read as they are asked for; blank ones are passed over."""
    source = source.unpacked()
    if not is_workbook(source):
        yield split_text(source.name, source.utf8())
        return
    with _reading(source.name):
        _check_extent(source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    tabs = tuple(sheet.name for sheet in sheets)
    wanted = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
    if tab is not None and not (wanted := list(match_names([tab], tabs).values())):
        raise InputError(f"{source.name} has no sheet {quoted(tab)}. Choose one of {listed(tabs)}.")
    found = False
    for name in wanted:
        with _reading(source.name):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
        if any(cell != "" for row in rows for cell in row):
            found = True
            columns = [pa.array(map(_text, c), pa.string()) for c in zip(*rows, strict=True)]
            yield Grid(
                name=f"{source.name}, sheet {quoted(name)}" if len(tabs) > 1 else source.name,
                cells=pa.table(columns, names=list(map(str, range(len(columns))))),
                lines=np.arange(1, len(rows) + 1),
                format="workbook",
                tab=name,
                tabs=tabs,
            )
    if not found:
        raise InputError(
            f"{source.name} is empty in {listed(wanted)}. Choose a sheet with a table."
        )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        # A panic in the library's Rust code is no Exception, and its class cannot be imported.
        damage = (CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError)
        if not isinstance(error, (*damage, RuntimeError)) and "Panic" not in type(error).__name__:
            raise
        raise InputError(
            f"{name} cannot be read as a workbook: it is damaged, has a password, or is another "
            "kind of archive. Unpack it, or save the table again as .xlsx or CSV."
        ) from None


def _check_extent(source: Source) -> None:
    """The library fills a sheet's whole rectangle, so one far cell could take all memory."""
    if not source.data.startswith(_ZIP_MAGIC):
        return
    archive = zipfile.ZipFile(io.BytesIO(source.data))
    check_size(f"{source.name}, once unpacked,", sum(f.file_size for f in archive.infolist()))
    for part in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part):
            stated = _STATED_CORNER.search(archive.open(part).read(4000))
            if not stated or _area(iter([stated])) > MAX_SHEET_CELLS:  # it counts blank cells too
                area = _area(_FILLED_CELL.finditer(archive.read(part)))
                check_cells(source.name, area, MAX_SHEET_CELLS)


def _area(cells: Iterator[re.Match[bytes]]) -> int:
    letters, height = set(), 0
    for cell in cells:
        letters.add(cell[1])
        height = max(height, int(cell[2]))
    widths = (reduce(lambda n, letter: 26 * n + letter - 64, name, 0) for name in letters)
    return height * max(widths, default=0)


def _text(cell: object) -> str:
    """A cell as it would be typed. A number keeps all its digits."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
