"""Grid -> Sheet: keep the rows and columns that hold data, under their headings."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from clustagree_core._support.arrays import Mask
from clustagree_core._support.wording import counted, listed
from clustagree_core.errors import InputError
from clustagree_core.read.grids.cells import as_text, is_number, is_word, matches
from clustagree_core.read.grids.column_titles import Headings
from clustagree_core.read.grids.grid import JUDGED_COLUMNS, Column, Grid, Row, Sheet, as_rows
from clustagree_core.read.grids.header_rows import Header, is_comment, usual_length

_HEAD_ROWS = 40  # after any opening comments
_TAIL_ROWS = 20


def top_rows(grid: Grid) -> list[Row]:
    """The rows among which the headings are sought."""
    opening = np.argmax(matches(grid.cells[0][:5000], r"(?s)\s*[^#!^\s].*"))
    return as_rows(grid.cells[: opening + _HEAD_ROWS])


def to_sheet(grid: Grid, head: list[Row], header: Header) -> Sheet:
    """The part of a grid that is the table. `head` is its first rows."""
    if len(head) < (wanted := min(header.start + _HEAD_ROWS // 2, len(grid.lines))):
        head = head + as_rows(grid.cells[len(head) : wanted])
    below = [row for row in head[header.start :] if any(row) and not is_comment(row)]
    if not below:
        raise _no_rows(grid)
    headings = Headings.of(header, head, below, grid.cells.num_columns)

    stop, footers = _footers(grid, header.start, below)
    lead = min(j for row in below for j, cell in enumerate(row) if cell)
    keep = _data_rows(grid, lead, header.start, stop, headings.typed)
    if not keep.any():
        raise _no_rows(grid)
    unbroken = keep[header.start : stop].all()  # a slice copies nothing
    cells = grid.cells[header.start : stop] if unbroken else grid.cells.filter(keep)
    lines = grid.lines[keep]

    used = [j for j, name in enumerate(headings.rows[0]) if name or _first_filled(cells[j]) >= 0]
    expected = len(headings.typed) + headings.shift or max(usual_length(below), len(below[0]))
    if used[-1] >= expected:
        raise InputError(
            f"{grid.name}, line {lines[_first_filled(cells[used[-1]])]} has more cells than the "
            f"table's {counted(expected, 'column')}. Give every column a heading, and put "
            "quotation marks around any name or number that contains the separator."
        )
    titles = [" ".join(filter(None, row)) for row in head[: header.top] if any(row)]
    titles = [] if header.format else titles
    return Sheet(
        name=grid.name,
        headings=headings.names(used),
        columns=tuple(map(cells.columns.__getitem__, used)),
        lines=lines,
        line_word="row" if grid.tab else "line",
        typed=bool(grid.tab),
        format=header.format or grid.format,
        id_at=used.index(header.id_at) if header.id_at in used else None,
        annotations=frozenset(at for at, j in enumerate(used) if j < header.first_sample),
        places=tuple(used),
        heading_line=0 if header.main is None else int(grid.lines[header.main]),
        keeps_blanks=grid.keeps_blanks,
        subheadings=headings.subheadings(used),
        footers=footers,
        notes=(
            *grid.notes,
            *_skipped(titles, "above"),
            *headings.notes(),
            *_skipped(footers, "under"),
        ),
    )


def _no_rows(grid: Grid) -> InputError:
    return InputError(
        f"{grid.name} has no rows of data under its headings. Add one line for each gene."
    )


def _skipped(lines: Sequence[str], where: str) -> Iterator[str]:
    if lines:
        yield f"Skipped {counted(len(lines), 'line')} {where} the table: {listed(lines, most=2)}."


def _footers(grid: Grid, start: int, below: list[Row]) -> tuple[int, tuple[str, ...]]:
    """Where the table stops, and the remarks that follow it."""
    stop = len(grid.lines)
    left = grid.cells.select(range(min(grid.cells.num_columns, JUDGED_COLUMNS)))
    tail = as_rows(left[max(start, stop - _TAIL_ROWS) :])
    below = [row[:JUDGED_COLUMNS] for row in below]
    usual_cells = np.median([sum(map(bool, row)) for row in below])
    usual_numbers = np.median([sum(map(is_number, row)) for row in below[:5]])
    ids_have_spaces = any(
        " " in next(filter(None, row)) for row in below[:-_TAIL_ROWS] or below[:1]
    )

    def is_remark(row: Row, after_blank: bool) -> bool:
        cells = list(filter(None, row))
        prose = (" " in cells[0] and not ids_have_spaces) or cells[0].endswith(":")
        words = sum(map(is_word, cells))
        if not grid.keeps_blanks:  # a sentence has been split into its words
            return len(cells) != usual_cells and words > max(len(cells) / 2, 1)
        sparse = 2 * (len(cells) - words) < usual_numbers or len(cells) == 1 < usual_cells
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
    doubtful = matches(leads, r"(?s)([#!`].*)?")
    if lead < len(headings):
        doubtful |= np.asarray(pc.equal(leads, headings[lead]))
    rows = np.flatnonzero(keep & doubtful)
    if len(rows):
        texts = as_rows(grid.cells.filter(keep & doubtful))
        keep[rows] = [any(row) and not is_comment(row) and row != headings for row in texts]
    return keep


def _first_filled(column: Column) -> int:
    """The row of the first cell that is not blank, or -1."""
    return pc.index(pc.not_equal(as_text(column), ""), True).as_py()
