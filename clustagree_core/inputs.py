"""The user's files, once read."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from clustagree_core.errors import InputError
from clustagree_core.hashing import fingerprint
from clustagree_core.io.gene_lists import GeneList, read_gene_list
from clustagree_core.io.labels import labels_for, read_labels
from clustagree_core.io.names import find_columns
from clustagree_core.io.read import read_table, table_from_frame
from clustagree_core.io.source import Source
from clustagree_core.io.table import Labelling, Layout, Table
from clustagree_core.prepare.column_names import guess_design
from clustagree_core.prepare.design import Design
from clustagree_core.prepare.sample_sheet import SampleSheet, read_sample_sheet

FilePath: TypeAlias = str | os.PathLike[str]
LabelSource: TypeAlias = "FilePath | pd.Series | Labelling"


@dataclass(frozen=True, kw_only=True, eq=False)
class Inputs:
    table: Table
    source: Source | None = None  # kept so that it can be read with another layout
    layout: Layout = field(default_factory=Layout)
    labels: tuple[str | Labelling, ...] = ()  # annotation columns by name, and label files
    sample_sheet: SampleSheet | None = None  # None: guessed from the column names
    gene_list: GeneList | None = None

    @cached_property
    def design(self) -> Design:
        return self.sample_sheet.design if self.sample_sheet else guess_design(self.table.columns)

    @property
    def notes(self) -> list[str]:
        """How the files were read."""
        table, rows, columns = self.table, *self.table.values.shape
        read = f"Read {table.name} as {table.format}: {rows:,} genes in {columns:,} samples."
        parts = table, self.sample_sheet, self.gene_list
        return [read, *(note for part in parts if part for note in part.notes)]

    def edited_sheet(self, design: Design) -> SampleSheet:
        annotations = self.sample_sheet.annotations if self.sample_sheet else pd.DataFrame()
        return SampleSheet(
            design=design, annotations=annotations, notes=("The sample sheet was edited.",)
        )

    @cached_property
    def key(self) -> str:
        """Of all that preparation and the notes depend on."""
        return fingerprint(self.table.key, self.design, self.gene_list, self.notes)

    @cached_property
    def labels_key(self) -> str:
        sheet = self.sample_sheet and self.sample_sheet.annotations.to_dict("list")
        return fingerprint(self.labels, sheet)

    def annotations(self, items: str) -> pd.DataFrame:
        """The text that describes each gene, or each sample."""
        if items == "genes":
            return self.table.row_annotations
        annotations = self.table.column_annotations
        if self.sample_sheet:
            described = self.sample_sheet.annotations
            annotations = pd.concat(
                [annotations.drop(columns=described.columns, errors="ignore"), described], axis=1
            )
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
    labels: "LabelSource | Iterable[LabelSource] | None" = None,
    samples: FilePath | pd.DataFrame | None = None,
    genes: FilePath | Iterable[str] | None = None,
    sheet: str | None = None,
    id_column: str | None = None,
    columns: Iterable[str] | None = None,
    transpose: bool = False,
) -> Inputs:
    """Read the data and the files that go with it."""
    if labels is None or isinstance(labels, str | os.PathLike | pd.Series | Mapping | Labelling):
        labels = [] if labels is None else [labels]
    outside = tuple(map(_read_labels, labels))
    layout = Layout(
        sheet=sheet,
        id_column=id_column,
        columns=None if columns is None else tuple(columns),
        transpose=transpose,
        label_columns=tuple(
            name for name in outside if isinstance(name, str) and (items == "samples") == transpose
        ),
    )
    if isinstance(data, pd.DataFrame):
        inputs = Inputs(table=table_from_frame(data, layout), layout=layout)
    else:
        inputs = read_inputs(Source.from_path(data), layout)
    return replace(
        inputs,
        labels=outside,
        sample_sheet=None if samples is None else read_sample_sheet(_source(samples), inputs.table),
        gene_list=None if genes is None else _read_genes(genes),
    )


def read_inputs(source: Source, layout: Layout | None = None) -> Inputs:
    layout = layout or Layout()
    return Inputs(table=read_table(source, layout), source=source, layout=layout)


def _source(table: FilePath | pd.DataFrame) -> Source:
    if not isinstance(table, pd.DataFrame):
        return Source.from_path(table)
    has_names = not isinstance(table.index, pd.RangeIndex)
    return Source("data frame", table.to_csv(index=has_names).encode())


def _read_genes(genes: FilePath | Iterable[str]) -> GeneList:
    if isinstance(genes, str | os.PathLike):
        return read_gene_list(Source.from_path(genes))
    if not (ids := tuple(map(str, genes))):
        raise InputError("The gene list is empty. List some genes, or leave it out.")
    return GeneList(name="genes", ids=ids, notes=())


def _read_labels(source: LabelSource) -> str | Labelling:
    """A text is a file if it is named like one or one exists, and otherwise a column."""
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
