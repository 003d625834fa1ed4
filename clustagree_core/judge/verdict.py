"""Verdicts, flags and status at one alpha."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Floats, Mask, Texts
from clustagree_core.judge.baseline import has_left
from clustagree_core.judge.comparison import Comparison
from clustagree_core.judge.thresholds import is_close_call, threshold

AGREE, DISAGREE, INCONCLUSIVE, NO_STRUCTURE = "agree", "disagree", "inconclusive", "no structure"
MOVED, REGROUPED = "moved", "regrouped"
CORE, BORDERLINE, UNSTABLE, EXCLUDED = "core", "borderline", "unstable", "excluded"

MAX_CHANCE_PASS = 0.05
LEAST_RAND = 0.25  # adjusted Rand index; below it, a pass shows only that the runs are unstable
STABILITY_LIMITS = CORE_STABILITY, UNSTABLE_STABILITY = 0.8, 0.5


@dataclass(frozen=True, kw_only=True, eq=False)
class Verdict:
    comparison: Comparison
    word: str
    threshold: float
    close_call: bool
    local_thresholds: Floats  # for each of the comparison's items
    flags: Texts  # likewise: "", MOVED or REGROUPED
    noise_flags_mean: float  # items flagged when a perturbed run takes the comparison's place
    noise_flags_high: float  # the 95th percentile of the same
    noise_moves_mean: float  # those of them that are flagged as moved

    @property
    def n_flagged(self) -> int:
        return int((self.flags != "").sum())

    @property
    def n_moved(self) -> int:
        return int((self.flags == MOVED).sum())


def reach_verdict(comparison: Comparison, alpha: float, *, structure: bool) -> Verdict:
    baseline, agreement = comparison.baseline, comparison.agreement
    limit = threshold(baseline.overall, alpha)
    chance_pass = float((comparison.shuffled >= limit).mean())
    # Outlying runs can lower the threshold to chance, so use the median if it is reached.
    typical = float(np.median(baseline.overall))
    if agreement.overall >= typical:
        chance_pass = float((comparison.shuffled >= typical).mean())
    if not structure:
        word = NO_STRUCTURE
    elif comparison.has_single_cluster:
        word = INCONCLUSIVE
    elif agreement.overall < limit:
        word = DISAGREE
    elif chance_pass > MAX_CHANCE_PASS or agreement.indices.adjusted_rand < LEAST_RAND:
        word = INCONCLUSIVE
    else:
        word = AGREE

    kept, lost, gained = agreement.local_counts[:, :3].T
    fails = agreement.local < baseline.thresholds[alpha]
    flags = np.where(fails, REGROUPED, "").astype(object)
    flags[fails & has_left(kept, kept + lost, kept + gained)] = MOVED
    return Verdict(
        comparison=comparison,
        word=word,
        threshold=limit,
        close_call=is_close_call(comparison.p_value, alpha, len(baseline.overall)),
        local_thresholds=baseline.thresholds[alpha],
        flags=flags,
        noise_flags_mean=float(baseline.flagged_by_noise[alpha].mean()),
        noise_flags_high=float(np.quantile(baseline.flagged_by_noise[alpha], 0.95)),
        noise_moves_mean=baseline.moved_by_noise[alpha] / len(baseline.overall),
    )


def item_status(
    stability: Floats, eligible: Mask, verdicts: Iterable[Verdict], *, structure: bool
) -> Texts:
    """Not being flagged is not enough for `core`: even random labels leave most items unflagged."""
    core = (stability >= CORE_STABILITY) & eligible
    for verdict in verdicts:
        core[verdict.comparison.items[verdict.flags == MOVED]] = False
    status = np.where(core, CORE, BORDERLINE).astype(object)
    status[(stability < UNSTABLE_STABILITY) | (not structure)] = UNSTABLE
    return status
