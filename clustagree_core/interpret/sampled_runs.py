"""The subset of runs that pairwise estimates use, to limit their cost."""

from clustagree_core._support.arrays import Ints
from clustagree_core.pipeline.analysis import Analysis

MAX_LABELS = 5_000_000  # runs x items that are read for an estimate
MIN_RUNS = 200  # gives a proportion to within 0.07 at 95% confidence


def sampled_runs(analysis: Analysis) -> Ints:
    """The first runs, which are a fair sample because runs are independent."""
    return analysis.runs[: max(MIN_RUNS, MAX_LABELS // analysis.runs.shape[1])]
