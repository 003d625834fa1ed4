"""What replicates tell about a repeat of the experiment."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask


@dataclass(frozen=True, kw_only=True, eq=False)
class Scatter:
    """The predictive distribution of a repeat of the experiment."""

    offsets: Floats  # genes x features: the expected value less the measured; 0 for a group's mean
    deviations: Floats  # genes x features: a repeat's standard deviation about the expected value
    # Genes x libraries, each row of unit length. Similar rows give correlated errors.
    residuals: Floats
    freedom: int  # of the residuals

    @property
    def shared(self) -> float:
        """How much of a repeat's error variance follows the residuals' correlations.

        Unaveraged replicates are clustered with their residuals, whose chance correlations would
        then seem to recur. Those are taken off, as by Ledoit and Wolf's shrinkage.
        """
        if not self.offsets.any():
            return 1.0
        mean_square = ((self.residuals.T @ self.residuals / len(self.residuals)) ** 2).sum()
        return float(np.clip(1 - 1 / (self.freedom * mean_square), 0, 1))

    def of_genes(self, rows: Ints | Mask) -> Self:
        return replace(
            self,
            offsets=self.offsets[rows],
            deviations=self.deviations[rows],
            residuals=self.residuals[rows],
        )

    def of_features(self, columns: list[int]) -> Self:
        return replace(
            self, offsets=self.offsets[:, columns], deviations=self.deviations[:, columns]
        )

    def in_float32(self) -> Self:
        arrays = self.offsets, self.deviations, self.residuals
        offsets, deviations, residuals = (np.ascontiguousarray(a, np.float32) for a in arrays)
        return replace(self, offsets=offsets, deviations=deviations, residuals=residuals)

    def divided(self, scales: Floats) -> Self:
        """After each gene's values were divided by its scale."""
        scales = scales[:, np.newaxis]
        return replace(self, offsets=self.offsets / scales, deviations=self.deviations / scales)
