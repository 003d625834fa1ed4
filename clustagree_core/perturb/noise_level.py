"""How much noise the data has, judged by how far items lie from their clusters' centres."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.agreement.matching import cluster_means
from clustagree_core.read.design.design import Design

MANY_ITEMS = 20  # for each centre: then the paper's estimate is within 3%, and is kept


def estimate_noise(values: Floats, labels: Ints, features: Design) -> float:
    """The mean over items of each item's residual deviation.

    A centre is drawn towards its few members, and lies on a lone one. Where that matters,
    residuals are widened to make up for it, and lone items are left out.
    """
    sizes = np.bincount(labels)[labels]
    if (sizes == 1).all():  # no two items are alike, so all their differences count as noise
        return estimate_noise(values, np.zeros_like(labels), features)
    deviations = residual_deviations(values, labels, features)
    if len(labels) >= MANY_ITEMS * (labels.max() + 1):
        return float(deviations.mean())
    shared = sizes > 1
    return float((deviations[shared] * np.sqrt(sizes[shared] / (sizes[shared] - 1))).mean())


def residual_deviations(values: Floats, labels: Ints, features: Design) -> Floats:
    """Along a time course this is equation 5: differences of neighbouring residuals, which leave
    out an item's own smooth departure from its centre. They never span two conditions.
    """
    residuals = values - cluster_means(values, labels)[labels]
    if features.ordered:
        steps = np.diff(residuals, axis=1)[:, features.steps]
        return np.asarray(np.sqrt((steps**2).mean(axis=1) / 2))
    return np.asarray(residuals.std(axis=1, ddof=1))
