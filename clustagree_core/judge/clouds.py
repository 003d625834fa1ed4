"""A Monte Carlo test of whether a partition is tighter than those of unclustered data.

The null data is a random rotation of the items, which keeps their covariance exactly.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask
from clustagree_core._support.projections import principal_components
from clustagree_core.methods.kmeans import polished_copies

ROTATIONS, BATCH = 200, 20
STARTS = 10
COMPONENTS = 10  # at least; more with many clusters. Groups show in the leading components
MAX_ITEMS, ITEMS_PER_CLUSTER = 300, 10
OUTLIER_FACTOR, OUTLIER_DEVIATIONS = 1.6, 4.5


@dataclass(frozen=True, eq=False)
class Cut:
    """Items on their leading principal components, and the clusters that they were put in."""

    scores: Floats
    labels: Ints
    rng: np.random.Generator

    @classmethod
    def of(cls, points: Floats, labels: Ints, rng: np.random.Generator) -> Self:
        most = max(MAX_ITEMS, ITEMS_PER_CLUSTER * len(np.unique(labels)))
        rows = np.sort(rng.permutation(len(points))[:most])
        rows = rows[_typical(points[rows], labels[rows])]
        labels = np.unique(labels[rows], return_inverse=True)[1]
        count = min(max(COMPONENTS, int(labels.max())), len(rows) - 1)
        return cls(principal_components(points[rows], count), labels, rng)

    def beats(self, alpha: float, *, gradient: bool = False) -> bool:
        """Test at level `alpha` against a Gaussian null, or a uniform one if `gradient`.

        Rotations are made only until the answer is plain.
        """
        if not (self.labels.any() and self.scores.any()):
            return False
        # The data gets no better optimiser than the rotations do, and no credit for a tighter cut
        # than the one in question.
        data = self.scores[np.newaxis]
        own = max(self._tightest(data)[0], _within_share(data, self.labels[np.newaxis])[0])
        shares = np.empty(0)
        while len(shares) < ROTATIONS:
            shares = np.append(shares, self._tightest(self._rotations(gradient)))
            if 1 + (shares <= own).sum() > max(1, alpha * (ROTATIONS + 1)):
                return False
            if own < shares.min() - 3 * shares.std():
                break
        return True

    def _rotations(self, gradient: bool) -> Floats:
        columns = self.rng.normal(size=(BATCH, *self.scores.shape))
        if gradient:
            columns[:, :, 0] = self.rng.random(columns.shape[:2])
        orthonormal = np.linalg.qr(columns - columns.mean(axis=1, keepdims=True))[0]
        rotated: Floats = orthonormal * np.linalg.norm(self.scores, axis=0)
        return rotated

    def _tightest(self, copies: Floats) -> Floats:
        seeds = self.rng.integers(2**32, size=len(copies))
        return _within_share(copies, polished_copies(copies, self.labels.max() + 1, seeds, STARTS))


def _within_share(copies: Floats, labels: Ints) -> Floats:
    """For each centred copy, the share of its sum of squares that lies within its clusters."""
    members = (labels[:, np.newaxis] == np.arange(labels.max() + 1)[:, np.newaxis]).astype(float)
    between = (((members @ copies) ** 2).sum(axis=2) / np.maximum(members.sum(axis=2), 1)).sum(1)
    share: Floats = 1 - between / (copies**2).sum(axis=(1, 2))
    return share


def _typical(points: Floats, labels: Ints) -> Mask:
    """Outliers are left out, since each makes a component of its own.

    They are judged from their own cluster, or a small, distant subtype would be left out whole.
    In few dimensions distances vary widely, and the second limit spares ordinary tails.
    """
    distances = np.empty(len(points))
    for cluster in np.unique(labels):
        own = points[labels == cluster]
        distances[labels == cluster] = np.linalg.norm(own - np.median(own, axis=0), axis=1)
    usual = np.median(distances)
    deviation = np.median(np.abs(distances - usual))
    typical: Mask = distances <= max(OUTLIER_FACTOR * usual, usual + OUTLIER_DEVIATIONS * deviation)
    return typical
