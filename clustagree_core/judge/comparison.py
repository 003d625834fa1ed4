"""Every score of an analysis that does not depend on alpha."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.agreement.measures import pair_weights
from clustagree_core.agreement.pairwise import Agreement, measure_agreement
from clustagree_core.judge.baseline import Baseline, overall_agreement, score_runs
from clustagree_core.judge.thresholds import p_value

SHUFFLES = 200


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison:
    """One clustering against the reference, on the items that it labels."""

    items: Ints  # their positions among the analysed items; arrays below follow this
    agreement: Agreement
    baseline: Baseline  # on the same items
    p_value: float
    local_p_values: Floats
    shuffled: Floats  # overall agreement under random permutations of its labels
    misclassified: Ints  # positions of items outside the best one-to-one matching

    @property
    def has_single_cluster(self) -> bool:
        """Whether the reference or the comparison has only one cluster."""
        return any(np.count_nonzero(self.agreement.table.sum(axis)) == 1 for axis in (0, 1))


@dataclass(frozen=True, eq=False)
class Scores:
    baseline: Baseline  # on all items
    comparisons: tuple[Comparison, ...]


def score(
    reference: Ints,
    others: Sequence[Ints],
    runs: Ints,
    *,
    weights: str | Sequence[float],
    alphas: Iterable[float],
    seed: int,
) -> Scores:
    """Score the runs and `others`, which must be numbered to match the reference.

    Comparisons that label the same items share one pass over the runs.
    """
    everything = np.arange(len(reference)).tobytes()
    by_items: defaultdict[bytes, list[int]] = defaultdict(list, {everything: []})
    for position, labels in enumerate(others):
        by_items[np.flatnonzero(labels != UNLABELLED).tobytes()].append(position)

    baselines, comparisons = {}, {}
    for key, positions in by_items.items():
        items = np.frombuffer(key, np.intp)
        own = reference[items]
        agreements = [measure_agreement(own, others[at][items], weights) for at in positions]
        baselines[key] = baseline = score_runs(
            own,
            runs if key == everything else runs[:, items],
            pair_weights(own, weights),
            alphas,
            [agreement.local for agreement in agreements],
        )
        for at, agreement, below in zip(positions, agreements, baseline.at_or_below, strict=True):
            labels = others[at][items]
            comparisons[at] = Comparison(
                items=items,
                agreement=agreement,
                baseline=baseline,
                p_value=p_value(int((baseline.overall <= agreement.overall).sum()), len(runs)),
                local_p_values=p_value(below, len(runs)),
                shuffled=overall_agreement(own, _shuffles(labels, seed), baseline.weights),
                misclassified=items[labels != own],
            )
    return Scores(baselines[everything], tuple(comparisons[at] for at in range(len(others))))


def overall_p_values(
    reference: Ints, others: Sequence[Ints], runs: Ints, weights: str | Sequence[float]
) -> list[float]:
    """Those of `score`, without the work for each item."""
    found, known = [], dict[bytes, Floats]()
    for labels in others:
        both = (labels != UNLABELLED) & (reference != UNLABELLED)
        own, weighting = reference[both], pair_weights(reference[both], weights)
        if (key := both.tobytes()) not in known:
            known[key] = overall_agreement(own, runs if both.all() else runs[:, both], weighting)
        observed = measure_agreement(own, labels[both], weights).overall
        found.append(p_value(int((known[key] <= observed).sum()), len(runs)))
    return found


def _shuffles(labels: Ints, seed: int) -> Ints:
    copies = np.tile(labels.astype(np.uint16), (SHUFFLES, 1))
    return np.random.default_rng([seed, 5]).permuted(copies, axis=1, out=copies)
