"""Tables as an Excel workbook in which text is always text."""

import io
import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from clustagree_core.export.excel_limits import LEFT_OUT, within_limits

_WIDTHS = 10, 60


def to_workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold, plain = book.add_format({"bold": True}), book.add_format()
        for title, table in within_limits(sheets).items():
            sheet = book.add_worksheet(title)
            if title == LEFT_OUT:
                sheet.activate()  # so that nobody misses it
            sheet.freeze_panes(1, 1)
            sheet.set_row(0, None, bold)
            for column, (heading, cells) in enumerate(table.items()):
                _write_text(sheet, 0, column, str(heading), plain)
                _write_column(sheet, column, cells, plain)
                longest = max(len(str(text)) for text in (heading, *cells.head(50).dropna()))
                is_number = pd.api.types.is_numeric_dtype(cells)
                width = len(str(heading)) if is_number else longest
                sheet.set_column(column, column, min(max(width + 2, _WIDTHS[0]), _WIDTHS[1]))
    return file.getvalue()


def _write_column(sheet: Any, column: int, cells: pd.Series, plain: Any) -> None:
    """By type, never through `write`, which looks for formulas and links."""
    if pd.api.types.is_numeric_dtype(cells):
        for row, number in enumerate(cells.astype(float).tolist(), start=1):
            if math.isfinite(number):
                sheet.write_number(row, column, number)
    else:
        for row, text in enumerate(cells.astype("string").fillna("").tolist(), start=1):
            if text:
                _write_text(sheet, row, column, text, plain)


def _write_text(sheet: Any, row: int, column: int, text: str, plain: Any) -> None:
    if text.startswith("<r>"):  # the library would take it for its own rich-text markup
        sheet.write_rich_string(row, column, text[0], plain, text[1:])
    else:
        sheet.write_string(row, column, text)
