"""What a cell holds: a number, a gap or text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clustagree_core.arrays import Floats, Mask
from clustagree_core.io.grid import Column

# "-" and "none" are gaps among numbers, but can be real labels.
_NO_LABEL = {"", "na", "n/a", "nan", "null", "<na>", "#n/a"}
_GAPS = _NO_LABEL | {"none", "missing", "n.a.", "-nan", "#na", "\\n", ".", "?", "-", "--", "–", "—"}
_GAPS |= {"#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#nv"}

# These patterns mean the same to Python and to Arrow.
_MINUS = "−–"
_SPACERS = " \u00a0\u2009\u202f'’"  # between thousands, whatever the decimal mark
_OTHER_MARK = {".": ",", ",": "."}


def _number_pattern(mark: str) -> str:
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}(?:[{_OTHER_MARK[mark]}{_SPACERS}][0-9]{{3}})+"
    finite = f"(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+{_MINUS}]?[0-9]+)?"
    return f"[-+{_MINUS}]?(?:{finite}|[Ii]nf(?:inity)?|INF)"


NUMBER_WITH = {mark: _number_pattern(mark) for mark in ".,"}
_NUMBER = re.compile("|".join(NUMBER_WITH.values()))


def is_number(cell: str) -> bool:
    """Whether this is a number with either decimal mark."""
    return _NUMBER.fullmatch(cell) is not None


def is_gap(cell: str) -> bool:
    return cell.lower() in _GAPS


def is_word(cell: str) -> bool:
    return not is_gap(cell) and not is_number(cell)


def matches(column: Column, pattern: str) -> Mask:
    """Which cells match from end to end."""
    found = pc.match_substring_regex(column, f"^(?:{pattern})$")
    return np.asarray(found.fill_null(False), dtype=bool)


def as_text(column: Column) -> Column:
    """Cells without the spaces around them. A data frame's 3.0 is `3`, and its gap is blank."""
    return pc.utf8_trim_whitespace(column.cast(pa.string())).fill_null("")


def as_labels(column: Column) -> Column:
    """Cells as text, with `NA` and its like made blank."""
    text = as_text(column)
    return pc.if_else(_is_among(text, _NO_LABEL), "", text)


def holds_numbers(column: Column) -> bool:
    """Whether this is a column of numbers, perhaps with stray words, or one of text."""
    if column.type != pa.string():
        return column.null_count < len(column)
    spread = as_text(column[:20]).to_pylist()
    if sum(map(is_number, spread)) > 15 and len(set(spread)) > 5:
        return True  # spares a clean column the full count
    cells = _without_gaps(column).drop_null()
    numeric = matches(cells, _NUMBER.pattern)
    numbers, words = cells.filter(numeric), cells.filter(~numeric)
    # Many different numbers beside one word, such as "<LOD", are measurements too.
    return len(numbers) >= max(len(words), 1) or len(numbers.unique()) > len(words.unique())


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column's values, NaN at gaps and at the rows listed as unreadable."""

    values: Floats
    unreadable: tuple[int, ...] = ()


def as_numbers(column: Column, mark: str) -> Numbers:
    """Read numbers written with this decimal mark, by the quickest way that works."""
    if column.type != pa.string():
        return Numbers(_floats(column))
    if mark == ".":
        try:
            return Numbers(_floats(column))
        except pa.ArrowInvalid:
            pass
    cells = _without_gaps(column)
    if mark == ".":
        try:
            return Numbers(_floats(cells))
        except pa.ArrowInvalid:
            pass
    readable = matches(cells, NUMBER_WITH[mark])
    plain = pc.if_else(readable, cells, None)
    plain = pc.replace_substring_regex(plain, f"[{_OTHER_MARK[mark]}{_SPACERS}]", "")
    plain = pc.replace_substring_regex(plain, f"[{_MINUS}]", "-")
    unreadable = np.flatnonzero(~readable & np.asarray(cells.is_valid()))
    return Numbers(_floats(pc.replace_substring(plain, mark, ".")), tuple(unreadable))


def _floats(column: Column) -> Floats:
    return column.cast(pa.float64(), safe=False).to_numpy()


def _without_gaps(column: Column) -> Column:
    cells = pc.utf8_trim_whitespace(column)
    return pc.if_else(_is_among(cells, _GAPS), None, cells)


def _is_among(cells: Column, words: Iterable[str]) -> Column:
    return pc.is_in(pc.ascii_lower(cells), pa.array(list(words), pa.string()))
