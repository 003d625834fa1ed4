"""Rows that are not genes: totals and other summaries, labels of the samples, and decoys."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from clustagree_core._support.arrays import Floats, Mask, Texts
from clustagree_core.read.columns.glance import FEWEST_ROWS
from clustagree_core.read.grids.cells import as_text, matches
from clustagree_core.read.grids.grid import Column, Sheet

TOTAL, DECOY = "a total, not a gene", "a decoy or contaminant"
SUMMARY, LABELS = "a summary of the other rows", "a description of the samples"
_TOTAL = (
    r"(?i:(grand |sub|column )?totals?([ :(].*)?|(sum|mean|average):?)"
    r"|__[a-zA-Z_]+|N_(unmapped|multimapping|noFeature|ambiguous)"  # HTSeq's and STAR's
)
_DECOY_ID = r"(REV__|CON__|rev_(sp|tr)\||contam_|Cont_|DECOY_).*"
_DECOY_HEADING = re.compile(
    r"(?i)(c: )?(reverse|decoy|(potential.)?contaminant|only.identified.by.site)"
)
_EDGE = 8  # rows at each end that may be summaries


def reasons_by_name(sheet: Sheet, ids: Column) -> Texts:
    """For each row, why its name or a search engine's mark sets it aside; or ""."""
    reasons = np.full(len(ids), "", object)
    marks = (c for h, c in zip(sheet.headings, sheet.columns, strict=True) if is_mark(h))
    for decoys in (matches(ids, _DECOY_ID), *(matches(as_text(c), r"\+|(?i:true)") for c in marks)):
        reasons[decoys] = DECOY
    reasons[matches(ids, _TOTAL)] = TOTAL
    for row in np.flatnonzero(matches(ids, "")):
        reasons[row] = f"no gene name on {sheet.line_word} {sheet.lines[row]}"
    return reasons


def reasons_by_values(ids: Sequence[str], values: Floats) -> Texts:
    """The same for the first and last rows, where the other rows' values show what they are."""
    reasons = np.full(len(ids), "", object)
    if len(ids) < FEWEST_ROWS + 2 * _EDGE or values.shape[1] < 3:
        return reasons
    wordy = np.array([not re.search(r"\d", name) for name in (*ids[:_EDGE], *ids[-_EDGE:])])
    for rows, own, words in (
        (values, reasons, wordy[::-1]),
        (values[::-1], reasons[::-1], wordy),
    ):
        most = int(np.append(words[:_EDGE], False).argmin())
        for count in range(most, 0, -1):
            body, found = rows[:-count], []
            for row in rows[-count:]:
                found.append(_what(row, body))
                if not found[-1]:
                    break
            else:
                own[-count:] = found
                break
    return reasons


def is_mark(heading: str) -> bool:
    return _DECOY_HEADING.fullmatch(heading) is not None


def _what(row: Floats, body: Floats) -> str:
    if not np.isfinite(row).all() or not np.ptp(row):
        return ""
    whole = _is_whole(body[:: -(-len(body) // 200)])
    if _is_whole(row) and 2 * len(np.unique(row)) <= len(row) and not whole.any():
        return LABELS
    if not _is_whole(row) and whole.all():
        return SUMMARY
    # Sorting is slow, so one column of a large table goes first.
    rounding = 0.5 if _is_whole(row) else 0.05 if _is_whole(row * 10) else 0.005
    matching = np.ones(7, bool)
    for own, column in zip(row[:12], body.T, strict=False):
        matching &= list(_matches(own, column[np.isfinite(column)], rounding))
        if not matching.any():
            return ""
    return SUMMARY


def _matches(value: float, column: Floats, rounding: float) -> Iterator[bool]:
    if len(column) < FEWEST_ROWS:
        yield from [True] * 7
        return
    total, spread = float(column.sum()), float(column.std(ddof=1))
    tolerance = min(rounding, 0.01 * spread) * 1.001
    summaries = [total, column.mean(), np.median(column), spread, column.min(), column.max()]
    yield from (np.abs(value - np.array(summaries)) <= tolerance).tolist()
    yield bool(column.min() >= 0 and value >= total)  # a library, before genes were removed


def _is_whole(rows: Floats) -> Mask:
    return np.asarray(~(np.abs(rows - np.round(rows)) > 1e-9).any(axis=-1))
