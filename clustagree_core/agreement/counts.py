"""Pair counts from contingency tables, never from an items x items matrix.

Pairs are ordered and include an item with itself, as the sums of Liu et al. (2008) run.
Functions take one table (reference x other clusters) or a stack of them.
"""

from typing import Any, NamedTuple

import numpy as np

from clustagree_core._support.arrays import Ints

BLOCK_CELLS = 2**17  # labels counted at once: the codes stay in the processor's cache


class Counts(NamedTuple):
    """Pairs that are together in: both, the reference only, the other only, neither."""

    a: Any
    b: Any
    c: Any
    d: Any


def contingency(reference: Ints, other: Ints) -> Ints:
    """Items in each reference cluster (rows) and each cluster of the other (columns)."""
    table: Ints = contingencies(reference, other[np.newaxis])[0].astype(np.int64)
    return table


def contingencies(reference: Ints, runs: Ints) -> Ints:
    """One contingency table for each row of `runs`, with one `bincount` for a block of rows.

    An item that a run leaves in no cluster, as -1, is in no cell.
    """
    if runs.dtype.kind == "i" and runs.min() < 0:
        return np.ascontiguousarray(contingencies(reference, runs + 1)[..., 1:])
    n_rows, n_columns = int(reference.max()) + 1, int(runs.max()) + 1
    cells = n_rows * n_columns
    block = max(1, min(len(runs), BLOCK_CELLS // max(len(reference), cells)))
    offsets = np.arange(block)[:, np.newaxis] * cells + reference.astype(np.intp) * n_columns
    tables = np.empty((len(runs), cells), np.min_scalar_type(len(reference)))
    for start in range(0, len(runs), block):
        labels = runs[start : start + block]
        codes = offsets[: len(labels)] + labels
        counted = np.bincount(codes.ravel(), minlength=len(labels) * cells)
        tables[start : start + block] = counted.reshape(-1, cells)
    return tables.reshape(-1, n_rows, n_columns)


def item_counts(shared: Ints, reference_size: Ints | int, other_size: Ints, n_items: int) -> Counts:
    """The pairs of one item, from the size of its cell and of its two clusters."""
    a = shared.astype(np.int64)
    b, c = reference_size - a, other_size - a
    return Counts(a, b, c, n_items - a - b - c)


def overall_counts(tables: Ints, sizes: Ints | None = None) -> Counts:
    """The sums of `item_counts` over all items.

    Given the reference's cluster `sizes`, items that are in no cell count as clusters of one.
    """
    rows = tables.sum(axis=-1, dtype=np.int64) if sizes is None else sizes
    columns = tables.sum(axis=-2, dtype=np.int64)
    lone = rows.sum(axis=-1) - columns.sum(axis=-1)
    a = np.einsum("...ij,...ij->...", tables, tables, dtype=np.int64, casting="unsafe") + lone
    b, c = (rows**2).sum(axis=-1) - a, (columns**2).sum(axis=-1) + lone - a
    return Counts(a, b, c, rows.sum(axis=-1) ** 2 - a - b - c)
