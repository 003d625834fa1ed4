"""Putting every item on one scale, so that shapes are clustered and not levels."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask

MIN_FEATURES = 3  # two standardised values can only say "up" or "down"


def extremes(values: Floats) -> tuple[Floats, Floats]:
    """Each row's lowest and highest value. Gaps are ignored."""
    return np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)


def is_constant(values: Floats) -> Mask:
    """Which rows are constant, within a tolerance for rounding error."""
    low, high = extremes(values)
    constant: Mask = high - low <= 1e-10 * np.maximum(np.abs(low), np.abs(high))
    return constant


def deviations(values: Floats) -> Floats:
    """Each row's sample standard deviation, or 1 for a constant row."""
    return np.where(is_constant(values), 1, values.std(axis=1, ddof=1))


def standardize(values: Floats) -> Floats:
    """Scale each row to mean 0 and standard deviation 1."""
    centred: Floats = values - values.mean(axis=1, keepdims=True)
    return centred / deviations(values)[:, np.newaxis]


def distinct_rows(values: Floats) -> Ints:
    """The position of the first of each set of rows that are equal but for rounding."""
    rounded = np.ascontiguousarray((values / (np.abs(values).max() or 1)).round(9) + 0.0)
    as_bytes = rounded.view(np.dtype((np.void, rounded.strides[0]))).ravel()
    return np.sort(np.unique(as_bytes, return_index=True)[1])
