"""The two stages between a file and a table. Neither depends on the file's format."""

from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clustagree_core._support.arrays import Ints
from clustagree_core._support.memory import memory_left
from clustagree_core._support.rounding import rounded
from clustagree_core.errors import InputError

type Column = pa.ChunkedArray  # of text; of numbers only when a data frame had them
type Row = list[str]

MAX_COLUMNS = 100_000
JUDGED_COLUMNS = 2000  # enough to tell headings and remarks from data
MAX_CELLS = 250_000_000
_BYTES_PER_CELL = 24  # preparing holds three copies of the values


def check_cells(name: str, cells: int, limit: int) -> None:
    if cells > limit:
        raise InputError(
            f"{name} has more than {limit:,} cells, which is the limit. Remove the genes or "
            "samples that you do not need, and any stray cell far from the table."
        )


def check_memory(name: str, cells: int) -> None:
    """A process that runs out in a container is ended without a word, so look ahead."""
    if (needed := _BYTES_PER_CELL * cells) > (left := memory_left()):
        wanted, free = rounded(needed / 1e9, left / 1e9, like=".1f")
        raise InputError(
            f"{name} needs about {wanted} GB of memory, and {free} GB is left. "
            "Remove the genes or samples that you do not need, or use a larger machine."
        )


def as_rows(cells: pa.Table) -> list[Row]:
    """A few rows of a grid, each as long as its line, without the spaces around cells."""
    chunks = [chunk for column in cells.columns for chunk in column.chunks]
    flat = pc.utf8_trim_whitespace(pa.chunked_array(chunks, pa.string()).combine_chunks())
    rows = flat.to_numpy(zero_copy_only=False).reshape(cells.num_columns, len(cells)).T.tolist()
    return [[cell for cell in row if cell is not None] if None in row else row for row in rows]


@dataclass(frozen=True, kw_only=True, eq=False)
class Grid:
    """Every cell of a file as text, titles and footers included. Past a line's end it is null."""

    name: str
    cells: pa.Table
    lines: Ints  # the line on which each row starts, from 1
    keeps_blanks: bool = True  # runs of spaces cannot show where a cell is empty
    format: str
    tab: str = ""  # the sheet of a workbook
    tabs: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # on how its cells were read


@dataclass(frozen=True, kw_only=True, eq=False)
class Sheet:
    """Columns under their headings, before anything is known about ids and samples."""

    name: str
    headings: tuple[str, ...]  # as typed: may be blank, may repeat
    columns: tuple[Column, ...]
    lines: Ints
    line_word: str = "line"
    keeps_blanks: bool = True
    typed: bool = False  # the numbers were stored as numbers, so a point is a decimal mark
    format: str = "data frame"
    id_at: int | None = None  # the id column, if the format fixes it
    annotations: frozenset[int] = frozenset()  # columns that the format says are no samples
    measures: tuple[str, ...] = ()  # of each column, if it is known that all are samples
    places: tuple[int, ...] = ()  # of the columns in the grid
    heading_line: int = 0  # 0 when there is none
    subheadings: pd.DataFrame = field(default_factory=pd.DataFrame)  # one row for each column
    footers: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def place(self, row: int) -> str:
        """Where a row is, to begin a message with."""
        return f"{self.name}, {self.line_word} {self.lines[row]}"
