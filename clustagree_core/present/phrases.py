"""Counts and percentages as they are written in sentences."""

from collections.abc import Sequence

from clustagree_core._support.rounding import rounded
from clustagree_core._support.wording import counted
from clustagree_core.interpret.sampled_runs import sampled_runs
from clustagree_core.pipeline.analysis import Analysis


def runs_phrase(analysis: Analysis, most: int | None = None) -> str:
    used = len(sampled_runs(analysis)[:most])
    return f"the {'first ' if used < len(analysis.runs) else ''}{used:,} runs"


def count_of(analysis: Analysis, count: int) -> str:
    return counted(int(count), analysis.prepared.item)


def percent(share: float, limits: Sequence[float] = ()) -> str:
    """A rounded percentage that reads 0%, 100% or one of `limits` only when that is exact."""
    [text] = rounded(share, like=".0%", limits=limits)
    return {"0%": "under 1%", "100%": "over 99%"}.get(text, text) if 0 < share < 1 else text


def verdict_numbers(agreement: float, threshold: float, p: float, alpha: float) -> list[str]:
    """The first three, so that a reader who compares them reaches the verdict that was given."""
    return [*rounded(agreement, threshold), *rounded(p, like=".2g", limits=[alpha])]
