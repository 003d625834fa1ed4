"""Which column names the rows, by its heading and its cells."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clustagree_core._support.arrays import Mask
from clustagree_core._support.wording import words_of
from clustagree_core.read.grids.cells import as_text, holds_numbers, matches
from clustagree_core.read.grids.grid import Column, Sheet

_THINGS = "gene|orf|yorf|probe|probeset|transcript|feature|protein|locus|sample|entrez|ensembl|row"
_NAMES = "id|identifier|name|symbol|accession"
_ID_HEADING = re.compile(f"(({_THINGS})s?|({_NAMES})s?|ref|set|tracking|target|systematic)+")
_ID_WORD = re.compile(f"({_THINGS}|{_NAMES})s?")
_LABEL_HEADING = re.compile(
    r"(.*[\W_])?(cluster|class|label|group|module|type|phase|colou?r)(s|es)?([\W_]?(id|name))?",
    re.IGNORECASE,
)
_POSITION = re.compile(r"#?(chr|chrom|chromosome|seqnames?|start)", re.IGNORECASE)
_MONTH = "(jan|feb|mar|mär|mrz|apr|may|mai|jun|jul|aug|sep|sept|set|oct|okt|nov|dec|dez|déc)[.]?"
_SPOILED = (
    rf"(?i:\d\d?[-./ ] ?{_MONTH}([-/ ]\d{{2,4}})?|{_MONTH}[- ]\d\d|\d[.,]\d+e\+\d+"
    r"|(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?/\d{2,4}|\d\d\.\d\d\.\d{4})([ T][0:]+)?)"
)


def is_label_heading(cell: str) -> bool:
    """Whether a cell reads like `Cluster` or `temporal_class`."""
    return _LABEL_HEADING.fullmatch(cell) is not None


def is_id_heading(cell: str, strictly: bool = False) -> bool:
    """Whether a cell reads like `Gene ID`. Unless `strictly`, `mouse gene` will do too."""
    words = re.split(r"[\W_]+", cell.lower())
    if _ID_HEADING.fullmatch("".join(words)) and cell.lower() not in ("ref", "set", "row"):
        return True
    return not strictly and words[-1] != "sample" and bool(_ID_WORD.fullmatch(words[-1]))


def spoiled_ids(ids: tuple[str, ...] | list[str] | Column) -> Mask:
    """Which names a spreadsheet has turned into dates or numbers, as SEPT2 into `2-Sep`.

    Several genes can end up with one such name, so equal ones must not be merged.
    """
    column = pa.chunked_array([ids], pa.string()) if isinstance(ids, tuple | list) else ids
    spoiled = matches(column, _SPOILED)
    # Among symbols, 44441 is a date's serial number.
    if 0 < np.asarray(pc.ascii_is_decimal(column)).sum() < len(ids) / 10:
        spoiled |= matches(column, "3[6-9][0-9]{3}|4[0-9]{4}")
    return spoiled


def find_id_column(sheet: Sheet, candidates: Sequence[int]) -> int | None:
    """The first column that can name the rows, or None when all hold measurements."""
    if not candidates:
        return None
    headings, columns = sheet.headings, sheet.columns
    first, last = candidates[0], candidates[-1]
    if first != last and matches(as_text(columns[first][:50]), "-?[0-9]{16,}").mean() > 0.9:
        return find_id_column(sheet, candidates[1:]) or first  # hashes name nothing to a reader
    if is_id_heading(headings[first]):
        return first
    if _POSITION.fullmatch(headings[first]):  # as in BED files, the name follows the position
        headed = (j for j in candidates if is_id_heading(headings[j]))
        if (named := next(headed, None)) is not None:
            return named
    names = (
        j for j in candidates if not holds_numbers(columns[j]) and distinct_share(columns[j]) > 0.5
    )
    if not holds_numbers(columns[first]):
        worded = (j for j in candidates if is_id_heading(words_of(headings[j])))
        finer = (j for j in worded if distinct_share(columns[j]) > distinct_share(columns[first]))
        return next(chain(names, (j for j in finer if not holds_numbers(columns[j]))), first)
    if is_id_heading(headings[last], strictly=True):
        return last
    if is_row_numbers(columns[first]):  # prefer a column of names, but not one of labels
        named = next(names, None)
        if named is not None and (is_id_heading(headings[named]) or named == first + 1):
            return named
    return first if _is_numeric_ids(sheet, first) else next(names, None)


def is_row_numbers(column: Column) -> bool:
    """Whether the cells count up from 0 or 1, as pandas and R number rows."""
    cells = as_text(column[:1000]).to_pylist()
    return any(cells == [str(i + first) for i in range(len(cells))] for first in (0, 1))


def distinct_share(column: Column) -> float:
    """1 when no cell repeats, as with names; near 0 for labels."""
    return len(as_text(column).unique()) / len(column)


def _is_numeric_ids(sheet: Sheet, j: int) -> bool:
    """Whether a first column of numbers is of Entrez ids, say, and not the first sample."""
    if any(sheet.headings) and not sheet.headings[j]:
        return True  # the corner that R and pandas leave blank
    cells = as_text(sheet.columns[j])
    if matches(cells, r"-[0-9].*|[0-9]*[.,][0-9]+").any() or distinct_share(cells) <= 0.5:
        return False
    stems = [re.sub(r"[0-9]+", "", heading) for heading in sheet.headings]
    # A sample's heading, like `s1`, shares its stem with others.
    return not sheet.headings[j] or stems.count(stems[j]) == 1
