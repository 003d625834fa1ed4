"""The user's files, once read."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from clustagree_core.errors import InputError
from clustagree_core.io.labels import labels_for, read_labels
from clustagree_core.io.names import find_columns
from clustagree_core.io.read import read_table, table_from_frame
from clustagree_core.io.source import Source
from clustagree_core.io.table import Labelling, Layout, Table

FilePath: TypeAlias = str | os.PathLike[str]
LabelSource: TypeAlias = "FilePath | pd.Series | Labelling"


@dataclass(frozen=True, kw_only=True, eq=False)
class Inputs:
    table: Table
    source: Source | None = None  # kept so that it can be read with another layout
    layout: Layout = field(default_factory=Layout)
    labels: tuple[str | Labelling, ...] = ()  # annotation columns by name, and label files

    @property
    def annotations(self) -> pd.DataFrame:
        return self.table.row_annotations

    def labels_of(self, labels: str | Labelling) -> tuple[str, tuple[str, ...]]:
        """Their name, and a label or "" for each row of the table."""
        if isinstance(labels, Labelling):
            return labels.name, labels_for(labels, self.table.ids)
        annotations = self.annotations
        if annotations.columns.empty:
            raise InputError(f"{self.table.name} has no column {labels!r} that could hold labels.")
        [column] = find_columns(self.table.name, [labels], list(annotations.columns))
        return labels, tuple(annotations.iloc[:, column])


def load_inputs(
    data: FilePath | pd.DataFrame,
    *,
    labels: "LabelSource | Iterable[LabelSource]" = (),
    **layout_options: Any,
) -> Inputs:
    """Read the data and its labels. A label's text is a file if one exists, else a column."""
    several = isinstance(labels, Iterable) and not isinstance(labels, str | pd.Series | Mapping)
    outside = tuple(map(_read_labels, labels if several else [labels]))  # type: ignore[arg-type]
    columns = tuple(name for name in outside if isinstance(name, str))
    layout = replace(Layout(**layout_options), label_columns=columns)
    if isinstance(data, pd.DataFrame):
        return Inputs(table=table_from_frame(data, layout), layout=layout, labels=outside)
    return replace(read_inputs(Source.from_path(data), layout), labels=outside)


def read_inputs(source: Source, layout: Layout | None = None) -> Inputs:
    layout = layout or Layout()
    return Inputs(table=read_table(source, layout), source=source, layout=layout)


def _read_labels(source: LabelSource) -> str | Labelling:
    if isinstance(source, Labelling):
        return source
    if isinstance(source, pd.Series | Mapping):
        series = pd.Series(source).convert_dtypes()
        labels = tuple(series.astype("string").fillna(""))
        name = "labels" if series.name is None else str(series.name)
        return Labelling(name=name, ids=tuple(map(str, series.index)), labels=labels)
    if not isinstance(source, str | os.PathLike):
        raise InputError("Labels must be a column name, a file, or a pandas Series indexed by id.")
    is_file_name = Path(source).suffix.lower() in (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".cls")
    if isinstance(source, str) and not is_file_name and not os.path.isfile(source):  # noqa: PTH113
        return source
    return read_labels(Source.from_path(source))
