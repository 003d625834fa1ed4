"""Columns of cells -> a matrix of numbers."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.wording import Caution, counted, listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.grids.cells import (
    NUMBER_WITH,
    as_floats,
    as_text,
    is_number,
    matches,
    plain_numbers,
    stacked,
)
from clustagree_core.read.grids.grid import JUDGED_COLUMNS, Column, Sheet

_SAMPLE = 50  # cells of each column that decide the decimal mark
_THREADS_FROM = 5000  # rows
_AT_ONCE = 20_000_000  # cells


def read_matrix(
    sheet: Sheet, ids: Sequence[str], samples: dict[str, Column], *, strict: bool = True
) -> tuple[Floats, list[str]]:
    """The values, NaN at gaps, and notes. Unless `strict`, any text is a gap."""
    columns = list(samples.values())
    values = np.empty((len(ids), len(columns)), order="F")

    infinite: dict[int, int] = {}
    words: dict[int, Ints] = {}  # the rows of each column that hold no number

    def fill(j: int, numbers: Column) -> None:
        own = values[:, j]
        np.concatenate([part.to_numpy(zero_copy_only=False) for part in numbers.chunks], out=own)
        if numbers.type == pa.float64() and (endless := np.isinf(own)).any():
            own[endless], infinite[j] = np.nan, int(endless.sum())

    def fill_plainly(j: int) -> int | None:
        """Fill a column that needs no cleaning, and return the row of its first fraction."""
        if (numbers := plain_numbers(columns[j])) is None:
            return None
        fill(j, numbers)
        for part in (values[:_SAMPLE, j], values[:, j]) if numbers.type == pa.float64() else ():
            if (fractions := part > np.floor(part)).any():
                return int(fractions.argmax())
        return len(values)

    def fill_carefully(j: int) -> None:
        column = columns[j]
        if sheet.typed and mark == ",":  # true numbers, among text with decimal commas
            column = pc.replace_substring_regex(column, r"^(-?\d+)\.([\de+-]+)$", r"\1,\2")
        numbers, unreadable = as_floats(column, mark)
        fill(j, numbers)
        if unreadable.any():
            words[j] = np.flatnonzero(unreadable)

    fractions_from = _fill_at_once(values, columns) or _for_each(
        fill_plainly, range(len(columns)), len(values)
    )
    step = -(-len(columns) // JUDGED_COLUMNS)
    mark = _decimal_mark(sheet, columns[::step], fractions_from[::step])
    unfinished = [
        j
        for j, row in enumerate(fractions_from)
        if row is None or (mark == "," and _is_text(columns[j]))  # there, 1.000 is a thousand
    ]
    _for_each(fill_carefully, unfinished, len(values))

    notes = ["Commas in numbers were read as decimal marks."] if mark == "," else []
    if words and strict:
        notes.append(_words_for_gaps(sheet, ids, samples, words))
    notes += _short_line_notes(sheet, columns)
    if infinite:
        notes.append(
            f"Treated {counted(sum(infinite.values()), 'infinite value')} (Inf) as missing."
        )
    return values, notes


def _words_for_gaps(
    sheet: Sheet, ids: Sequence[str], samples: dict[str, Column], words: dict[int, Ints]
) -> str:
    """A word that recurs in several samples is an instrument's "not measured". Others are slips."""
    names = list(samples)
    found = {j: as_text(samples[names[j]].take(words[j])) for j in sorted(words)}
    uses = Counter(word for cells in found.values() for word in cells.unique().to_pylist())
    gaps = [word for word, count in uses.items() if count > 1 and not re.search(r"\d", word)]
    for j, cells in found.items():
        if (at := pc.index(pc.is_in(cells, pa.array(gaps, pa.string())), False).as_py()) >= 0:
            row = int(words[j][at])
            raise _not_a_number(sheet.place(row), ids[row], names[j], cells[at].as_py())
    cells = counted(sum(map(len, words.values())), "cell")
    return Caution(f"Took {listed(gaps)} to mean that nothing was measured, in {cells}.")


def _fill_at_once(values: Floats, columns: list[Column]) -> list[int | None]:
    """For very many short columns of plain numbers. Returns the row of each first fraction."""
    if len(columns) <= JUDGED_COLUMNS or values.size > _AT_ONCE or not all(map(_is_text, columns)):
        return []
    if (numbers := plain_numbers(stacked(columns))) is None:
        return []
    values[:] = numbers.to_numpy().reshape(len(columns), -1).T
    fractions = np.vstack([values > np.floor(values), np.ones(len(columns), bool)])
    return [] if np.isinf(values).any() else fractions.argmax(axis=0).tolist()


def _for_each[T](job: Callable[[int], T], columns: Sequence[int], n_rows: int) -> list[T]:
    if n_rows < _THREADS_FROM:
        return list(map(job, columns))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow and NumPy release the GIL
        return list(pool.map(job, columns))


def _decimal_mark(sheet: Sheet, columns: list[Column], fractions_from: list[int | None]) -> str:
    """The decimal mark of most unambiguous cells: `0,5` counts, but `1,046` and `12` do not."""
    typed = [pair for pair in zip(columns, fractions_from, strict=True) if _is_text(pair[0])]
    marked = stacked(_with_marks(column, row)[:_SAMPLE] for column, row in typed)
    with_point, with_comma = (matches(marked, NUMBER_WITH[mark]) for mark in ".,")
    points, commas = (with_point & ~with_comma).sum(), (with_comma & ~with_point).sum()
    if points or commas:
        return "." if points >= commas else ","

    # Any mark now has three digits after it. Decimals of a fixed length would leave no bare
    # whole numbers, whereas counts below a thousand are bare.
    for mark, bare, means_thousands in ((",", "-?[0-9]+", True), (".", "[1-9][0-9]{2}", False)):
        if mark == "." and sheet.typed:
            break
        if examples := marked.filter(with_point & matches(marked, f".*[{mark}].*")):
            has_bare = any(matches(as_text(column), bare).any() for column, _ in typed)
            if has_bare != means_thousands:
                raise _ambiguous(sheet, columns, examples[0].as_py(), mark)
    return "."


def _is_text(column: Column) -> bool:
    return column.type == pa.string()


def _with_marks(column: Column, fractions_from: int | None) -> Column:
    """Cells that may show a decimal mark, found without reading the whole column if possible."""
    if fractions_from is not None:
        return column[fractions_from:]
    head = column[:_SAMPLE]
    if found := head.filter(pc.match_substring_regex(head, "[.,]")):
        return found
    return column.filter(pc.match_substring_regex(column, "[.,]"))


def _short_line_notes(sheet: Sheet, columns: list[Column]) -> list[str]:
    last = max(columns, key=lambda column: column.null_count)
    if not _is_text(last) or not last.null_count:
        return []
    place = sheet.place(pc.index(last.is_null(), True).as_py())
    if not sheet.keeps_blanks:
        raise InputError(
            f"{place} has fewer cells than there are columns, and spaces do not show which "
            "is missing. Write NA for a missing value, or separate the cells with tabs."
        )
    return [
        Caution(
            f"Read the missing ends of {counted(last.null_count, 'short line')} as gaps ({place})."
        )
    ]


def _ambiguous(sheet: Sheet, columns: list[Column], cell: str, mark: str) -> InputError:
    rows = (pc.index(as_text(column), cell).as_py() for column in columns)
    return InputError(
        f"{sheet.place(next(row for row in rows if row >= 0))}: {quoted(cell)} could be the whole "
        f"number {cell.replace(mark, '')} or a number with three decimals, and no other cell "
        "settles it. Save the table without thousands separators, or with four decimals."
    )


def _not_a_number(place: str, gene: str, sample: str, text: str) -> InputError:
    start = f"{place}: gene {quoted(gene)} has {quoted(text.strip())} under {quoted(sample)}"
    if is_number(text.strip()):
        return InputError(
            f"{start}, but the other numbers use another decimal mark. "
            "Use either points or commas throughout."
        )
    return InputError(
        f"{start}, which is not a number. Enter a number, or leave the cell empty if it is "
        "missing. If that column is not a sample, remove it or use it as labels."
    )
