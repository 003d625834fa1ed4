"""Grid -> Sheet: name the columns, and keep the rows and columns that hold data."""

from collections.abc import Callable
from itertools import accumulate

import numpy as np
import pandas as pd

from clustagree_core.arrays import Mask
from clustagree_core.errors import InputError
from clustagree_core.io.cells import as_text, is_number, is_word, matches
from clustagree_core.io.grid import Column, Grid, Row, Sheet
from clustagree_core.io.header import Header, filled_length, is_comment, usual_length
from clustagree_core.io.ids import is_id_heading
from clustagree_core.io.names import made_unique
from clustagree_core.io.wording import counted, listed, quoted

_HEAD_ROWS = 60  # after any opening comments
_TAIL_ROWS = 20


def to_sheet(grid: Grid, find_header: Callable[[list[Row]], Header]) -> Sheet:
    """The part of a grid that is the table, under the headings that `find_header` picks."""
    opening = np.argmax(matches(grid.cells[0][:5000], r"(?s)\s*[^#!\s].*"))
    head = grid.rows(0, int(opening) + _HEAD_ROWS)
    header = find_header(head)
    below = [row for row in head[header.start :] if any(row) and not is_comment(row)]
    if not below:
        raise InputError(
            f"{grid.name} has no rows of data under its headings. Add one line for each gene."
        )
    notes = []
    if titles := [row for row in head[: min((header.start, *_rows_of(header)))] if any(row)]:
        first = " ".join(filter(None, titles[0]))
        notes.append(f"Skipped {counted(len(titles), 'line')} above the table: {quoted(first)}.")

    width = grid.cells.num_columns
    typed = [] if header.main is None else head[header.main]
    shift = _shift(typed, below)
    main, *others = (
        (_aligned(head[i], shift, width) for i in _rows_of(header)) if typed else ([""] * width,)
    )
    if not typed:
        notes.append("The file has no line of headings, so its columns are numbered.")
    if shift > 0:
        notes.append("The headings are one short, as R writes them: the first column has none.")
    if others:
        texts = (" ".join(filter(None, row)) for row in others)
        notes.append(f"Read as further headings, not as genes: {listed(texts)}.")

    stop, footers = _footers(grid, header.start, below)
    if footers:
        notes.append(f"Skipped {counted(len(footers), 'line')} under the table: {listed(footers)}.")
    lead = min(j for row in below for j, cell in enumerate(row) if cell)
    keep = _data_rows(grid, lead, header.start, stop, typed)
    whole = keep[header.start : stop].all()  # slicing copies nothing
    cells = grid.cells[header.start : stop] if whole else grid.cells.filter(keep)
    lines = grid.lines[keep]

    used = [j for j in range(width) if main[j] or not _is_blank(cells[j])]
    expected = len(typed) + shift if typed else max(usual_length(below), len(below[0]))
    for j in (j for j in used if j >= expected and (typed or not grid.keeps_blanks)):
        row = np.argmax(np.asarray(as_text(cells[j])) != "")
        raise InputError(
            f"{grid.name}, line {lines[row]} has more cells than the table's {expected} columns. "
            "Give every column a heading, and put quotation marks around any name or number "
            "that contains the separator."
        )
    subheadings = [[row[j] for j in used] for row in others]
    return Sheet(
        name=grid.name,
        headings=_headings([main[j] for j in used], subheadings),
        columns=tuple(cells[j] for j in used),
        lines=lines,
        keeps_blanks=grid.keeps_blanks,
        subheadings=_subheading_frame(subheadings),
        footers=footers,
        notes=tuple(notes),
    )


def _rows_of(header: Header) -> tuple[int, ...]:
    return () if header.main is None else (header.main, *header.others)


def _shift(headings: Row, below: list[Row]) -> int:
    """How far to move the headings to the right to put each over its column."""
    if not any(headings):
        return 0
    length = usual_length(below)
    if headings[0] == "#" and len(headings) == length + 1:
        return -1  # "# gene a b", split at spaces
    if filled_length(headings) != length - 1 or not headings[0]:
        return 0
    row = next(row for row in below if filled_length(row) == length)
    over_ids = is_id_heading(headings[0], strictly=True) and not is_word(row[1])
    # A spreadsheet that saves R's file again fills the short line up with a blank.
    unnamed_notes = len(headings) >= length and is_word(row[length - 1])
    return 0 if over_ids or unnamed_notes else 1


def _aligned(row: Row, shift: int, width: int) -> Row:
    if is_comment(row):
        row = [row[0].lstrip("# "), *row[1:]]
    row = [""] * shift + row[max(-shift, 0) :] + [""] * width
    return [" ".join(cell.split("\n")) for cell in row[:width]]


def _headings(main: Row, others: list[Row]) -> tuple[str, ...]:
    """The main headings, completed from other rows where those tell the columns apart."""
    names = [next(filter(None, cells), "") for cells in zip(main, *others, strict=True)]
    for row in others:
        spread = accumulate(
            row, lambda last, cell: cell or last
        )  # merged cells fill only the first
        joined = [
            f"{group} {name}".strip() if names.count(name) > 1 else name
            for group, name in zip(spread, names, strict=True)
        ]
        if len(set(joined)) == len(joined):
            return tuple(joined)
    return tuple(names)


def _subheading_frame(rows: list[Row]) -> pd.DataFrame:
    names = made_unique([row[0] or "heading" for row in rows])
    return pd.DataFrame(dict(zip(names, rows, strict=True)), dtype=str)


def _footers(grid: Grid, start: int, below: list[Row]) -> tuple[int, tuple[str, ...]]:
    """Where the table stops, and the remarks that follow it."""
    stop = len(grid.lines)
    tail = grid.rows(max(start, stop - _TAIL_ROWS), stop)
    usual_cells = np.median([sum(map(bool, row)) for row in below])
    usual_numbers = np.median([sum(map(is_number, row)) for row in below])
    ids_have_spaces = " " in next(filter(None, below[0]))

    def is_remark(row: Row, after_blank: bool) -> bool:
        cells = list(filter(None, row))
        prose = (" " in cells[0] and not ids_have_spaces) or cells[0].endswith(":")
        numbers = sum(map(is_number, cells))
        sparse = 2 * numbers < usual_numbers or len(cells) == 1 < usual_cells
        if not grid.keeps_blanks:  # a sentence has been split into its words
            return sparse and len(cells) != usual_cells and sum(map(is_word, cells)) > 1
        return sparse and (prose or (after_blank and len(cells) < usual_cells))

    footers: list[str] = []
    while len(tail) > 1:
        row = tail.pop()
        if any(row) and not is_comment(row):
            if not is_remark(row, after_blank=not any(tail[-1])):
                break
            footers.insert(0, " ".join(filter(None, row)))
        stop -= 1
    return stop, tuple(footers)


def _data_rows(grid: Grid, lead: int, start: int, stop: int, headings: Row) -> Mask:
    """The rows from `start` to `stop`, less blank ones, comments and repeats of the headings."""
    keep = np.zeros(len(grid.lines), dtype=bool)
    keep[start:stop] = True
    leads = as_text(grid.cells[lead])
    doubtful = matches(leads, r"(?s)([#!].*)?")
    if lead < len(headings):
        doubtful |= np.asarray(leads) == headings[lead]
    for first, last in _runs(keep & doubtful):
        keep[first:last] = [
            any(row) and not is_comment(row) and row != headings for row in grid.rows(first, last)
        ]
    return keep


def _runs(mask: Mask) -> list[list[int]]:
    """The start and stop of each stretch of true values."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).tolist()


def _is_blank(column: Column) -> bool:
    return as_text(column).unique().to_pylist() in ([""], [])
