"""Groups that methods agree on (Swift et al. 2004), and that runs do (Monti et al. 2003)."""

import math
from collections import Counter
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.cache import memoised, memoised_on
from clustagree_core._support.wording import counted
from clustagree_core.agreement.counts import contingencies
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.interpret.voting import MIN_SIZE, Groups, agreed_groups
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.present.clusters import is_core, members
from clustagree_core.present.common import percent, runs_phrase, sampled_runs
from clustagree_core.present.differences import has_partial_labels
from clustagree_core.present.overviews import MAX_PANELS

MAX_GROUPS = 120
_BLOCK_CELLS = 2**20


@dataclass(frozen=True, eq=False)
class Consensus:
    groups: list[Ints]  # items that are drawn as one
    together: Floats  # groups x groups: the share of runs and pairs in one cluster


def votes_needed(analysis: Analysis) -> int:
    return math.ceil(analysis.settings.share * len(analysis.clusterings) - 1e-9)


def share_choices(analysis: Analysis) -> dict[float, str]:
    """A value of the setting `share` for each majority, and the present one."""
    count = len(analysis.clusterings)
    shares = {needed: needed / count for needed in range(count // 2 + 1, count + 1)}
    shares[votes_needed(analysis)] = analysis.settings.share
    return {shares[needed]: f"{needed} of {count}" for needed in sorted(shares)}


@memoised
def robust_clusters(analysis: Analysis) -> Clustering:
    """Each is named after its reference cluster: 3, or 3a and 3b when that holds two."""
    return _robust_clusters(analysis)


def robust_parents(analysis: Analysis) -> dict[int, int]:
    """Each robust cluster's reference cluster, in the order of their names."""
    return dict(sorted(_groups(analysis).parents.items(), key=lambda pair: pair[1]))


@memoised
def robust_table(analysis: Analysis) -> pd.DataFrame:
    """A row for each robust cluster, and a last one for the items in none."""
    robust, core = robust_clusters(analysis), is_core(analysis)
    rows = []
    for cluster in [*robust_parents(analysis), UNLABELLED]:
        if len(items := np.flatnonzero(robust.labels == cluster)):
            name, stability = robust.name_of(cluster), analysis.baseline.stability[items].mean()
            rows.append((name or "unassigned", len(items), int(core[items].sum()), stability))
    return pd.DataFrame(rows, columns=["Robust cluster", "Size", "Core", "Stability"])


def robust_items(analysis: Analysis) -> pd.DataFrame:
    robust = robust_clusters(analysis)
    names = robust.item_names() if robust.clusters else ""
    return pd.DataFrame({"id": analysis.prepared.ids, "robust_cluster": names})


def robust_sentence(analysis: Analysis) -> str:
    if not analysis.compared:
        return "Robust clusters need a second clustering to compare with the reference."
    robust, count, needed = (
        robust_clusters(analysis),
        len(analysis.clusterings),
        votes_needed(analysis),
    )
    everyone = "Both" if count == 2 else f"All {count}"
    who = everyone if needed == count else f"At least {needed} of the {count}"
    total, left = len(robust.labels), int((robust.labels == UNLABELLED).sum())
    return (
        f"{who} clusterings agree on {counted(len(robust.clusters), 'robust cluster')}, with "
        f"{total - left:,} of {total:,} {analysis.prepared.items}"
        + (f"; {left:,} {'is' if left == 1 else 'are'} left unassigned." if left else ".")
        + ("" if analysis.structure.present else " But the data shows no structure.")
    )


def robust_legend(analysis: Analysis) -> str:
    items = analysis.prepared.items
    abstaining = f" A clustering has no vote on {items} that it does not label."
    return (
        f"A robust cluster has at least {MIN_SIZE} {items} and a tenth of the reference cluster "
        "that it is named after. Parts of one cluster get letters."
        + (abstaining if has_partial_labels(analysis) else "")
    )


def robust_profiles_legend(analysis: Analysis) -> str:
    many = len(robust_clusters(analysis).clusters) > MAX_PANELS
    return (
        f"The mean of each {f'of the first {MAX_PANELS}' if many else 'robust cluster'}, and the "
        f"band that holds 80% of its {analysis.prepared.items}."
    )


def consensus(analysis: Analysis) -> Consensus:
    """The consensus matrix by cluster and stability, averaged over groups of neighbours."""
    return _consensus(analysis)


def consensus_of(groups: list[Ints], runs: Ints) -> Consensus:
    group_of = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    tables = contingencies(group_of, runs.take(np.concatenate(groups), axis=1))
    return Consensus(groups, share_together(tables, np.bincount(group_of)))


def share_together(tables: Ints, sizes: Ints) -> Floats:
    """From runs x groups x run clusters. Pairs are of two items, if a group has two."""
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


def consensus_sentence(analysis: Analysis) -> str:
    together, name_of = _between_clusters(analysis), analysis.reference.name_of
    sizes = np.bincount(analysis.reference.labels)
    pairs = sizes * (sizes - 1)
    within = float(together.diagonal() @ pairs / max(1, pairs.sum()))
    text = (
        f"Two {analysis.prepared.items} of one cluster stay together in {percent(within)} of runs."
    )
    first, second = divmod(int(np.triu(together, 1).argmax()), len(together))
    if first == second:
        return f"{text} No two clusters ever mix."
    return (
        f"{text} Clusters {name_of(first)} and {name_of(second)} mix most "
        f"({percent(together[first, second])})."
    )


def consensus_legend(analysis: Analysis) -> str:
    items, largest = analysis.prepared.items, max(map(len, consensus(analysis).groups))
    return (
        f"How often two {items} share a cluster in {runs_phrase(analysis)}, by cluster and with "
        "the most stable first. A stable cluster is a solid square; colour outside the squares "
        "shows clusters that mix."
        + (f" Each row and column is the mean of up to {largest:,} {items}." if largest > 1 else "")
    )


def _groups(analysis: Analysis) -> Groups:
    return _vote(analysis, analysis.settings.share)


@memoised_on("scores")
def _vote(analysis: Analysis, share: float) -> Groups:
    return agreed_groups(np.column_stack([each.labels for each in analysis.clusterings]), share)


@memoised
def _robust_clusters(analysis: Analysis) -> Clustering:
    groups, given = _groups(analysis), analysis.reference.cluster_names
    parts, seen, names = Counter(groups.parents.values()), Counter[int](), {}
    for cluster, parent in groups.parents.items():
        letter = ascii_lowercase[seen[parent]] if parts[parent] > 1 else ""
        seen[parent] += 1
        names[cluster] = f"{parent + 1}{letter}" + (
            f" ({given[parent]})" if parent in given else ""
        )
    return Clustering(
        name="robust",
        title="Robust clusters",
        labels=groups.labels,
        cluster_names=names,
        outside=True,  # so that the names stand by themselves
    )


@memoised_on("scores")
def _consensus(analysis: Analysis) -> Consensus:
    size = math.ceil(analysis.n_items / MAX_GROUPS)
    pieces = [np.array_split(items, math.ceil(len(items) / size)) for items in members(analysis)]
    return consensus_of([group for groups in pieces for group in groups], sampled_runs(analysis))


@memoised_on("scores")
def _between_clusters(analysis: Analysis) -> Floats:
    return share_together(analysis.baseline.tables, analysis.baseline.sizes)
