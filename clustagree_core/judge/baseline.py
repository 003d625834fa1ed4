"""The null distribution: agreement of the runs with the reference, overall and per item."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask
from clustagree_core.agreement.counts import contingencies, item_counts, overall_counts
from clustagree_core.agreement.measures import Weights, agreement
from clustagree_core.judge.thresholds import fewest_runs, threshold_rank

MOVED_SHARE = 0.25
BLOCK_VALUES = 2**18  # local values held at once, so that memory does not grow with the items


@dataclass(frozen=True, kw_only=True, eq=False)
class Baseline:
    """Scores for one set of items. Fields keyed by alpha have every alpha that the runs allow."""

    weights: Weights
    sizes: Ints  # of the reference clusters
    tables: Ints  # runs x reference clusters x run clusters
    overall: Floats  # for each run
    mean_local: Floats  # for each item
    stability: Floats  # for each item: share of runs with more than half of its cluster
    thresholds: dict[float, Floats]  # for each item
    flagged_by_noise: dict[float, Ints]  # for each run: items below their threshold
    moved_by_noise: dict[float, int]  # summed over runs: flagged items that also left their cluster
    at_or_below: Ints  # comparisons x items: count of runs at or below the observed local agreement

    def local_values(self, cluster: int, run_labels: Ints) -> Floats:
        """One item's local agreement in every run, from its reference cluster and run labels."""
        by_run_cluster = self.local_table(self.tables.sum(axis=1), cluster)
        return by_run_cluster[np.arange(len(run_labels)), run_labels.astype(int) + 1]

    def local_table(self, run_sizes: Ints, cluster: int) -> Floats:
        """Runs x run clusters: the local agreement of an item of `cluster` that lands there."""
        shared, run_sizes = _with_lone(self.tables[:, cluster], 1), _with_lone(run_sizes, 1)
        sizes = int(self.sizes[cluster]), run_sizes.astype(np.int64), int(self.sizes.sum())
        return agreement(item_counts(shared, *sizes), self.weights)


def overall_agreement(reference: Ints, runs: Ints, weights: Weights) -> Floats:
    return agreement(
        overall_counts(contingencies(reference, runs), np.bincount(reference)), weights
    )


def has_left(shared: Ints, size: Ints | int, other_size: Ints) -> Mask:
    """Whether an item keeps little of its cluster, and is now alone or among strangers.

    A finer class within the cluster has not left it.
    """
    strangers, companions = other_size - shared, other_size - 1.0
    return np.asarray((shared < MOVED_SHARE * size) & (strangers >= MOVED_SHARE * companions))


def score_runs(
    reference: Ints,
    runs: Ints,
    weights: Weights,
    alphas: Iterable[float],
    observed: Sequence[Floats] = (),
) -> Baseline:
    """`observed` holds the local agreement of each comparison that is to get p-values."""
    n_runs, n_items = runs.shape
    tables = contingencies(reference, runs)
    sizes, run_sizes = np.bincount(reference), tables.sum(axis=1)
    ranks = {a: threshold_rank(a, n_runs) for a in alphas if n_runs >= fewest_runs(a)}
    deepest = max(ranks.values(), default=1)
    scores = Baseline(
        weights=weights,
        sizes=sizes,
        tables=tables,
        overall=agreement(overall_counts(tables, sizes), weights),
        mean_local=np.empty(n_items),
        stability=np.empty(n_items),
        thresholds={alpha: np.empty(n_items) for alpha in ranks},
        flagged_by_noise={alpha: np.zeros(n_runs, np.int64) for alpha in ranks},
        moved_by_noise=dict.fromkeys(ranks, 0),
        at_or_below=np.empty((len(observed), n_items), np.int64),
    )
    run_offsets = np.arange(n_runs) * (tables.shape[2] + 1) + 1
    block = max(1, BLOCK_VALUES // n_runs)
    for cluster in np.unique(reference):
        members = np.flatnonzero(reference == cluster)
        # Within a reference cluster, an item's score depends only on which run cluster it is in.
        local_table = scores.local_table(run_sizes, cluster).ravel()
        stays_table = _with_lone(tables[:, cluster] > len(members) / 2, False).ravel()
        leaves_table = has_left(tables[:, cluster], len(members), run_sizes)
        leaves_table = _with_lone(leaves_table, True).ravel()
        for start in range(0, len(members), block):
            items = members[start : start + block]
            cells = np.add(runs[:, items].T, run_offsets, order="C")
            local = local_table.take(cells)  # items x runs
            scores.mean_local[items] = local.mean(axis=1)
            scores.stability[items] = _count_true(stays_table.take(cells), axis=1) / n_runs
            for row, values in enumerate(observed):
                scores.at_or_below[row, items] = _count_true(local <= values[items, None], axis=1)
            lowest = np.sort(np.partition(local, deepest - 1, axis=1)[:, :deepest], axis=1)
            leaves = leaves_table.take(cells)
            for alpha, rank in ranks.items():
                fails = local < lowest[:, [rank - 1]]
                scores.thresholds[alpha][items] = lowest[:, rank - 1]
                scores.flagged_by_noise[alpha] += _count_true(fails, axis=0)
                scores.moved_by_noise[alpha] += int(np.count_nonzero(fails & leaves))
    return scores


def _with_lone(by_run_cluster: Any, value: int) -> Any:
    """Prepend a column for items that a run leaves unclustered."""
    return np.insert(by_run_cluster, 0, value, axis=1)


def _count_true(mask: Mask, axis: int) -> Ints:
    counts: Ints = mask.view(np.uint8).sum(axis=axis, dtype=np.min_scalar_type(mask.shape[axis]))
    return counts
