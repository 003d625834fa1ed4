"""The subset of runs that pairwise estimates use, to limit their cost."""

from clustagree_core._support.arrays import Ints
from clustagree_core.pipeline.analysis import Analysis

MAX_LABELS = 5_000_000  # runs x items that are read for an estimate
MIN_RUNS = 200  # enough for a share to within 0.07, 19 times in 20


def sampled_runs(analysis: Analysis) -> Ints:
    """Runs are independent, so the first are a fair sample."""
    return analysis.runs[: max(MIN_RUNS, MAX_LABELS // analysis.runs.shape[1])]
