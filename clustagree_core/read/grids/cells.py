"""What a cell holds: a number, a missing value (a gap) or text."""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clustagree_core._support.arrays import Mask
from clustagree_core.read.grids.grid import Column

# "-" and "none" are gaps among numbers, but can be real labels.
_NO_LABEL = {"", "na", "n/a", "nan", "null", "<na>", "#n/a"}
_GAPS = _NO_LABEL | {"none", "missing", "n.a.", "-nan", "#na", "\\n", ".", "?", "-", "--", "–", "—"}
_GAPS |= {"#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#nv", "---"}
_GAPS |= {"filtered", "n.d.", "n/d", "n/f", "not detected", "undetermined", "<lod", "<loq", "blq"}
_USUAL_GAPS = pa.array(["", "NA", "#N/A", "null"])

_GLANCE = 20  # cells
_TRIAL = 300

# These patterns mean the same to Python and to Arrow.
_MINUS = "−–"
_SPACERS = " \u00a0\u2009\u202f'’"  # between thousands, whatever the decimal mark
_OTHER_MARK = {".": ",", ",": "."}


def _number_pattern(mark: str) -> str:
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}(?:[{_OTHER_MARK[mark]}{_SPACERS}][0-9]{{3}})+"
    finite = f"(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+{_MINUS}]?[0-9]+)?"
    return f"[-+{_MINUS}]?(?:{finite}|[Ii]nf(?:inity)?|INF)"


NUMBER_WITH = {mark: _number_pattern(mark) for mark in ".,"}
_PLAIN = re.compile(r"-?[0-9]+(\.[0-9]+)?( -?[0-9]+(\.[0-9]+)?)*")
_NUMBER = re.compile("|".join(NUMBER_WITH.values()))


def is_number(cell: str) -> bool:
    """Whether this is a number with either decimal mark."""
    return _NUMBER.fullmatch(cell) is not None


def is_gap(cell: str) -> bool:
    return cell.lower() in _GAPS


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_gap(cell)


def matches(column: Column, pattern: str) -> Mask:
    """Which cells match from end to end."""
    found = pc.match_substring_regex(column, f"^(?:{pattern})$")
    return np.asarray(found.fill_null(False), dtype=bool)


def as_text(column: Column) -> Column:
    """Cells without the spaces around them. A data frame's 3.0 is `3`, and its gap is blank."""
    return pc.utf8_trim_whitespace(column.cast(pa.string())).fill_null("")


def as_label(cell: str) -> str:
    return "" if cell.lower() in _NO_LABEL else cell


def as_labels(column: Column) -> Column:
    """Cells as text, with `NA` and its like made blank."""
    text = as_text(column)
    return pc.if_else(_is_among(text, _NO_LABEL), "", text)


def stacked(columns: Iterable[Column]) -> Column:
    """Columns of text end to end, so that one search covers them all."""
    chunks = [chunk for column in columns for chunk in column.chunks]
    return as_text(pa.chunked_array([pa.chunked_array(chunks, pa.string()).combine_chunks()]))


def holds_numbers(column: Column) -> bool:
    """Whether this is a column of numbers, perhaps with stray words, or one of text."""
    if column.type != pa.string():
        return column.null_count < len(column)
    # A glance at the top spares a clean column the full count.
    top = [cell for cell in column.slice(0, _GLANCE).to_pylist() if cell]
    if any(map(is_number, top)) and (
        _PLAIN.fullmatch(" ".join(top)) or (not any(map(is_word, top)) and len(column) > _GLANCE)
    ):
        return True
    cells = _without_gaps(column).drop_null()
    # "<0.1" and "(0.5)" are not read, but they do show that the column was meant as numbers.
    numeric = matches(cells, f"[<>(]?(?:{_NUMBER.pattern})[-)]?")
    numbers, words = cells.filter(numeric), cells.filter(~numeric)
    # So do many different numbers beside one word, such as "undetected".
    return len(numbers) >= max(len(words), 1) or len(numbers.unique()) > len(words.unique())


def plain_numbers(column: Column) -> Column | None:
    """The values if every cell is a number as programs write it, or null."""
    # Counts are parsed quicker as integers. A cast that fails is slow, so the top goes first.
    for kind in (pa.int32(), pa.float64())[column.type != pa.string() :]:
        with suppress(pa.ArrowInvalid):
            column[:_TRIAL].cast(kind, safe=False)
            return column.cast(kind, safe=False)
    return None


def as_floats(column: Column, mark: str) -> tuple[Column, Mask]:
    """The values, written with this decimal mark, and which cells are neither number nor gap."""
    # Most columns that get here only have gaps or decimal commas, which need no pattern.
    cells = pc.if_else(pc.is_in(column, _USUAL_GAPS), None, column)
    if mark == ",":  # a point must not pass for a decimal mark
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
    if (floats := plain_numbers(cells)) is not None:
        return floats, np.zeros(len(column), dtype=bool)

    cells = _without_gaps(column)
    readable = matches(cells, NUMBER_WITH[mark])
    plain = pc.if_else(readable, cells, None)
    for old, new in ((_OTHER_MARK[mark] + _SPACERS, ""), (_MINUS, "-"), (",", ".")):
        plain = pc.replace_substring_regex(plain, f"[{old}]", new)
    return plain.cast(pa.float64()), ~readable & np.asarray(cells.is_valid())


def _without_gaps(column: Column) -> Column:
    cells = pc.utf8_trim_whitespace(column)
    return pc.if_else(_is_among(cells, _GAPS), None, cells)


def _is_among(cells: Column, words: Iterable[str]) -> Column:
    return pc.is_in(pc.ascii_lower(cells), pa.array(list(words), pa.string()))
