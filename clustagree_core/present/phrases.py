"""Counts and percentages as they are written in sentences."""

from clustagree_core._support.wording import counted
from clustagree_core.interpret.sampled_runs import sampled_runs
from clustagree_core.pipeline.analysis import Analysis


def runs_phrase(analysis: Analysis, most: int | None = None) -> str:
    used = len(sampled_runs(analysis)[:most])
    return f"the {'first ' if used < len(analysis.runs) else ''}{used:,} runs"


def count_of(analysis: Analysis, count: int) -> str:
    return counted(int(count), analysis.prepared.item)


def percent(share: float) -> str:
    """A rounded percentage that reads 0% or 100% only when that is exact."""
    text = f"{share:.0%}"
    return {"0%": "under 1%", "100%": "over 99%"}.get(text, text) if 0 < share < 1 else text
