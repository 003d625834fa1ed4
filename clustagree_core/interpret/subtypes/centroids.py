"""Nearest centroids on markers, with each gene scaled by its spread within the groups."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.agreement.matching import cluster_means
from clustagree_core.interpret.subtypes.effects import effect_sizes, moderated_spreads, strongest
from clustagree_core.interpret.subtypes.resemblance import (
    best_correlation,
    fit_to_axes,
    leading_axes,
)

MARKERS_PER_GROUP = 25


class Likeness(NamedTuple):
    """Of one sample to the centroids."""

    distances: Floats  # to each: the mean square over the markers
    remoteness: float  # the same to the nearest, over all genes
    resemblance: float  # how far it beats a scrambled profile, on all genes or on the markers


@dataclass(frozen=True, eq=False)
class Centroids:
    groups: Ints
    centres: Floats  # groups x genes
    spreads: Floats
    markers: Ints
    axes: Floats

    @classmethod
    def fit(cls, values: Floats, labels: Ints) -> Self:
        groups, compact = np.unique(labels, return_inverse=True)
        centres = cluster_means(values, compact)
        squares = ((values - centres[compact]) ** 2).sum(axis=0)
        spreads = moderated_spreads(squares, len(values) - len(groups))
        best = [strongest(row, MARKERS_PER_GROUP, -np.inf) for row in effect_sizes(values, labels)]
        return cls(groups, centres, spreads, np.unique(np.concatenate(best)), leading_axes(values))

    def likeness(self, profile: Floats) -> Likeness:
        """Genes with a gap are left out."""
        seen = np.flatnonzero(~np.isnan(profile))
        markers = self.markers[~np.isnan(profile[self.markers])]
        squares = ((profile - self.centres) / self.spreads) ** 2
        return Likeness(
            distances=squares[:, markers].mean(axis=1),
            remoteness=float(squares[:, seen].mean(axis=1).min()),
            resemblance=max(
                fit_to_axes(profile[seen], self.axes[seen]),
                best_correlation(profile[markers], self.centres[:, markers]),
            ),
        )
