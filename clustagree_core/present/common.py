"""What the explanations share: a limit on work, and small pieces of sentences."""

from clustagree_core._support.arrays import Ints
from clustagree_core._support.wording import counted
from clustagree_core.pipeline.analysis import Analysis

MAX_LABELS = 5_000_000  # runs x items that are read for an estimate
MIN_RUNS = 200  # enough for a share to within 0.07, 19 times in 20


def sampled_runs(analysis: Analysis) -> Ints:
    """Runs are independent, so the first are a fair sample."""
    return analysis.runs[: max(MIN_RUNS, MAX_LABELS // analysis.runs.shape[1])]


def runs_phrase(analysis: Analysis, most: int | None = None) -> str:
    used = len(sampled_runs(analysis)[:most])
    return f"the {'first ' if used < len(analysis.runs) else ''}{used:,} runs"


def count_of(analysis: Analysis, count: int) -> str:
    return counted(int(count), analysis.prepared.item)


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    text = f"{share:.0%}"
    return {"0%": "under 1%", "100%": "over 99%"}.get(text, text) if 0 < share < 1 else text
