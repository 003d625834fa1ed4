"""Whether an item has its cluster's shape.

Stability is not enough: with few clusters, a gene of pure noise often stays where it fell.
"""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask
from clustagree_core.prepare.standardize import standardize

CHANCE = 0.05
RANDOM_PROFILES, RANDOM_VALUES = 20_000, 2_000_000
CLEAR_NOISE, CLEAR_CORRELATION = 0.5, 0.8


def fits_centre(
    values: Floats, noise: Floats | None, labels: Ints, centres: Floats, seed: int
) -> Mask:
    """Is each standardised item closer to its centre than 95% of noise is to its nearest?

    With three or four values, noise often has a cluster's shape, and most real items would fail.
    So it is also enough to resemble the centre, if replicates show that the item is not noise.
    """
    n_features = values.shape[1]
    count = int(np.clip(RANDOM_VALUES // n_features, 200, RANDOM_PROFILES))
    # Gaussian noise, because permuting few values too often restores the original order.
    random = standardize(np.random.default_rng([seed, 4]).normal(size=(count, n_features)))
    offsets = (centres**2).sum(axis=1) - 2 * random @ centres.T
    by_chance = offsets.min(axis=1) + (random**2).sum(axis=1)
    fits: Mask = ((values - centres[labels]) ** 2).sum(axis=1) < np.quantile(by_chance, CHANCE)
    if noise is not None:
        correlations = (values * standardize(centres)[labels]).sum(axis=1) / (n_features - 1)
        fits |= (noise.mean(axis=1) < CLEAR_NOISE) & (correlations >= CLEAR_CORRELATION)
    return fits
