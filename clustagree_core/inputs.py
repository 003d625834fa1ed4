"""The user's files, once read."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from clustagree_core.errors import InputError
from clustagree_core.hashing import fingerprint
from clustagree_core.io.labels import labels_for, read_labels
from clustagree_core.io.names import find_columns
from clustagree_core.io.read import read_table, table_from_frame
from clustagree_core.io.source import Source
from clustagree_core.io.table import Labelling, Layout, Table
from clustagree_core.prepare.column_names import guess_design
from clustagree_core.prepare.design import Design

FilePath: TypeAlias = str | os.PathLike[str]
LabelSource: TypeAlias = "FilePath | pd.Series | Labelling"


@dataclass(frozen=True, kw_only=True, eq=False)
class Inputs:
    table: Table
    source: Source | None = None  # kept so that it can be read with another layout
    layout: Layout = field(default_factory=Layout)
    labels: tuple[str | Labelling, ...] = ()  # annotation columns by name, and label files
    sheet: Design | None = None  # None: guessed from the column names
    gene_list: tuple[str, ...] = ()

    @cached_property
    def design(self) -> Design:
        return self.sheet or guess_design(self.table.columns)

    @cached_property
    def key(self) -> str:
        """Of all that preparation depends on."""
        return fingerprint(self.table.key, self.sheet, self.gene_list)

    @cached_property
    def labels_key(self) -> str:
        return fingerprint(self.labels)

    def annotations(self, items: str) -> pd.DataFrame:
        """The text that describes each gene, or each sample."""
        if items == "genes":
            return self.table.row_annotations
        annotations = self.table.column_annotations
        conditions = [sample.condition for sample in self.design.samples]
        if 1 < len(set(conditions)) < len(conditions) and "condition" not in annotations:
            annotations = annotations.assign(condition=conditions)
        return annotations

    def labels_of(self, labels: str | Labelling, items: str) -> tuple[str, tuple[str, ...]]:
        """Their name, and a label or "" for each gene or sample of the table."""
        if isinstance(labels, Labelling):
            ids = self.table.ids if items == "genes" else self.table.columns
            return labels.name, labels_for(labels, ids)
        annotations = self.annotations(items)
        if annotations.columns.empty:
            raise InputError(
                f"{self.table.name} has no labels {labels!r} for its {items}. Give a label file."
            )
        [column] = find_columns(self.table.name, [labels], list(annotations.columns))
        return labels, tuple(annotations.iloc[:, column])


def load_inputs(
    data: FilePath | pd.DataFrame,
    *,
    items: str = "genes",
    labels: "LabelSource | Iterable[LabelSource]" = (),
    **layout_options: Any,
) -> Inputs:
    """Read the data and its labels. A label's text is a file if one exists, else a column."""
    several = isinstance(labels, Iterable) and not isinstance(labels, str | pd.Series | Mapping)
    outside = tuple(map(_read_labels, labels if several else [labels]))  # type: ignore[arg-type]
    columns = tuple(name for name in outside if isinstance(name, str) and items == "genes")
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
