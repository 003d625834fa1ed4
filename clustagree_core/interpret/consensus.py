"""The consensus matrix (Monti et al. 2003): how often items share a cluster in the runs."""

import math
from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.cache import memoised_on
from clustagree_core.agreement.counts import contingencies
from clustagree_core.interpret.members import members
from clustagree_core.interpret.sampled_runs import sampled_runs
from clustagree_core.pipeline.analysis import Analysis

MAX_GROUPS = 120
MAX_LIST_RUNS = 1000
_BLOCK_CELLS = 2**20


@dataclass(frozen=True, eq=False)
class Consensus:
    groups: list[Ints]  # items that are averaged into one row and column
    together: Floats  # groups x groups: how often a pair of their items shares a cluster


@memoised_on("scores")
def consensus_matrix(analysis: Analysis) -> Consensus:
    """The consensus matrix ordered by cluster and stability, averaged over adjacent items."""
    size = math.ceil(analysis.n_items / MAX_GROUPS)
    pieces = [np.array_split(items, math.ceil(len(items) / size)) for items in members(analysis)]
    return consensus_of([group for groups in pieces for group in groups], sampled_runs(analysis))


@memoised_on("scores")
def cluster_consensus(analysis: Analysis) -> Floats:
    """The consensus matrix averaged over the reference clusters, from all runs."""
    return share_together(analysis.baseline.tables, analysis.baseline.sizes)


def list_cohesion(analysis: Analysis, items: Ints) -> tuple[float, float]:
    """How often two of these items share a cluster, and how often any two items do."""
    runs = sampled_runs(analysis)[:MAX_LIST_RUNS]
    own = consensus_of([items], runs).together.item()
    as_one = analysis.baseline.tables[: len(runs)].sum(axis=1, keepdims=True)
    return own, share_together(as_one, np.array([analysis.n_items])).item()


def consensus_of(groups: list[Ints], runs: Ints) -> Consensus:
    group_of = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    tables = contingencies(group_of, runs.take(np.concatenate(groups), axis=1))
    return Consensus(groups, share_together(tables, np.bincount(group_of)))


def share_together(tables: Ints, sizes: Ints) -> Floats:
    """Mean consensus between groups, from contingency tables (runs x groups x run clusters).

    An item is not paired with itself, unless it is alone in its group.
    """
    block = max(1, _BLOCK_CELLS // max(tables[0].size, 1))
    pairs = np.zeros((len(sizes), len(sizes)))
    for start in range(0, len(tables), block):
        counts = tables[start : start + block].transpose(1, 0, 2).astype(float, order="C")
        counts = counts.reshape(len(sizes), -1)
        pairs += counts @ counts.T
    clustered = tables.sum(axis=(0, 2), dtype=float)
    met, possible = (
        np.diag(np.where(sizes > 1, with_itself, 0)) for with_itself in (clustered, sizes)
    )
    shares: Floats = (pairs - met) / len(tables) / (np.outer(sizes, sizes) - possible)
    return shares
