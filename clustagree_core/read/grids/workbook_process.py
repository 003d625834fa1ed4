"""A program that turns a workbook into text. See `workbook.py` for why it runs apart.

It takes the file on its input. It writes the sheets' names and then, for each sheet that was asked
for, its size, its columns one by one and the cells that were dates. To start quickly it imports
nothing of this package.
"""

import io
import marshal
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

DAMAGED = 3  # an exit status
_DAY = timedelta(days=1)
_DATES = {date, datetime, time, timedelta}
_XLS_1904 = b"\x22\x00\x02\x00\x01\x00\x0e\x00\x02\x00"  # that record, and the start of the next


def main() -> None:
    data, most_cells = _receive()
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    _send({sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets})
    while True:
        sheet = book.get_sheet_by_name(_receive(), load_merged_cells=False)
        height, width = (last + 1 for last in sheet.end or (-1, -1))
        _send((height, width))
        if height * width > most_cells:
            return
        rows = sheet.to_python(skip_empty_area=False)
        del sheet
        restored = []
        for j, cells in enumerate(zip(*rows, strict=True)):
            texts = list(map(_text, cells))
            for i in _dates_among_numbers(cells, rows):
                texts[i] = _text(_stored_number(cells[i], data))
                restored.append((i, j, texts[i]))
            _send(texts)
        _send(restored)
        del rows


def _receive() -> Any:
    return marshal.load(sys.stdin.buffer)


def _send(message: Any) -> None:
    # Packed twice, so that it is read from the pipe in one piece and not cell by cell.
    sys.stdout.buffer.write(marshal.dumps(marshal.dumps(message)))
    sys.stdout.buffer.flush()


def _text(cell: object) -> str:
    """A cell as it would be typed. A number keeps all its digits."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _dates_among_numbers(cells: tuple[Any, ...], rows: list[list[Any]]) -> Iterator[int]:
    """Above a column's first number a date is its heading, unless its row is of numbers too."""
    if _DATES.isdisjoint(map(type, cells)) or not _mostly_numbers(cells):
        return
    numbers = {i: cell for i, cell in enumerate(cells) if type(cell) in (int, float)}
    top, signed = min(numbers), min(numbers.values()) < 0
    for i, cell in enumerate(cells):
        lost_sign = signed and type(cell) is time  # all below 1 arrives as a time of day
        if type(cell) in _DATES and not lost_sign and (i > top or _mostly_numbers(rows[i][1:])):
            yield i


def _mostly_numbers(cells: Any) -> bool:
    kinds = Counter(type(cell) for cell in cells if cell != "")
    return 2 * (kinds[int] + kinds[float]) > kinds.total()


def _stored_number(cell: Any, data: bytes) -> float:
    """Days since the workbook's first, to the millisecond that the library keeps."""
    if isinstance(cell, time):
        cell = datetime.combine(date.min, cell) - datetime.min
    elif isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        if _counts_from_1904(data):
            cell = moment - datetime(1904, 1, 1)
        else:  # Excel counts a 29 February 1900
            cell = moment - datetime(1899, 12, 31 if moment < datetime(1900, 3, 1) else 30)
    return float(round(cell / _DAY, 7))


@cache
def _counts_from_1904(data: bytes) -> bool:
    if not data.startswith(b"PK"):
        return _XLS_1904 in data
    archive = zipfile.ZipFile(io.BytesIO(data))
    return "xl/workbook.xml" in archive.namelist() and bool(
        re.search(rb'date1904="(1|true)"', archive.read("xl/workbook.xml"))
    )


if __name__ == "__main__":
    try:
        main()
    except MemoryError:
        raise
    except BaseException:  # a panic in the library's Rust code is no Exception
        sys.exit(DAMAGED)
