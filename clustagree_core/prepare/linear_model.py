"""Least squares for every gene at once, on factors alone, with gaps allowed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clustagree_core._support.arrays import Floats, Ints

_BLOCK_CELLS = 2**22


class Fit(NamedTuple):
    residuals: Floats  # genes x samples, 0 in a gap
    freedom: Ints  # of each gene's residuals
    effects: Floats  # genes x samples: the part of the fit that the later factors give

    @property
    def squares(self) -> Floats:
        return np.asarray((self.residuals**2).sum(axis=1))


def indicators(*factors: Ints) -> Floats:
    """Samples x the levels of all these factors."""
    return np.hstack(
        [factor[:, np.newaxis] == np.unique(factor) for factor in factors], dtype=float
    )


def fit_factors(values: Floats, first: Ints, *later: Ints) -> Fit:
    """Where the later factors cannot be told from the first, the first has the effect."""
    seen, groups = np.isfinite(values), indicators(first)
    sizes = seen @ groups

    def centred(cells: Floats) -> Floats:
        known = np.where(seen, cells, 0)
        return np.where(seen, known - (known @ groups / np.maximum(sizes, 1)) @ groups.T, 0)

    residuals, freedom = centred(values), seen.sum(axis=1) - (sizes > 0).sum(axis=1)
    if not later:
        return Fit(residuals, freedom, np.zeros_like(residuals))
    columns = indicators(*later)
    products = residuals @ columns
    coefficients, whole = np.zeros_like(products), seen.all(axis=1)
    inverse, rank = _inverses(np.ones((1, len(first))), groups, columns)
    coefficients[whole], freedom[whole] = products[whole] @ inverse[0], freedom[whole] - rank[0]
    gapped, step = np.flatnonzero(~whole), max(1, _BLOCK_CELLS // columns.size)
    for rows in (gapped[start : start + step] for start in range(0, len(gapped), step)):
        inverse, rank = _inverses(seen[rows].astype(float), groups, columns)
        coefficients[rows] = (inverse @ products[rows, :, np.newaxis])[..., 0]
        freedom[rows] -= rank
    effects = coefficients @ columns.T
    return Fit(residuals - centred(effects), freedom, effects)


def fit_any(values: Floats, factors: Sequence[Ints]) -> Fit:
    """For the residuals alone, which come quickest with the largest factor first."""
    return fit_factors(values, *sorted(factors, key=lambda factor: -len(np.unique(factor))))


def rank_of(*factors: Ints) -> int:
    return int(np.linalg.matrix_rank(indicators(*factors)))


def extra_variances(groups: Ints, *blocks: Ints) -> Floats:
    """What estimating the blocks adds to the variance of each group's mean: 0 if balanced."""
    members, columns = indicators(groups), indicators(*blocks)
    inverse = _inverses(np.ones((1, len(groups))), members, columns)[0][0]
    imbalance = members.T @ (columns - columns.mean(axis=0)) / members.sum(axis=0)[:, np.newaxis]
    return np.asarray((imbalance @ inverse * imbalance).sum(axis=1))


def _inverses(seen: Floats, groups: Floats, columns: Floats) -> tuple[Floats, Ints]:
    """For each row of `seen`: the pseudo-inverse and the rank of the columns' Gram matrix, once
    they are centred within the groups.
    """
    present = seen[:, :, np.newaxis] * columns
    sums = groups.T @ present
    gram = columns.T @ present - sums.mT @ (sums / np.maximum(seen @ groups, 1)[..., np.newaxis])
    lengths, axes = np.linalg.eigh(gram)
    real = lengths > 1e-8
    return axes * (real / np.where(real, lengths, 1))[:, np.newaxis] @ axes.mT, real.sum(axis=1)
