"""Nearest centroids on markers, with each gene scaled by its spread within the groups."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.agreement.matching import cluster_means
from clustagree_core.interpret.subtypes.effects import effect_sizes, moderated_spreads, strongest

MARKERS_PER_GROUP = 50


class Likeness(NamedTuple):
    """Of one sample to the centroids."""

    distances: Floats  # to each: the mean square over the markers
    remoteness: float  # the same to the nearest, over all genes
    resemblance: float  # its best correlation, in standard deviations of a scrambled profile's


@dataclass(frozen=True, eq=False)
class Centroids:
    groups: Ints
    centres: Floats  # groups x genes
    spreads: Floats
    markers: Ints

    @classmethod
    def fit(cls, values: Floats, labels: Ints) -> Self:
        groups, compact = np.unique(labels, return_inverse=True)
        centres = cluster_means(values, compact)
        squares = ((values - centres[compact]) ** 2).sum(axis=0)
        spreads = moderated_spreads(squares, len(values) - len(groups))
        best = [strongest(row, MARKERS_PER_GROUP, -np.inf) for row in effect_sizes(values, labels)]
        return cls(groups, centres, spreads, np.unique(np.concatenate(best)))

    def likeness(self, profile: Floats) -> Likeness:
        """Genes with a gap are left out."""
        seen = np.flatnonzero(~np.isnan(profile))
        markers = self.markers[~np.isnan(profile[self.markers])]
        squares = ((profile - self.centres) / self.spreads) ** 2
        return Likeness(
            distances=squares[:, markers].mean(axis=1),
            remoteness=float(squares[:, seen].mean(axis=1).min()),
            resemblance=max(_resemblance(profile[g], self.centres[:, g]) for g in (seen, markers)),
        )


def _resemblance(profile: Floats, centres: Floats) -> float:
    """Over all shuffles of n values, a correlation has mean 0 and variance 1 / (n - 1)."""
    profile, centres = profile - profile.mean(), centres - centres.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(profile) * np.linalg.norm(centres, axis=1)
    correlations = centres @ profile / np.where(lengths, lengths, 1)
    return float(correlations.max() * np.sqrt(len(profile) - 1))
