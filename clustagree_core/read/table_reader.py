"""Expression tables from files and from data frames."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from clustagree_core._support.wording import listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.formats.annotated_data import HDF5_MAGIC, read_h5ad
from clustagree_core.read.formats.tables import table_sheet
from clustagree_core.read.grids.cells import is_number
from clustagree_core.read.grids.grid import Column, Grid, Sheet
from clustagree_core.read.grids.sheet import top_rows
from clustagree_core.read.grids.source import Source
from clustagree_core.read.grids.transpose import transposed
from clustagree_core.read.grids.workbook import grids_of
from clustagree_core.read.names import find_columns, made_unique
from clustagree_core.read.table import Layout, Table
from clustagree_core.read.table_builder import build_table, choose_id_column

_DETECTED = Layout()


def read_table(source: Source, layout: Layout = _DETECTED) -> Table:
    """Read an expression table in any of the formats."""
    if source.data.startswith(HDF5_MAGIC):
        return read_h5ad(source, layout)
    grid = _first_table(grids_of(source, layout.sheet))
    table = _built(table_sheet(grid), layout)
    notes, format = table.notes, table.format
    if format == grid.format and any(row.id == "__no_feature" for row in table.skipped):
        format = "HTSeq counts"
    if len(grid.tabs) > 1 and layout.sheet is None:
        others = listed(tab for tab in grid.tabs if tab != grid.tab)
        notes = (f"Read the sheet {quoted(grid.tab)}. The workbook also has {others}.", *notes)
    return replace(
        table, name=source.name, format=format, sheets=grid.tabs, sheet=grid.tab, notes=notes
    )


def _first_table(grids: Iterable[Grid]) -> Grid:
    """The first sheet with a block of numbers, past any cover or list of samples."""
    tried = []
    for grid in grids:
        if not grid.tab:
            return grid
        numbers = sorted(sum(map(is_number, row)) for row in top_rows(grid))
        width = numbers[-3:][0]  # the third widest row of numbers
        if width >= 3:
            return grid
        tried.append((width, len(grid.lines), grid))
    return max(tried, key=lambda entry: entry[:2])[2]


def _built(sheet: Sheet, layout: Layout, id_candidates: list[int] | None = None) -> Table:
    if not layout.transpose:
        return build_table(sheet, layout, id_candidates)
    candidates = range(len(sheet.columns)) if id_candidates is None else id_candidates
    names_at = choose_id_column(sheet, layout, candidates)
    labels = find_columns(sheet.name, layout.label_columns, made_unique(sheet.headings))
    turned = transposed(sheet, names_at, labels)
    table = build_table(turned, replace(layout, id_column=None, label_columns=()))
    facts = set(table.column_annotations)
    namers = [n for j, n in enumerate(made_unique(sheet.headings)) if j == names_at or n in facts]
    return replace(table, headings=tuple(dict.fromkeys((*namers, *table.headings[1:]))))


def table_from_frame(frame: pd.DataFrame, layout: Layout = _DETECTED, name: str = "table") -> Table:
    """Read a data frame by the rules for files.

    The ids are its index, unless that is unnamed numbers and a column of text names the rows.
    """
    if frame.empty:
        raise InputError(
            f"{name} is empty. Give one row for each gene and a column for each sample."
        )
    index = frame.index
    namers = [
        name
        for name, cells in frame.select_dtypes(["object", "string"]).items()
        if cells.nunique() > len(frame) / 2 and _heading(name) not in layout.label_columns
    ]
    counts_rows = pd.api.types.is_integer_dtype(index) and index.name is None
    n_levels = 0 if counts_rows and (namers or layout.id_column) else index.nlevels
    levels = [(index.names[i], index.get_level_values(i).to_series()) for i in range(n_levels)]
    headings, series = zip(*levels, *frame.items(), strict=True)
    sheet = Sheet(
        name=name,
        headings=tuple(map(_heading, headings)),
        columns=tuple(map(_column, series)),
        lines=np.arange(1, len(frame) + 1),
        line_word="row",
        typed=True,
    )
    names = made_unique(sheet.headings)
    # Categories and further index levels describe the genes, even when they are numbers.
    described = [
        names[j]
        for j, cells in enumerate(series)
        if j < n_levels or isinstance(cells.dtype, pd.CategoricalDtype)
    ]
    texts = [j for j, heading in enumerate(headings) if heading in namers]
    if levels and layout.id_column is None:
        layout = replace(layout, id_column=names[0])
    if layout.columns is None or layout.transpose:
        layout = replace(layout, label_columns=(*layout.label_columns, *described))
    return _built(sheet, layout, id_candidates=texts)


def _heading(name: object) -> str:
    parts = name if isinstance(name, tuple) else (name,)
    return " ".join(str(part) for part in parts if part is not None).strip()


def _column(series: pd.Series) -> Column:
    if series.dtype.kind in "iuf":
        numbers = series.to_numpy(float, na_value=np.nan) if series.hasnans else series.to_numpy()
        return pa.chunked_array([pa.array(numbers, from_pandas=True)])
    return pa.chunked_array([pa.array(series.astype("string").fillna("").tolist(), pa.string())])
