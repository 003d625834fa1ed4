"""Expression tables from files and from data frames."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from clustagree_core.errors import InputError
from clustagree_core.io.build import build_table
from clustagree_core.io.delimited import split_text
from clustagree_core.io.grid import Column, Sheet
from clustagree_core.io.header import table_header
from clustagree_core.io.names import made_unique
from clustagree_core.io.sheet import to_sheet
from clustagree_core.io.source import Source
from clustagree_core.io.table import Layout, Table

_DETECTED = Layout()


def read_table(source: Source, layout: Layout = _DETECTED) -> Table:
    """Read a file with genes in rows and samples in columns."""
    grid = split_text(source.name, source.utf8())
    return build_table(to_sheet(grid, table_header), layout)


def table_from_frame(frame: pd.DataFrame, layout: Layout = _DETECTED, name: str = "table") -> Table:
    """Read a data frame by the rules for files.

    The ids are its index. If that only counts the rows, they are its first column of text,
    or else row numbers.
    """
    if frame.empty:
        raise InputError(
            f"{name} is empty. Give one row for each gene and a column for each sample."
        )
    index = frame.index
    counts_rows = isinstance(index, pd.RangeIndex) and index.name is None
    n_levels = 0 if counts_rows else index.nlevels
    levels = [(index.names[i], index.get_level_values(i).to_series()) for i in range(n_levels)]
    headings, series = zip(*levels, *frame.items(), strict=True)
    sheet = Sheet(
        name=name,
        headings=tuple(map(_heading, headings)),
        columns=tuple(map(_column, series)),
        lines=np.arange(1, len(frame) + 1),
        line_word="row",
    )
    names = made_unique(sheet.headings)
    # Categories and further index levels describe the genes, even when they are numbers.
    described = [
        names[j]
        for j, cells in enumerate(series)
        if j < n_levels or isinstance(cells.dtype, pd.CategoricalDtype)
    ]
    texts = [j for j, column in enumerate(sheet.columns) if column.type == pa.string()]
    if levels and layout.id_column is None:
        layout = replace(layout, id_column=names[0])
    if layout.columns is None:
        layout = replace(layout, label_columns=(*layout.label_columns, *described))
    return build_table(sheet, layout, id_candidates=texts)


def _heading(name: object) -> str:
    parts = name if isinstance(name, tuple) else (name,)
    return " ".join(str(part) for part in parts if part is not None).strip()


def _column(series: pd.Series) -> Column:
    if series.dtype.kind in "iuf":
        numbers = series.to_numpy(float, na_value=np.nan) if series.hasnans else series.to_numpy()
        return pa.chunked_array([pa.array(numbers, from_pandas=True)])
    return pa.chunked_array([pa.array(series.astype("string").fillna("").tolist(), pa.string())])
