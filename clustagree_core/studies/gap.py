"""The gap statistic of Tibshirani, Walther and Hastie (2001), and the K that it suggests."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask
from clustagree_core.prepare.standardize import standardize

ERRORS = 2  # on a flat curve, the highest of a dozen values often leads by one standard error
LEAST_LEAD = 0.01  # 1% of the sum of squares: with many items, tiny differences are significant
CREEP = 0.03  # share of the gap's total rise to ignore: it still creeps up past the true K
_STREAM = 11


@dataclass(frozen=True, eq=False)
class ClusterFree:
    """Data without clusters: uniform in the box that holds the items along their principal axes."""

    centre: Floats
    axes: Floats  # axes x features
    low: Floats
    high: Floats
    n_items: int
    standardized: bool

    @classmethod
    def like(cls, values: Floats, *, standardized: bool) -> Self:
        centre = values.mean(axis=0)
        left, lengths, axes = np.linalg.svd(values - centre, full_matrices=False)
        scores = left * lengths
        return cls(centre, axes, scores.min(axis=0), scores.max(axis=0), len(values), standardized)

    def draw(self, seed: int, number: int) -> Floats:
        rng = np.random.default_rng([seed, _STREAM, number])
        scores = rng.uniform(self.low, self.high, (self.n_items, len(self.axes)))
        values: Floats = scores @ self.axes + self.centre
        # Standardised items lie on a sphere, which against a solid box would pass for clusters.
        return standardize(values) if self.standardized else values


def within_squares(values: Floats, labels: Ints) -> Floats:
    """For each feature, the sum of squared deviations from the clusters' means."""
    members = (labels == np.unique(labels)[:, np.newaxis]).astype(float)
    means = members @ values / members.sum(axis=1, keepdims=True)
    squares: Floats = ((values - members.T @ means) ** 2).sum(axis=0)
    return squares


def gap_statistic(observed: Floats, cluster_free: Floats) -> tuple[Floats, Floats]:
    """Each value's gap and its standard error, from log sums of squares (sets x values).

    A sum is NaN where the method refused, and so is a gap that has fewer than two sets.
    """
    error = _standard_error(cluster_free)
    expected = np.ma.masked_invalid(cluster_free).mean(axis=0).filled(np.nan)
    return np.where(np.isnan(error), np.nan, expected - observed), error


def near_peak(gap: Floats, cluster_free: Floats) -> Mask:
    """The values whose gap cannot be told from the highest. The first is the one to suggest.

    The paper's rule stops at the first K that the next does not beat, often at 1 when there are
    many clusters; so compare with the peak, as Dudoit and Fridlyand (2002) do. Every K sees the
    same sets, whose luck moves the whole curve, so the error is that of the difference.
    """
    if np.isnan(gap).all():
        return np.zeros(len(gap), bool)
    peak = np.nanargmax(gap)
    error = _standard_error(cluster_free - cluster_free[:, [peak]])
    trifle = max(LEAST_LEAD, CREEP * (gap[peak] - np.nanmin(gap)))
    near: Mask = gap[peak] - gap <= np.fmax(ERRORS * error, trifle)
    return near


def _standard_error(samples: Floats) -> Floats:
    """The standard error of one new draw about the mean of the rows."""
    known = np.ma.masked_invalid(samples)
    variance = known.var(axis=0, ddof=1) * (1 + 1 / np.maximum(known.count(axis=0), 1))
    error: Floats = np.sqrt(variance.filled(np.nan))
    return error
