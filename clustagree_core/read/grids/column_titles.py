"""The rows of a header -> one name for each column."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import pandas as pd

from clustagree_core._support.wording import Caution, listed
from clustagree_core.read.grids.cells import is_word
from clustagree_core.read.grids.grid import Row
from clustagree_core.read.grids.header_rows import Header, filled_length, is_comment, usual_length
from clustagree_core.read.ids import is_id_heading
from clustagree_core.read.names import made_unique


@dataclass(frozen=True)
class Headings:
    """The header's rows, each cell moved over its column."""

    typed: Row  # the main row as it is in the file; empty when there is none
    rows: list[Row]  # the main one first
    shift: int = 0

    @classmethod
    def of(cls, header: Header, head: list[Row], below: list[Row], width: int) -> Self:
        if header.main is None:
            return cls([], [[""] * width])
        shift = 0 if header.format else _shift(head[header.main], below)
        rows = [_aligned(head[i], shift, width) for i in (header.main, *header.others)]
        return cls(head[header.main], rows, shift)

    def names(self, columns: list[int]) -> tuple[str, ...]:
        """The main headings, completed from the other rows as far as that tells columns apart."""
        main, *others = ([row[j] for j in columns] for row in self.rows)
        if not others and len(main) <= 2 * main[1:].count("") + 1 and len(set(main[1:])) > 2:
            return (main[0], *_carried(main[1:]))  # a merged heading over its replicates
        names = [next(filter(None, cells), "") for cells in zip(main, *others, strict=True)]
        for row in reversed(others):
            uses, last = Counter(names), filled_length(row)
            joined = [
                f"{group} {name}".strip()
                if group != name and (uses[name] > 1 or 0 < at < last)
                else name
                for at, (group, name) in enumerate(zip(_carried(row), names, strict=True))
            ]
            names = joined if len(set(joined)) > len(uses) else names
        return tuple(names)

    def subheadings(self, columns: list[int]) -> pd.DataFrame:
        """The further rows, each named by its first cell."""
        rows = [[row[j] for j in columns] for row in self.rows[1:]]
        merged = [len(row) <= 2 * row[1:].count("") + 1 for row in rows]
        pairs = list(zip(rows, merged, strict=True))
        names = made_unique([row[0] or ("group" if wide else "heading") for row, wide in pairs])
        cells = (_carried(row) if wide else row for row, wide in pairs)
        return pd.DataFrame(dict(zip(names, cells, strict=True)), dtype=str)

    def notes(self) -> Iterator[str]:
        if not self.typed:
            yield Caution("The file has no line of headings, so its columns are numbered.")
        if self.shift > 0:
            yield "The headings are one short, as R writes them: the first column has none."
        if further := [row[0] or " ".join(filter(None, row)) for row in self.rows[1:]]:
            yield f"Read as further headings, not as genes: {listed(further)}."


def _carried(cells: Row) -> Row:
    """A merged cell fills only its first column."""
    return pd.Series(cells, dtype=str).replace("", None).ffill().fillna("").tolist()


def _shift(headings: Row, below: list[Row]) -> int:
    """How far to move the headings to the right to put each over its column."""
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
