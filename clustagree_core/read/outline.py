"""The top of a file as it is, with what the reader made of it. It is there even after a refusal."""

from contextlib import suppress
from dataclasses import dataclass, replace

from clustagree_core.errors import InputError
from clustagree_core.read.formats.tables import table_sheet
from clustagree_core.read.grids.grid import Row, as_rows
from clustagree_core.read.grids.source import Source
from clustagree_core.read.grids.workbook import grids_of
from clustagree_core.read.names import made_unique
from clustagree_core.read.table import Layout, Table

ROWS, COLUMNS = 30, 300


@dataclass(frozen=True)
class Outline:
    rows: dict[int, Row]  # by line
    sheets: tuple[str, ...]
    sheet: str
    heading_line: int = 0
    headings: tuple[str, ...] = ()
    places: tuple[int, ...] = ()  # of each heading, among a row's cells


def outline_of(source: Source, layout: Layout, table: Table | None) -> Outline | None:
    """None if the file has no cells to show. Of several files, it shows the first."""
    try:
        tab = layout.sheet or (table.sheet if table else None) or None
        grid = next(grids_of(source.parts[0] if source.parts else source, tab))
    except InputError:
        return None
    outline, start = Outline({}, grid.tabs, grid.tab), 0
    with suppress(InputError):
        sheet = table_sheet(grid, layout.heading_row)
        headings = tuple(made_unique(sheet.headings))
        outline = Outline({}, grid.tabs, grid.tab, sheet.heading_line, headings, sheet.places)
        start = max(0, int(grid.lines.searchsorted(sheet.heading_line)) - ROWS // 3)
    cells = grid.cells.select(range(min(grid.cells.num_columns, COLUMNS)))[start : start + ROWS]
    return replace(
        outline, rows=dict(zip(grid.lines[start:].tolist(), as_rows(cells), strict=False))
    )
