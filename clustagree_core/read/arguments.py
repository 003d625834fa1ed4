"""From the paths, data frames and series that the command and the API take, to `Inputs`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from clustagree_core.errors import InputError
from clustagree_core.read.formats.gene_lists import GeneList
from clustagree_core.read.grids.cells import as_labels
from clustagree_core.read.grids.source import Source
from clustagree_core.read.inputs import PASTED, Inputs, read_inputs
from clustagree_core.read.table import Labelling, Layout
from clustagree_core.read.table_reader import table_from_frame

FilePath: TypeAlias = str | os.PathLike[str]
Tabular: TypeAlias = FilePath | pd.DataFrame
Labels: TypeAlias = FilePath | pd.Series | Mapping[str, object]

_FILE_ENDINGS = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".xls", ".cls")


def load_inputs(
    data: Tabular | Inputs,
    *,
    items: str = "genes",
    labels: Labels | Iterable[Labels] | None = None,
    samples: Tabular | None = None,
    genes: FilePath | Iterable[str] | None = None,
    gene_sets: Tabular | None = None,
    descriptions: Tabular | None = None,
    sheet: str | None = None,
    id_column: str | None = None,
    columns: Iterable[str] | None = None,
    transpose: bool = False,
) -> Inputs:
    """Read the data and the files that go with it. `Inputs` are added to."""
    labels = [_as_name(source) for source in _listed(labels)]
    layout = Layout(
        sheet=sheet,
        id_column=_as_name(id_column),
        columns=None if columns is None else tuple(map(str, _listed(columns))),
        transpose=transpose,
    )
    if isinstance(data, Inputs):
        inputs = data if layout == Layout() else data.read_again(layout, items)
    else:
        if (items == "samples") == transpose:  # the items are the file's rows
            layout = replace(layout, label_columns=tuple(map(str, filter(_is_column, labels))))
        inputs = _read_data(data, layout)

    if genes is not None and not isinstance(genes, str | os.PathLike):
        inputs, genes = inputs.with_part("genes", _gene_list(genes)), None
    files = {
        "samples": samples,
        "genes": genes,
        "gene_sets": gene_sets,
        "descriptions": descriptions,
    }
    for role, file in files.items():
        if file is not None:
            inputs = _with_file(inputs, role, file)
    for source in labels:
        inputs = _with_labels(inputs, source)
    return inputs


def _listed(one_or_many: Any) -> list[Any]:
    if isinstance(one_or_many, str | int | os.PathLike | pd.Series | Mapping):
        return [one_or_many]
    return [] if one_or_many is None else list(one_or_many)


def _as_name(column: Any) -> Any:
    """A data frame's columns may be numbers."""
    return str(column) if isinstance(column, int) else column


def _read_data(data: Tabular, layout: Layout) -> Inputs:
    if isinstance(data, pd.DataFrame):
        return Inputs(table=table_from_frame(data, layout), layout=layout)
    if not isinstance(data, str | os.PathLike):
        raise InputError(
            f"The data must be a file or a pandas DataFrame, not {type(data).__name__}."
        )
    return read_inputs(Source.from_path(data), layout, os.fspath(data))


def _with_file(inputs: Inputs, role: str, file: Tabular) -> Inputs:
    if isinstance(file, str | os.PathLike):
        return inputs.with_file(role, Source.from_path(file), os.fspath(file))
    if not isinstance(file, pd.DataFrame):
        raise InputError(f"{role} must be a file or a pandas DataFrame, not {type(file).__name__}.")
    counts_rows = pd.api.types.is_integer_dtype(file.index) and file.index.name is None
    text = file.to_csv(index=not counts_rows)
    return inputs.with_file(role, Source(f"{PASTED} table", text.encode()))


def _with_labels(inputs: Inputs, source: Labels) -> Inputs:
    if _is_column(source):
        return replace(inputs, labels=(*inputs.labels, str(source)))
    if isinstance(source, str | os.PathLike):
        return _with_file(inputs, "labels", source)
    if not isinstance(source, pd.Series | Mapping):
        raise InputError("Labels must be a column name, a file, or a pandas Series indexed by id.")
    series = pd.Series(source).convert_dtypes()
    labelling = Labelling(
        name="labels" if series.name is None else str(series.name),
        ids=tuple(map(str, series.index)),
        labels=tuple(as_labels(pa.array(series.astype("string"))).to_pylist()),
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
