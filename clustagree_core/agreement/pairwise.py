"""The agreement of two clusterings, overall and for each item."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.wording import listed
from clustagree_core.agreement.counts import Counts, contingency, item_counts, overall_counts
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.agreement.measures import (
    Indices,
    Weights,
    agreement,
    pair_weights,
    textbook_indices,
)
from clustagree_core.errors import InputError

MAX_TABLE_CELLS = 10**8


@dataclass(frozen=True, kw_only=True, eq=False)
class Agreement:
    counts: Counts  # a, b, c, d over all pairs
    weights: Weights
    overall: float
    local: Floats  # for each item; NaN where either label is missing
    local_counts: Ints  # items x (a, b, c, d); zeros where either label is missing
    table: Ints  # reference clusters x other clusters
    indices: Indices


def compare(
    reference: Iterable[object], other: Iterable[object], weights: str | Sequence[float] = "paper"
) -> Agreement:
    """Measure the agreement of two clusterings, overall and for each item.

    Parameters
    ----------
    reference, other : sequence, Series or mapping
        Labels, which can be any numbers or text. When both have ids they are joined by id, and
        otherwise by position. Items with None, NaN, "" or no entry on either side are left out.
    weights : {"paper", "equal", "jaccard"} or four numbers, default "paper"
        Of the four kinds of pair. The paper's come from the reference's cluster sizes.

    Returns
    -------
    Agreement
        Its arrays follow the order of `reference`.

    Examples
    --------
    >>> compare("aabb", [1, 1, 1, 2]).counts
    Counts(a=6, b=2, c=4, d=4)
    >>> compare({"x": 1, "y": 1, "z": 2}, {"z": "b", "x": "a", "y": "a"}).overall
    1.0
    """
    reference, other = (pd.Series(x) if isinstance(x, Mapping) else x for x in (reference, other))
    if not all(isinstance(x, Iterable) and getattr(x, "ndim", 1) == 1 for x in (reference, other)):
        raise InputError("Each clustering must be a flat sequence, with one label for each item.")
    if isinstance(reference, pd.Series) and isinstance(other, pd.Series):
        other = _in_order_of(reference.index, other)
    first, second = encode_labels(reference)[0], encode_labels(other)[0]
    if len(first) != len(second):
        raise InputError(
            f"The reference has {len(first):,} labels and the other clustering {len(second):,}. "
            "Give one label for each item, in the same order."
        )
    return measure_agreement(first, second, weights)


def _in_order_of(ids: pd.Index, labels: pd.Series) -> pd.Series:
    if ids.equals(labels.index):
        return labels
    if not (ids.is_unique and labels.index.is_unique):
        raise InputError("Ids repeat, so the clusterings cannot be joined. Give them in one order.")
    if not ids.isin(labels.index).any():
        raise InputError(
            f"The clusterings share no id: one has {listed(map(str, ids[:2]))} and the other "
            f"{listed(map(str, labels.index[:2]))}. To join them by position, give their values."
        )
    return labels.astype(object).reindex(ids)


def encode_labels(labels: Iterable[object]) -> tuple[Ints, list[object]]:
    """Codes from 0 in order of appearance, `UNLABELLED` for blanks; and each code's label."""
    series = pd.Series(list(labels), dtype=object)
    codes, names = pd.factorize(series.mask(series.isin([""])))
    return codes, list(names)


def measure_agreement(reference: Ints, other: Ints, scheme: str | Sequence[float]) -> Agreement:
    known = (reference != UNLABELLED) & (other != UNLABELLED)
    if not known.any():
        raise InputError("No item has a label in both clusterings, so there is nothing to compare.")
    rows, columns = reference[known], other[known]
    if (int(rows.max()) + 1) * (int(columns.max()) + 1) > MAX_TABLE_CELLS:
        raise InputError("Both clusterings have thousands of clusters. Are these ids, not labels?")
    table, weights = contingency(rows, columns), pair_weights(rows, scheme)
    sizes = table.sum(axis=1)[rows], table.sum(axis=0)[columns]
    each = item_counts(table[rows, columns], *sizes, len(rows))
    local, local_counts = np.full(len(known), np.nan), np.zeros((len(known), 4), np.int64)
    local[known], local_counts[known] = agreement(each, weights), np.column_stack(each)
    counts = Counts(*(int(count) for count in overall_counts(table)))
    return Agreement(
        counts=counts,
        weights=weights,
        overall=float(agreement(counts, weights)),
        local=local,
        local_counts=local_counts,
        table=table,
        indices=textbook_indices(table),
    )
