"""From what the command and the API are given (paths, frames, arrays, AnnData) to `Inputs`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from clustagree_core.errors import InputError
from clustagree_core.read.carrying import read_again
from clustagree_core.read.design.design import Design
from clustagree_core.read.design.sample_sheet import SampleSheet
from clustagree_core.read.formats.annotated_data import is_anndata, table_from_anndata
from clustagree_core.read.formats.gene_lists import GeneList
from clustagree_core.read.grids.cells import as_labels
from clustagree_core.read.grids.source import Source
from clustagree_core.read.inputs import BETWEEN_ORIGINS, PASTED, Inputs, read_inputs
from clustagree_core.read.names import MissingColumnError
from clustagree_core.read.reading import Reading, Tabular
from clustagree_core.read.table import Labelling, Layout, Table
from clustagree_core.read.table_reader import table_from_frame

type Data = Tabular | ArrayLike | Any  # or an AnnData, which need not be installed

_FILE_ENDINGS = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".xls", ".cls")


def load_inputs(
    data: Data | Inputs, *, items: str = "genes", keep_odd: bool = False, **given: Any
) -> Inputs:
    """Read the data and what goes with it, by the options of `Reading`. `Inputs` are added to."""
    reading = Reading(**given)
    labels, layout, genes = _label_sources(reading.labels), _layout(reading), reading.genes
    layout = replace(layout, keep_odd=keep_odd)
    if isinstance(data, Inputs):
        inputs = data if layout == Layout() else read_again(data, layout, items)
    else:
        if (items == "samples") == layout.transpose:  # the items are the file's rows
            layout = replace(layout, label_columns=tuple(filter(_is_column, labels)))
        # Samples always have a design, and so a column of conditions beside the table's own.
        described_elsewhere = items == "samples" or reading.descriptions is not None
        inputs = (_read_with_own_labels if described_elsewhere else _read_data)(data, layout)

    if genes is not None and not isinstance(genes, str | os.PathLike):
        inputs, genes = inputs.with_part("genes", _gene_list(genes)), None
    files = {
        "samples": reading.samples,
        "genes": genes,
        "descriptions": reading.descriptions,
    }
    for role, file in files.items():
        if file is not None:
            inputs = _with_file(inputs, role, file)
    if sets := [_source("gene_sets", file) for file in _several(reading.gene_sets)]:
        inputs = inputs.with_gene_sets(*zip(*sets, strict=True))
    if reading.block is not None:
        inputs = inputs.with_blocks(
            [reading.block] if isinstance(reading.block, str) else reading.block
        )
    for source in labels:
        inputs = _with_labels(inputs, source)
    return inputs


def load_labels(inputs: Inputs, given: Any) -> str | Labelling | None:
    """One set of labels for these inputs: a name stays a name, and anything else is read."""
    sources = _label_sources(given)
    if len(sources) > 1:
        raise InputError("Give only one set of classes.")
    return _with_labels(inputs, sources[0]).labels[-1] if sources else None


def _layout(reading: Reading) -> Layout:
    parts = {"": reading.sheet, "layers/": reading.layer, "obsm/": reading.obsm}
    sheets = [prefix + name for prefix, name in parts.items() if name is not None]
    if len(sheets) > 1:
        raise InputError("Give only one of sheet, layer and obsm.")
    columns = [reading.columns] if isinstance(reading.columns, str | int) else reading.columns
    return Layout(
        sheet=sheets[0] if sheets else None,
        heading_row=reading.heading_row,
        measure=reading.measure,
        id_column=None if reading.id_column is None else str(reading.id_column),
        columns=None if columns is None else tuple(map(str, columns)),
        transpose=reading.transpose,
    )


def _label_sources(given: Any) -> list[Any]:
    """A list of names, files and label sets; or one of those, or itself a label for each item."""
    if given is None:
        return []
    if isinstance(given, pd.DataFrame):
        return [column for _, column in given.items()]
    if isinstance(given, str | int | os.PathLike | pd.Series | Mapping) or hasattr(given, "shape"):
        sources = [given]
    else:
        sources = list(given)
        # Nobody names a column twice among three, and labels that never repeat are no clusters.
        plain = all(pd.api.types.is_scalar(source) for source in sources)
        if plain and len(sources) > max(2, len(set(sources))):
            return [sources]
    return [str(source) if isinstance(source, int) else source for source in sources]


def _read_with_own_labels(data: Data, layout: Layout) -> Inputs:
    """Label columns that the table lacks are left to be found in the files that describe it."""
    try:
        return _read_data(data, layout)
    except MissingColumnError as error:
        own = tuple(name for name in layout.label_columns if name not in error.columns)
        if own == layout.label_columns:
            raise
    return _read_data(data, replace(layout, label_columns=own))


def _read_data(data: Data, layout: Layout) -> Inputs:
    if isinstance(data, str | os.PathLike):
        return read_inputs(Source.from_path(data), layout, os.fspath(data))
    if (
        isinstance(data, list | tuple)
        and data
        and all(isinstance(p, str | os.PathLike) for p in data)
    ):
        paths = list(map(os.fspath, data))
        sources = [replace(Source.from_path(path), name=path) for path in paths]
        return read_inputs(Source.of_several(sources), layout, BETWEEN_ORIGINS.join(paths))
    if isinstance(data, pd.DataFrame):
        return Inputs(table=table_from_frame(data, layout), layout=layout)
    if is_anndata(data):
        return Inputs(table=table_from_anndata(data, layout), layout=layout)
    table = _table_from_array(data, layout)
    design = Design.unordered(table.columns)  # their numbers are not times
    sheet = SampleSheet(design=design, annotations=pd.DataFrame(), notes=())
    return Inputs(table=table, layout=layout, samples=sheet)


def _table_from_array(data: Any, layout: Layout) -> Table:
    """Rows and columns are named by their positions."""
    try:
        values = np.array(data.toarray() if hasattr(data, "toarray") else data, np.float64)
    except TypeError, ValueError:
        values = np.empty(0)
    if values.ndim != 2 or not values.size:
        raise InputError(
            "The data must be a file, a pandas DataFrame, an AnnData or a two-dimensional array of "
            f"numbers, not this {type(data).__name__}."
        )
    values = np.where(np.isinf(values), np.nan, values)
    values = values.T if layout.transpose else values
    ids, columns = (tuple(map(str, range(count))) for count in values.shape)
    return Table(
        name="array", format="numbers", id_column="id", ids=ids, columns=columns, values=values
    )


def _several(files: Any) -> list[Any]:
    return list(files) if isinstance(files, list | tuple) else [] if files is None else [files]


def _with_file(inputs: Inputs, role: str, file: Tabular) -> Inputs:
    return inputs.with_file(role, *_source(role, file))


def _source(role: str, file: Tabular) -> tuple[Source, str | None]:
    """With its path, if it has one."""
    if isinstance(file, str | os.PathLike):
        return Source.from_path(file), os.fspath(file)
    if not isinstance(file, pd.DataFrame):
        raise InputError(f"{role} must be a file or a pandas DataFrame, not {type(file).__name__}.")
    counts_rows = pd.api.types.is_integer_dtype(file.index) and file.index.name is None
    text = file.to_csv(index=not counts_rows)
    return Source(f"{PASTED} table", text.encode()), None


def _with_labels(inputs: Inputs, source: Any) -> Inputs:
    if _is_column(source):
        return replace(inputs, labels=(*inputs.labels, str(source)))
    if isinstance(source, str | os.PathLike):
        return _with_file(inputs, "labels", source)
    by_position = not isinstance(source, pd.Series | Mapping)
    if by_position and np.ndim(source) != 1:
        raise InputError(
            "Labels must be a column name, a file, a Series indexed by id, or a flat sequence with "
            "one label for each item."
        )
    series = pd.Series(source).convert_dtypes()
    if by_position:  # as an estimator's `labels_`
        series = series.mask(series.isin([-1]))
    labelling = Labelling(
        name="labels" if series.name is None else str(series.name),
        ids=() if by_position else tuple(map(str, series.index.get_level_values(0))),
        labels=tuple(as_labels(pa.array(series.astype("string"))).to_pylist()),
        by_position=by_position,
    )
    return replace(inputs, labels=(*inputs.labels, labelling))


def _is_column(labels: object) -> bool:
    """A text is a file if it is named like one or one exists, and otherwise a column."""
    if not isinstance(labels, str) or Path(labels).suffix.lower() in _FILE_ENDINGS:
        return False
    return not os.path.isfile(labels)  # noqa: PTH113 (Path.is_file raises on very long names)


def _gene_list(ids: Iterable[str]) -> GeneList:
    if not (names := tuple(map(str, ids))):
        raise InputError("The gene list is empty. List some genes, or leave it out.")
    return GeneList(name="genes", ids=names)
