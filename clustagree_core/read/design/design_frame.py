"""A design as a plain table, for editing on the page and for export; and back."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from clustagree_core._support.wording import listed, quoted
from clustagree_core.errors import InputError
from clustagree_core.read.design.design import Design, Sample
from clustagree_core.read.design.sample_rows import rows_for
from clustagree_core.read.design.times import in_one_unit, parse_time
from clustagree_core.read.grids.cells import is_gap
from clustagree_core.read.table import Table

COLUMNS = ["sample", "condition", "time", "replicate", "include"]

YES = {"true", "t", "yes", "y", "1", "1.0", "x", "✓", "wahr", "vrai", "ja", "oui"}
NO = {"false", "f", "no", "n", "0", "0.0", "falsch", "faux", "nein", "non"}


def design_frame(design: Design) -> pd.DataFrame:
    """A row for each sample. Times are text with their unit, so that `2 h` can be typed."""
    unit = {"s": "sec"}.get(design.time_unit, design.time_unit)

    def spelled(time: float | None) -> str:
        return (
            "" if time is None else f"{np.format_float_positional(time, trim='-')} {unit}".strip()
        )

    rows = [(s.name, s.condition, spelled(s.time), s.replicate, s.include) for s in design.samples]
    return pd.DataFrame(rows, columns=COLUMNS)


def design_from_frame(frame: pd.DataFrame, table: Table) -> Design:
    """The design in a frame like `design_frame`'s, joined to the table by name."""
    if "sample" not in frame:
        raise InputError(f"The sample sheet needs the columns {listed(COLUMNS)}.")
    texts = frame.reindex(columns=COLUMNS).astype(object).map(cell_text)
    return design_of_rows("The sample sheet", rows_for(texts, "sample", table.columns)[0], table)


def edited(design: Design, edits: Mapping[int, Mapping[str, object]], table: Table) -> Design:
    """Apply `edits`, which are new cells of the design's frame, by row and heading."""
    rows = design_frame(design).to_dict("records")
    frame = pd.DataFrame({**row, **edits.get(at, {})} for at, row in enumerate(rows))
    return design_from_frame(frame, table)


def cell_text(value: object) -> str:
    if isinstance(value, float) and not np.isnan(value):
        return np.format_float_positional(value, trim="-")
    return "" if pd.isna(value) else str(value).strip()


def design_of_rows(file: str, rows: pd.DataFrame, table: Table) -> Design:
    """From the columns condition, time, replicate and include, indexed by the table's names."""
    rows = rows[COLUMNS[1:]].rename_axis("sample").reset_index()
    # A sample may have a line for each of its lanes.
    rows = rows.drop_duplicates(["sample", "condition", "time", "include"])
    if twice := rows["sample"][rows["sample"].duplicated()].tolist():
        raise InputError(
            f"{file} describes {quoted(twice[0])} twice, in different ways. Keep one line for it."
        )
    typed = [_time(file, name, cell) for name, cell in zip(rows["sample"], rows.time, strict=True)]
    times, unit = in_one_unit(typed)
    times = [t if u in ("", unit) else other for (t, u), other in zip(typed, times, strict=True)]
    # Samples that nothing is known about are not replicates of each other.
    if (unknown := (rows[COLUMNS[1:4]] == "").all(axis=1)).sum() > 1:
        rows.loc[unknown, "condition"] = rows["sample"]
    included = read_ticks(file, rows.include)
    samples = map(
        Sample, rows["sample"], rows.condition, times, rows.replicate, included, strict=True
    )
    known = {sample.name: sample for sample in samples}
    return Design(tuple(known.get(n, Sample(n, n, include=False)) for n in table.columns), unit)


def _time(file: str, sample: str, cell: str) -> tuple[float | None, str]:
    if is_gap(cell):
        return None, ""
    if (time := typed_time(cell)) is None:
        raise InputError(
            f"{file} gives {quoted(sample)} the time {quoted(cell)}. Write a number, with or "
            "without a unit (30 min, 2 h, 5 d), or leave the cell empty."
        )
    return time


def typed_time(cell: str) -> tuple[float, str] | None:
    cell = re.sub(r"(?<=\d) ?s$", "sec", " ".join(cell.replace("−", "-").split()))
    if clock := re.fullmatch(r"(\d+):([0-5]\d)(:00)?", cell):
        return int(clock[1]) + int(clock[2]) / 60, "h"
    if re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d\d?)?", cell):
        return float(cell.replace(",", ".")), ""
    return parse_time(cell)


def read_ticks(file: str, cells: pd.Series, blank: bool | None = None) -> list[bool]:
    """Parse yes/no cells. By default a blank is no if all marks are yes, and otherwise yes."""
    marks = [cell.lower() for cell in cells]
    if odd := [mark for mark in marks if mark and mark not in YES | NO]:
        raise InputError(f"{file} has {quoted(odd[0])} under {cells.name!r}. Write yes or no.")
    if blank is None:
        blank = not any(marks) or not NO.isdisjoint(marks)
    return [mark in YES if mark else blank for mark in marks]
