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
from clustagree_core.read.grids.cells import holds_numbers, is_number
from clustagree_core.read.grids.grid import Column, Grid, Sheet
from clustagree_core.read.grids.long import widened
from clustagree_core.read.grids.long_roles import names_samples
from clustagree_core.read.grids.sheet import top_rows
from clustagree_core.read.grids.side_by_side import side_by_side
from clustagree_core.read.grids.source import Source
from clustagree_core.read.grids.transpose import transposed
from clustagree_core.read.grids.workbook import grids_of
from clustagree_core.read.ids import distinct_share, is_row_numbers
from clustagree_core.read.names import find_columns, made_unique, match_names
from clustagree_core.read.table import Layout, Table
from clustagree_core.read.table_builder import NoSamplesError, build_table, choose_id_column

_DETECTED = Layout()
_MANY_GENES = 100


def read_table(source: Source, layout: Layout = _DETECTED) -> Table:
    """Read an expression table in any of the formats."""
    if source.data.startswith(HDF5_MAGIC):
        return read_h5ad(source, layout)
    if source.parts:
        return _built(joined_sheet(source, layout), replace(layout, id_column=None))
    grid, table = _first_table(grids_of(source, layout.sheet), layout)
    notes, format = table.notes, table.format
    if format == grid.format and any(row.id == "__no_feature" for row in table.skipped):
        format = "HTSeq counts"
    if len(grid.tabs) > 1 and layout.sheet is None:
        others = listed(tab for tab in grid.tabs if tab != grid.tab)
        notes = (f"Read the sheet {quoted(grid.tab)}. The workbook also has {others}.", *notes)
    return replace(
        table, name=source.name, format=format, sheets=grid.tabs, sheet=grid.tab, notes=notes
    )


def joined_sheet(source: Source, layout: Layout) -> Sheet:
    grids = (next(grids_of(part, layout.sheet)) for part in source.parts)
    sheets = [table_sheet(grid, layout.heading_row) for grid in grids]
    if layout.id_column is not None:
        sheets = [replace(own, id_at=choose_id_column(own, layout, ())) for own in sheets]
    return side_by_side(source.name, [part.name for part in source.parts], sheets)


def _first_table(grids: Iterable[Grid], layout: Layout) -> tuple[Grid, Table]:
    """The first sheet of measurements, past any cover, list of samples or result of a test."""
    small: list[tuple[Grid, Table]] = []
    refusals = []
    for grid in grids:
        try:
            table = _built(table_sheet(grid, layout.heading_row), layout)
        except InputError as error:
            numbers = sorted(sum(map(is_number, row)) for row in top_rows(grid))
            if numbers[-3:][0] >= 3 and not small and not isinstance(error, NoSamplesError):
                raise  # this is the table, and it has a fault
            refusals.append((numbers[-1], error))
            continue
        if len(table.columns) >= 3 and len(table.ids) >= _MANY_GENES:
            return grid, table
        small.append((grid, table))
    if not small:
        raise max(refusals, key=lambda pair: pair[0])[1]
    return max(small, key=lambda pair: (len(pair[1].columns) >= 3, pair[1].values.size))


def _built(sheet: Sheet, layout: Layout, id_candidates: list[int] | None = None) -> Table:
    candidates = range(len(sheet.columns)) if id_candidates is None else id_candidates
    names_at = choose_id_column(sheet, layout, candidates)
    if layout.transpose:
        labels = find_columns(sheet.name, layout.label_columns, made_unique(sheet.headings))
        turned = transposed(sheet, names_at, labels)
        return build_table(turned, replace(layout, id_column=None, label_columns=()))
    if wide := _as_wide(sheet, layout, names_at):
        labelled = tuple(match_names(layout.label_columns, wide.headings))
        return build_table(wide, replace(layout, id_column=None, label_columns=labelled))
    return build_table(sheet, layout, id_candidates)


def _as_wide(sheet: Sheet, layout: Layout, names_at: int | None) -> Sheet | None:
    """Columns chosen from the file's own headings say that it is wide already."""
    if sheet.id_at is not None or not set(layout.columns or ()).isdisjoint(sheet.headings):
        return None
    names = None if names_at is None else sheet.columns[names_at]
    # What is left of a data frame's row numbers, after R has filtered it, has gaps.
    numbering = (
        names_at is not None
        and sheet.headings[names_at] in ("", "X")
        and holds_numbers(names)
        and any(map(names_samples, sheet.headings))
    )
    numbering = numbering or (names is not None and is_row_numbers(names))
    if names is not None and distinct_share(names) > 0.5 and not numbering:
        return None
    named = layout.id_column is not None and not numbering
    return widened(sheet, names_at if named else None)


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
