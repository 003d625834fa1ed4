"""Each reference cluster: how large it is, and how well it holds."""

import numpy as np
import pandas as pd

from clustagree_core.arrays import Ints, Mask
from clustagree_core.explain.common import lasting
from clustagree_core.judge.verdict import BORDERLINE, CORE, UNSTABLE
from clustagree_core.result import Analysis
from clustagree_core.wording import joined

STATUS_ORDER = (CORE, BORDERLINE, UNSTABLE)


def status_ranks(analysis: Analysis) -> Ints:
    """Each item's place in `STATUS_ORDER`. Numbers compare far faster than text."""
    return analysis.remember(_status_ranks)


def is_core(analysis: Analysis) -> Mask:
    core: Mask = status_ranks(analysis) == 0
    return core


def members(analysis: Analysis) -> list[Ints]:
    """The items of each reference cluster, the most stable first."""
    return lasting(analysis, _members)


def cluster_table(analysis: Analysis) -> pd.DataFrame:
    """A row for each reference cluster. Lowest and Highest are of its items' mean agreement."""
    baseline, core = analysis.baseline, is_core(analysis)
    return pd.DataFrame(
        {
            "Cluster": analysis.reference.name_of(cluster),
            "Size": len(items),
            "Core": int(core[items].sum()),
            "Stability": baseline.stability[items].mean(),
            "Mean agreement": baseline.mean_local[items].mean(),
            "Lowest": baseline.mean_local[items].min(),
            "Highest": baseline.mean_local[items].max(),
        }
        for cluster, items in enumerate(members(analysis))
    )


def clusters_sentence(analysis: Analysis) -> str:
    table, items = analysis.remember(cluster_table), analysis.prepared.items
    if not analysis.structure.present:
        return "The data shows no structure, so none of these clusters can be trusted."
    weak = table[table["Core"] <= table["Size"] / 2]
    if weak.empty:
        least = (100 * table["Core"] // table["Size"]).min()
        share = "all" if least == 100 else f"at least {least}%"
        return f"Every cluster is firm: {share} of its {items} are core."
    if len(weak) == len(table):
        return f"No cluster is firm: in each, at most half of the {items} are core."
    firm = len(table) - len(weak)
    return (
        f"{firm} of {len(table)} clusters {'is' if firm == 1 else 'are'} firm, with mostly core "
        f"{items}. Be careful with cluster{'s' * (len(weak) > 1)} {joined(list(weak['Cluster']))}."
    )


def cluster_table_legend(analysis: Analysis) -> str:
    items = analysis.prepared.items
    return (
        f"Core {items} are safe to interpret. Stability is how often a member stays with its "
        "cluster under noise, and agreement how well it keeps its companions (1 is perfect): the "
        "mean over the members, and the lowest and highest of them."
    )


def _status_ranks(analysis: Analysis) -> Ints:
    ranks: Ints = (analysis.status == BORDERLINE) + 2 * (analysis.status == UNSTABLE)
    return ranks


def _members(analysis: Analysis) -> list[Ints]:
    labels = analysis.reference.labels
    order = np.lexsort([-analysis.baseline.stability, labels])
    return np.split(order, np.cumsum(np.bincount(labels))[:-1])
