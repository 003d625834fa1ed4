"""How another clustering splits and merges the reference's clusters."""

import numpy as np

from clustagree_core._support.arrays import Ints
from clustagree_core._support.wording import joined
from clustagree_core.interpret.differences import crossings, has_partial_labels
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.phrases import count_of

PART_SHARE = 0.2  # of a cluster, to count as one of the parts that it splits into
WHOLE_SHARE = 0.8
_NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five"}


def split_sentences(analysis: Analysis, name: str) -> list[str]:
    """Merges, then splits and losses, then what stays. Every reference cluster is mentioned."""
    table, other = crossings(analysis, name), analysis.compared[name]
    sizes, under = table.sum(axis=1), f"under {other.title}"
    sentences, merged = [], set[int]()
    for target in other.clusters:
        sources = np.flatnonzero(table[:, target] > sizes / 2).tolist()
        if len(sources) > 1:
            merged.update(sources)
            wholly = (table[sources, target] >= WHOLE_SHARE * sizes[sources]).all()
            sentences.append(
                f"{_clusters(analysis, sources)} {'merge' if wholly else 'partly merge'} {under}: "
                f"{table[sources, target].sum():,} "
                f"of their {_counted(analysis, name, int(sizes[sources].sum()))} share "
                f"{other.place_of(target)}."
            )
    whole = []
    for cluster in np.flatnonzero(sizes).tolist():
        if change := _change(analysis, name, table[cluster]):
            sentences.append(f"{_clusters(analysis, [cluster])} {change}.")
        elif cluster not in merged:
            whole.append(cluster)
    if whole:
        kept, verb = table[whole].max(axis=1).sum(), "stays" if len(whole) == 1 else "each stay"
        sentences.append(
            f"{_clusters(analysis, whole)} {verb} largely intact {under} "
            f"({kept:,} of {_counted(analysis, name, int(sizes[whole].sum()))})."
        )
    if absent := np.flatnonzero(sizes == 0).tolist():
        verb = "has" if len(absent) == 1 else "have"
        sentences.append(f"{_clusters(analysis, absent)} {verb} no labels {under}.")
    return sentences


def flow_legend(analysis: Analysis) -> str:
    return (
        f"Each ribbon carries {analysis.prepared.items} from a cluster of "
        f"{analysis.reference.title} (left) to where the comparison puts them (right), and is as "
        "wide as their number. A fork is a split, and ribbons that join are a merge."
        + (" Those without a label are left out." if has_partial_labels(analysis) else "")
    )


def _change(analysis: Analysis, name: str, row: Ints) -> str:
    """What happens to one cluster, or nothing if it stays together."""
    other = analysis.compared[name]
    size, under = int(row.sum()), f"under {other.title}"
    largest_first = np.argsort(-row, kind="stable")
    parts = largest_first[row[largest_first] >= max(2, PART_SHARE * size)].tolist()
    kept, total = int(row.max()), _counted(analysis, name, size)
    if len(parts) > 1:
        where = joined([f"{row[part]:,} go to {other.place_of(part)}" for part in parts])
        return f"splits in {_NUMBERS[len(parts)]} {under}: of {total}, {where}"
    if kept >= WHOLE_SHARE * size:
        return ""
    if kept > size / 2:
        return f"loses {size - kept:,} of its {total} {under}"
    return f"scatters {under}: of {total}, the largest part has {kept:,}"


def _clusters(analysis: Analysis, clusters: list[int]) -> str:
    names = [analysis.reference.name_of(cluster) for cluster in clusters]
    return f"Cluster{'s' * (len(names) > 1)} {joined(names)}"


def _counted(analysis: Analysis, name: str, count: int) -> str:
    partial = len(analysis.verdicts[name].comparison.items) < analysis.n_items
    return count_of(analysis, count).replace(" ", " labelled " if partial else " ")
