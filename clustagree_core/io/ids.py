"""Which column names the rows."""

import re
from collections.abc import Sequence

from clustagree_core.io.cells import as_text, holds_numbers, matches
from clustagree_core.io.grid import Column, Sheet

_THINGS = "gene|orf|yorf|probe|probeset|transcript|feature|protein|locus|sample|entrez|ensembl|row"
_NAMES = "id|identifier|name|symbol|accession"
_ID_HEADING = re.compile(f"(({_THINGS})s?|({_NAMES})s?|ref|set|tracking|target|systematic)+")
_ID_WORD = re.compile(f"({_THINGS}|{_NAMES})s?")


def is_id_heading(cell: str, strictly: bool = False) -> bool:
    """Whether a cell reads like `Gene ID`. Unless `strictly`, `mouse gene` will do too."""
    words = re.split(r"[\W_]+", cell.lower())
    if _ID_HEADING.fullmatch("".join(words)) and cell.lower() not in ("ref", "set", "row"):
        return True
    return not strictly and words[-1] != "sample" and bool(_ID_WORD.fullmatch(words[-1]))


def find_id_column(sheet: Sheet, candidates: Sequence[int]) -> int | None:
    """The first column that can name the rows, or None when all hold measurements."""
    if not candidates:
        return None
    first = candidates[0]
    heading, column = sheet.headings[first], sheet.columns[first]
    if is_id_heading(heading):
        return first
    texts = (j for j in candidates if not holds_numbers(sheet.columns[j]))
    names = (j for j in texts if _mostly_distinct(sheet.columns[j]))
    if is_row_numbers(column):
        return next(names, first) if heading or len(candidates) > 2 else first
    if not holds_numbers(column):
        return next(names, first)
    if _is_numeric_ids(sheet, first):
        return first
    return next(names, None)


def is_row_numbers(column: Column) -> bool:
    """Whether the cells count up from 0 or 1, as pandas and R number rows."""
    cells = as_text(column[:1000]).to_pylist()
    return any(cells == [str(i + first) for i in range(len(cells))] for first in (0, 1))


def _mostly_distinct(column: Column) -> bool:
    return 2 * len(as_text(column).unique()) > len(column)


def _is_numeric_ids(sheet: Sheet, j: int) -> bool:
    """Whether a first column of numbers is of Entrez ids, say, and not the first sample."""
    cells = as_text(sheet.columns[j])
    if matches(cells, r"-[0-9].*|[0-9]*[.,][0-9]+").mean() > 0.5 or not _mostly_distinct(cells):
        return False
    stems = [re.sub(r"[0-9]+", "", heading) for heading in sheet.headings]
    return not sheet.headings[j] or stems.count(stems[j]) == 1
