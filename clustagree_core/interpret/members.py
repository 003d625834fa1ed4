"""The members of each reference cluster, and which of them are core."""

import numpy as np

from clustagree_core._support.arrays import Ints, Mask
from clustagree_core._support.cache import memoised, memoised_on
from clustagree_core.judge.verdict import BORDERLINE, CORE, UNSTABLE
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.prepare.prepared import Prepared

STATUS_ORDER = (CORE, BORDERLINE, UNSTABLE)


@memoised
def status_ranks(analysis: Analysis) -> Ints:
    """Each item's place in `STATUS_ORDER`. Numbers compare far faster than text."""
    ranks: Ints = (analysis.status == BORDERLINE) + 2 * (analysis.status == UNSTABLE)
    return ranks


def is_core(analysis: Analysis) -> Mask:
    core: Mask = status_ranks(analysis) == 0
    return core


def ambiguous_among(analysis: Analysis, prepared: Prepared) -> Mask:
    """Which of the prepared items are not core. Where none is core, none stands out."""
    core = is_core(analysis)
    return np.isin(prepared.kept, analysis.prepared.kept[~core & core.any()])


@memoised_on("scores")
def members(analysis: Analysis) -> list[Ints]:
    """The items of each reference cluster, the most stable first."""
    labels = analysis.reference.labels
    order = np.lexsort([-analysis.baseline.stability, labels])
    return np.split(order, np.cumsum(np.bincount(labels))[:-1])
