"""Which features best show the differences between clusters."""

import numpy as np

from clustagree_core._support.arrays import Ints
from clustagree_core._support.cache import memoised_on
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.prepare.prepared import Prepared

MAX_UNORDERED = 100
TELLING_FEATURES = 48


def shown_columns(prepared: Prepared, clustering: Clustering | None) -> Ints:
    """All features or, if they are many and unordered, the most variable, grouped by peak."""
    values = prepared.values
    if prepared.features.ordered or values.shape[1] <= MAX_UNORDERED:
        return np.arange(values.shape[1])
    profiles = clustering.centres(values) if clustering else values
    telling = np.argsort(-profiles.var(axis=0), kind="stable")[:TELLING_FEATURES]
    return telling[np.argsort(profiles[:, telling].argmax(axis=0), kind="stable")]


@memoised_on("scores")
def drawn_columns(analysis: Analysis) -> Ints:
    return shown_columns(analysis.prepared, analysis.reference)
