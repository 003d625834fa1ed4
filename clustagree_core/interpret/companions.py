"""The items that most often share a cluster with a given item."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.interpret.sampled_runs import sampled_runs
from clustagree_core.pipeline.analysis import Analysis

COMPANIONS = 8


def companions(analysis: Analysis, item: int) -> tuple[Ints, Floats]:
    """The items, and the share of runs each spends with `item`. Ties go to the nearer profile."""
    runs, values = sampled_runs(analysis), analysis.prepared.values
    clustered = runs[runs[:, item] >= 0]
    together = (clustered == clustered[:, [item]]).sum(axis=0, dtype=np.min_scalar_type(len(runs)))
    together[item] = 0
    least = np.sort(together, kind="stable")[-COMPANIONS:][0]
    best = np.flatnonzero(together >= max(1, least))
    distances = ((values[best] - values[item]) ** 2).sum(axis=1)
    best = best[np.lexsort([distances, -together[best].astype(int)])[:COMPANIONS]]
    return best, together[best] / len(runs)
