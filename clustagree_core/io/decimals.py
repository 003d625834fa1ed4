"""Whether a table writes one and a half as 1.5 or as 1,5."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from clustagree_core.errors import InputError
from clustagree_core.io.cells import NUMBER_WITH, as_text, matches
from clustagree_core.io.grid import Column, Sheet
from clustagree_core.io.wording import quoted

_SAMPLE = 100  # cells of each column


def decimal_mark(sheet: Sheet, columns: Sequence[Column]) -> str:
    """The mark that most of the telling cells use. `0,5` tells; `1,046` and `12` do not."""
    columns = [column for column in columns if column.type == pa.string()]
    marked = _sample([column.filter(pc.invert(pc.ascii_is_decimal(column))) for column in columns])
    with_point, with_comma = (matches(marked, NUMBER_WITH[mark]) for mark in ".,")
    points, commas = (with_point & ~with_comma).sum(), (with_comma & ~with_point).sum()
    if points or commas:
        return "." if points >= commas else ","

    # What is left has three digits after its mark. Decimals of fixed length would leave
    # no bare whole numbers, whereas counts below a thousand are bare.
    bare = _sample([column.filter(pc.ascii_is_decimal(column)) for column in columns])
    for mark, doubtful in ((",", len(bare) == 0), (".", matches(bare, "[1-9][0-9]{2}").any())):
        examples = marked.filter(with_point & matches(marked, f".*[{mark}].*"))
        if doubtful and len(examples):
            raise _ambiguous(sheet, columns, examples[0].as_py(), mark)
    return "."


def _sample(columns: Sequence[Column]) -> Column:
    chunks = [chunk for column in columns for chunk in column[:_SAMPLE].chunks]
    return as_text(pa.chunked_array(chunks, pa.string()).combine_chunks())


def _ambiguous(sheet: Sheet, columns: Sequence[Column], cell: str, mark: str) -> InputError:
    rows = (pc.index(as_text(column), cell).as_py() for column in columns)
    return InputError(
        f"{sheet.place(next(row for row in rows if row >= 0))}: {quoted(cell)} could be the whole "
        f"number {cell.replace(mark, '')} or a number with three decimals, and no other cell "
        "settles it. Save the table without thousands separators, or with four decimals."
    )
