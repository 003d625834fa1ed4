"""How much noise the data has, judged by how far items lie from their clusters' centres."""

import numpy as np

from clustagree_core.agreement.matching import cluster_means
from clustagree_core.arrays import Floats, Ints
from clustagree_core.prepare.design import Design


def estimate_noise(values: Floats, labels: Ints, features: Design) -> float:
    """The mean over items of each item's residual deviation.

    Along a time course this is equation 5: differences of neighbouring residuals, which leave out
    an item's own smooth departure from its centre. They never span two conditions.
    """
    residuals = values - cluster_means(values, labels)[labels]
    if features.ordered:
        steps = np.diff(residuals, axis=1)[:, features.steps]
        return float(np.sqrt((steps**2).mean(axis=1) / 2).mean())
    return float(residuals.std(axis=1, ddof=1).mean())
