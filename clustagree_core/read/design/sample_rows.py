"""The rows of a sample sheet, found by the names of the table's samples."""

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest

import pandas as pd

from clustagree_core._support.wording import listed, words_of
from clustagree_core.errors import InputError
from clustagree_core.read.grids.grid import MAX_COLUMNS, Grid, Row, as_rows
from clustagree_core.read.grids.header_rows import filled_length, is_comment, usual_length
from clustagree_core.read.grids.source import Source
from clustagree_core.read.grids.workbook import grids_of
from clustagree_core.read.names import made_unique, match_names, match_samples

_MAX_FACTS = 500
_MAX_FACTS_IN_ROWS = 50  # a longer table with samples in columns holds measurements
_USUAL_HEADING = re.compile(
    r"(sample|condition|group|treatment|time|replicate|strain|genotype|batch|name|id)s?( [a-z ]+)?"
)
_GUARDED_FORMULA = re.compile(r"^'(?=[=+@-])")  # as exported CSV files have it


def read_sample_rows(source: Source, samples: Sequence[str]) -> tuple[pd.DataFrame, str]:
    """The sheet as text, and the heading of the column that names most of the samples."""
    grids = list(grids_of(source))
    sheets = [_rows(grid) for grid in grids]
    names, rows, at = _naming_column(sheets, samples, match_names)
    if len(names) < 2:
        sheets += [_columns(grid) for grid in grids if grid.cells.num_rows <= _MAX_FACTS_IN_ROWS]
        names, rows, at = _naming_column(sheets, samples, match_samples)
    named = [i for i, row in enumerate(rows) if at < len(row) and row[at] in names]
    if not named:
        raise _no_overlap(source.name, [row[0] for row in rows[1:] if row[0]], samples)
    lines = [rows[i] for i in named]
    main = _heading_row(rows[: named[0]], usual_length(lines))
    top = [] if main is None else rows[main]
    headings = _headings(source.name, top, lines, at)
    width = len(headings)
    below = [(row + [""] * width)[:width] for row in rows[0 if main is None else main + 1 :]]
    if not below[0][at]:  # a row of units
        headings = [" ".join(pair).strip() for pair in zip(headings, below.pop(0), strict=True)]
    kept = [
        row
        for row in below
        if row[at] in names
        or (sum(map(bool, row)) > 1 and not is_comment(row) and row != top[:width])
    ]
    unique = made_unique(headings)
    used = [j for j in range(width) if headings[j] or any(row[j] for row in kept)]
    return pd.DataFrame(kept, columns=unique, dtype=str).iloc[:, used], unique[at]


def rows_for(
    sheet: pd.DataFrame, names_in: str, samples: Sequence[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The rows about these samples, indexed by their names; and the names of the other rows."""
    typed, known = sheet[names_in].tolist(), set(samples)
    # A name that the table repeats is numbered there, and is given its rows in turn.
    names = [
        new if old and new in known else old
        for old, new in zip(typed, made_unique(typed), strict=True)
    ]
    ours = {theirs: name for name, theirs in match_samples(samples, names).items()}
    if not ours:
        raise _no_overlap("The sample sheet", names, samples)
    rows = sheet[[name in ours for name in names]].set_axis([ours[n] for n in names if n in ours])
    return rows, [name for name in dict.fromkeys(names) if name and name not in ours]


def _naming_column(
    sheets: list[list[Row]],
    samples: Sequence[str],
    match: Callable[[Sequence[str], Sequence[str]], dict[str, str]],
) -> tuple[set[str], list[Row], int]:
    """The names that match, the sheet and the position of the column with most of them."""
    columns = (
        (set(match(samples, cells).values()), rows, j)
        for rows in sheets
        for j, cells in enumerate(zip_longest(*rows, fillvalue=""))
    )
    return max(columns, key=lambda column: len(column[0]))


def _columns(grid: Grid) -> list[Row]:
    """A sheet with a column for each sample, turned."""
    rows = [row for row in as_rows(grid.cells) if sum(map(bool, row)) > 1]
    return [list(cells) for cells in zip_longest(*rows, fillvalue="")]


def _rows(grid: Grid) -> list[Row]:
    # A workbook's sheet of counts may lie beside the samples, and need not be read to its end.
    cells = grid.cells.select(range(min(grid.cells.num_columns, _MAX_FACTS)))
    rows = as_rows(cells[: MAX_COLUMNS if cells.num_columns < 20 else 10_000])
    return [[_GUARDED_FORMULA.sub("", cell) for cell in row] for row in rows]


def _heading_row(above: list[Row], width: int) -> int | None:
    """Of the rows above the first known sample, the one with most of the usual headings."""

    def merit(i: int) -> tuple[int, bool]:
        cells = above[i]
        usual = sum(bool(_USUAL_HEADING.fullmatch(words_of(cell))) for cell in cells)
        return usual, filled_length(cells) >= width

    wide = [i for i, row in enumerate(above) if sum(map(bool, row)) >= max(width // 2, 1)]
    return max((i for i in wide if filled_length(above[i]) >= width - 1), key=merit, default=None)


def _headings(file: str, top: Row, lines: list[Row], names_at: int) -> Row:
    """One for each column of the lines that name a sample."""
    longest = max(lines, key=filled_length)
    width = filled_length(longest)
    if not top:
        if width > 2:
            raise InputError(
                f"{file} has no line of headings. Add one, such as: sample, condition, time."
            )
        return ["condition", "sample"] if names_at else ["sample", "condition"]
    if filled_length(top) == width - 1 and top[0] and min(map(len, lines)) >= width:
        # R writes no heading over the names; but a last column of remarks may lack one too.
        names_first = names_at == 0 and re.match("sample|name|id", top[0], re.IGNORECASE)
        top = top if names_first and len(top) >= width else ["", *top]
    if len(top) < width:
        raise InputError(
            f"{file} has more cells for {longest[names_at]!r} than it has headings. Give every "
            "column a heading, and put quotation marks around a cell that contains the separator."
        )
    return top[: max(width, filled_length(top))]


def _no_overlap(file: str, names: Sequence[str], samples: Sequence[str]) -> InputError:
    return InputError(
        f"{file} names none of the table's samples: it has {listed(names, most=2) or 'no names'} "
        f"where the table has {listed(samples, most=2)}. Give a row for each sample, named as "
        "the table's column is."
    )
