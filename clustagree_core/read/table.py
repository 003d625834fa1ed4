"""What the readers take and what they return."""

from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from clustagree_core._support.arrays import Floats
from clustagree_core._support.hashing import fingerprint


@dataclass(frozen=True, kw_only=True)
class Layout:
    """The user's corrections to how a file is read. What is left at its default is detected."""

    id_column: str | None = None
    columns: tuple[str, ...] | None = None  # the sample columns; the rest become annotations
    label_columns: tuple[str, ...] = ()  # never samples, even when they hold numbers
    sheet: str | None = None  # of a workbook
    heading_row: int | None = None  # its line in the file, from 1; 0 for none
    measure: str | None = None  # where the file has several for each sample
    keep_odd: bool = False  # columns unlike the rest stay samples, to be judged one by one
    transpose: bool = False  # samples are in rows: `id_column` names them, and `columns` picks them


@dataclass(frozen=True)
class SkippedRow:
    """A row of the file that is not a gene, such as a total."""

    before: int  # index of the table row that follows it in the file
    id: str
    reason: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Table:
    """An expression table as read: genes in rows, samples in columns."""

    name: str
    id_column: str
    ids: tuple[str, ...]  # exactly as typed; may repeat
    columns: tuple[str, ...]  # unique
    values: Floats  # float64, rows x columns (stored by column), NaN where missing
    row_annotations: pd.DataFrame = field(default_factory=pd.DataFrame)  # text, "" where blank
    column_annotations: pd.DataFrame = field(default_factory=pd.DataFrame)
    skipped: tuple[SkippedRow, ...] = ()
    skipped_columns: tuple[SkippedRow, ...] = ()  # nearly empty samples
    notes: tuple[str, ...] = ()  # what the reader decided or noticed, a sentence each
    format: str = "data frame"  # a description for the user
    sheets: tuple[str, ...] = ()  # the names of all sheets, for a workbook
    sheet: str = ""  # the one that was read
    intensities: bool = False  # from a mass spectrometer
    measures: tuple[str, ...] = ()  # where the file has several for each sample
    measure: str = ""  # the one that was read
    doubt: str = ""  # why the sample columns must be chosen before any analysis

    def __post_init__(self) -> None:
        self.values.setflags(write=False)

    def skipped_of(self, items: str) -> tuple[SkippedRow, ...]:
        return self.skipped if items == "genes" else self.skipped_columns

    @cached_property
    def key(self) -> str:
        annotations = (self.row_annotations, self.column_annotations)
        texts = [(list(frame.columns), frame.to_numpy().tolist()) for frame in annotations]
        return fingerprint(self.name, self.ids, self.columns, self.values, texts, self.skipped)


@dataclass(frozen=True, kw_only=True)
class Labelling:
    """Outside labels from a file: `labels[i]` belongs to `ids[i]`, and "" is unassigned."""

    name: str
    ids: tuple[str, ...]
    labels: tuple[str, ...]
    by_position: bool = False  # a CLS file or an array names no items
    notes: tuple[str, ...] = ()
