"""Where a file's headings are, among its titles, comments and units."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from clustagree_core.read.grids.cells import is_gap, is_number, is_word
from clustagree_core.read.grids.grid import Row
from clustagree_core.read.ids import is_id_heading, is_label_heading

SAMPLE_FACT = re.compile(
    r"(time|time ?point|hour|minute|day|unit|batch|replicate|dose|condition|group)s?( ?\(.*\))?",
    re.IGNORECASE,
)
# Over the first column of a table with samples in rows, whose genes may be Entrez numbers.
_SAMPLE_KIND = re.compile(
    r"(patient|subject|donor|individual|array|cell[ _.]?line|tissue|strain)s?([ _.]?(id|name))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Header:
    """Positions among a file's first rows."""

    start: int  # the first row of data
    main: int | None = None  # the row of headings, if there is one
    others: tuple[int, ...] = ()  # rows of units or groups beside it
    format: str = ""  # a known format's name; its headings need no realigning
    id_at: int | None = None
    first_sample: int = 0

    @property
    def top(self) -> int:
        """The first row after any titles."""
        return self.start if self.main is None else min((self.main, *self.others))


def is_comment(row: Row) -> bool:
    """`# checked in May` is a comment; `#12` followed by numbers is a gene."""
    first = row[0] if row else ""
    if first.startswith("#"):
        return first.lstrip("#")[:1] in ("", " ") or not any(map(is_number, row[1:]))
    # GEO's notes, a pasted fence, Excel's hint
    return bool(re.match(r"![A-Za-z]+_|```|sep=", first))


def table_header(rows: list[Row]) -> Header:
    """Find the headings of a table, by the columns that hold numbers further down."""
    used = [i for i, row in enumerate(rows) if any(row) and not is_comment(row)]
    numeric = _numeric_columns([rows[i] for i in used[-10:]])
    if not numeric:
        return label_header(rows, always=True)

    def count(i: int, test: Callable[[str], bool]) -> int:
        return sum(test(rows[i][j]) for j in numeric if j < len(rows[i]))

    def is_wordy(i: int) -> bool:
        words, numbers = count(i, is_word), count(i, is_number)
        if _is_id_row(rows[i]):  # headings may be numbers, or `NA` for a gene without a symbol
            named = words > 0 or count(i, bool) == len(numeric)
            return named and numbers < len(numeric) / 2
        # Allow one heading fewer, as R writes none over the ids.
        return words >= max(numbers + 1, (len(numeric) - 1) / 2)

    def is_numeric(i: int) -> bool:
        return not is_wordy(i) and count(i, is_number) >= max(len(numeric) / 2, 1)

    def merged_above(top: int) -> list[int]:
        return [*takewhile(lambda i: _are_merged(rows[i], numeric), range(top - 1, -1, -1))][::-1]

    if (headed := next((i for i in used if _is_id_row(rows[i]) and is_wordy(i)), None)) is not None:
        # Short lines above plain headings, such as "Year,2024", are titles.
        used = [i for i in used if i >= headed or filled_length(rows[i]) > 2]
    first = next((i for i in used if is_numeric(i)), used[-1])
    wordy = [i for i in used if i < first and is_wordy(i)]
    below = [rows[i] for i in used if i > first]
    if wordy:
        # A blank line ends a title. Of the rows after it, the main one has most different names.
        block = list(takewhile(wordy.__contains__, range(wordy[-1], -1, -1)))[::-1]
        main = max(block, key=lambda i: len(set(rows[i]) - {""}))
        if _is_id_row(rows[first]) and not any(_is_id_row(rows[i]) for i in block):
            main = first  # time points under a row of conditions
    elif below and _are_numeric_headings(rows[first], below, numeric):
        block, main = [first], first
    else:
        found = _without_plain_headings(rows, used, first, max(numeric))
        return replace(found, others=tuple(merged_above(found.main or 0)))

    def is_subheading(i: int) -> bool:
        lead = next(filter(None, rows[i]))
        if i in block:  # unless it is a gene with words where its numbers should be
            return i <= main or not rows[i][0] or not (_has_digit(lead) or count(i, is_number))
        named = SAMPLE_FACT.fullmatch(lead) or is_label_heading(lead)
        return i == main or bool(named) or _is_id_row(rows[i])

    header = list(takewhile(is_subheading, (i for i in used if i >= block[0])))
    header = sorted({*merged_above(block[0]), *header, main})
    return Header(header[-1] + 1, main, tuple(i for i in header if i != main))


def label_header(rows: list[Row], column: str | None = None, always: bool = False) -> Header:
    """Find a label file's headings. An ambiguous line is taken as data, which is harmless."""
    used = [i for i, row in enumerate(rows) if any(row) and not is_comment(row)]
    filled = [i for i in used if sum(map(bool, rows[i])) > 1] or used
    if not filled:
        return Header(len(rows))
    below = [rows[i] for i in filled[-20:]]
    width, numeric = usual_length(below), _numeric_columns(below)
    for i in (i for i in used if i <= filled[min(3, len(filled) - 1)]):
        row = rows[i]
        short = len(row) == width - 1 and i + 1 == filled[0] and " " not in row[0]
        labels = [cell for cell in row[1:] if cell]
        named = any(
            is_label_heading(cell) and not any(cell in other for other in rows[i + 1 :])
            for cell in labels
        )
        over_numbers = i == filled[0] and any(is_word(row[j]) for j in numeric if 0 < j < len(row))
        if (
            column in row
            or short
            or named
            or over_numbers
            or (labels and any(map(_names_ids, row)))
        ):
            return Header(i + 1, i)
        if labels and not row[0] and any(other[0] for other in below):
            return Header(i + 1, i)
    if always:
        return Header(filled[0] + 1, filled[0])
    return _without_plain_headings(rows, used, filled[0], width - 1)


def usual_length(rows: list[Row]) -> int:
    """The commonest number of cells, up to the last one that is filled."""
    lengths = Counter(filled_length(row) for row in reversed(rows) if any(row))
    return max(lengths, key=lambda length: (lengths[length], length), default=0)


def filled_length(row: Row) -> int:
    return max((j + 1 for j, cell in enumerate(row) if cell), default=0)


def _numeric_columns(rows: list[Row]) -> list[int]:
    balance: Counter[int] = Counter()
    for position, row in enumerate(rows):
        for j, cell in enumerate(row):
            if is_number(cell):
                balance[j] += 2
            elif position > 0 and not is_gap(cell):  # the first may be the headings
                balance[j] -= 1
    return sorted(j for j in balance if balance[j] > 0)


def _are_merged(row: Row, numeric: list[int]) -> bool:
    """Whether a row has a few cells that each stand over several columns of numbers."""
    filled = [j for j in numeric if j < len(row) and row[j]]
    return len(filled) > 1 and all(b - a > 1 for a, b in pairwise(filled)) and not is_comment(row)


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _names_ids(cell: str) -> bool:
    return is_id_heading(cell, strictly=True)


def _is_id_row(row: Row) -> bool:
    return _names_ids(next(filter(None, row), ""))


def _are_numeric_headings(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whether a first row of numbers, such as `gene,0,15,30`, names the columns."""

    def numbers(row: Row) -> list[str]:
        return [row[j] for j in numeric if j < len(row) and is_number(row[j])]

    def rises(row: Row) -> bool:
        times = [cell.replace(",", ".") for cell in numbers(row)]
        plain = len(times) >= 5 and all(re.fullmatch(r"[0-9]+(\.[0-9]+)?", time) for time in times)
        return plain and all(float(a) < float(b) for a, b in pairwise(times))

    lead = min(j for other in below for j, cell in enumerate(other) if cell)
    corner, *ids = ("".join(other[lead : lead + 1]) for other in (row, *below))
    return (
        not corner
        or _names_ids(corner)
        or (len(below) >= 10 and not _has_digit(corner) and all(map(_has_digit, ids)))
        or bool(SAMPLE_FACT.fullmatch(corner) or _SAMPLE_KIND.fullmatch(corner))
        or (lead in numeric and is_word(corner))
        or (lead not in numeric and is_number(corner) and len(row) < usual_length(below))
        or (rises(row) and not any(map(rises, below[:10])))
    )


def _without_plain_headings(
    rows: list[Row], used: list[int], first: int, last_column: int
) -> Header:
    """The headings are in a comment (`#gene,a,b`), or there are none."""
    start = first
    while (
        start - 1 in used and len(rows[start - 1]) > last_column and not _is_title(rows[start - 1])
    ):
        start -= 1  # genes with gaps come before the first full row
    above = rows[start - 1] if start else []
    if is_comment(above) and last_column < filled_length(above) <= len(rows[start]) + 1:
        return Header(start, start - 1)
    return Header(start)


def _is_title(row: Row) -> bool:
    return sum(map(bool, row)) == 1 and " " in next(filter(None, row))
