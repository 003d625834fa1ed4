"""Filling missing values."""

import numpy as np

from clustagree_core._support.arrays import Floats
from clustagree_core.prepare.similar_genes import most_similar
from clustagree_core.read.design.design import Design

NEIGHBOURS = 10


def fill_gaps(values: Floats, design: Design, block_size: int | None = None) -> Floats:
    """Impute NaNs in genes x columns: by interpolation in time, or else from similar genes.

    Those are sought among all genes, or within blocks of at most `block_size` that are alike.
    """
    filled = values.copy()
    if design.ordered:
        for course in design.courses():
            _interpolate(filled[:, course], design.times[course])
    if np.isnan(filled).any():
        _fill_from_neighbours(filled, block_size)
    return filled


def _interpolate(values: Floats, times: Floats) -> None:
    """Straight lines between the nearest measured times; level beyond the first and the last."""
    gaps, n_times = np.isnan(values), len(times)
    rows, columns = np.nonzero(gaps & ~gaps.all(axis=1, keepdims=True))
    positions = np.arange(n_times)
    before = np.maximum.accumulate(np.where(gaps, -1, positions), axis=1)[rows, columns]
    after = np.minimum.accumulate(np.where(gaps, n_times, positions)[:, ::-1], axis=1)
    after = after[:, ::-1][rows, columns]
    before, after = np.where(before < 0, after, before), np.where(after == n_times, before, after)
    span = np.where(after > before, times[after] - times[before], 1)
    share = (times[columns] - times[before]) / span
    start = values[rows, before]
    values[rows, columns] = start + share * (values[rows, after] - start)


def _fill_from_neighbours(values: Floats, block_size: int | None) -> None:
    """The gene's own mean, plus what the genes of most similar shape do in that column."""
    measured = ~np.isnan(values)
    means = np.nansum(values, axis=1) / np.maximum(measured.sum(axis=1), 1)
    shapes = np.where(measured, values - means[:, np.newaxis], 0)
    rows, columns = np.nonzero(~measured)
    values[rows, columns] = means[rows]
    if len(values) > 1:
        neighbours = most_similar(shapes, min(NEIGHBOURS, len(values) - 1), block_size)
        donors = neighbours[rows], columns[:, np.newaxis]
        values[rows, columns] += shapes[donors].sum(1) / np.maximum(measured[donors].sum(1), 1)
