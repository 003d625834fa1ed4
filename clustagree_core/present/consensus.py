"""The sentence and the legend of the consensus map."""

import numpy as np

from clustagree_core.interpret.consensus import cluster_consensus, consensus_matrix
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.phrases import percent, runs_phrase


def consensus_sentence(analysis: Analysis) -> str:
    together, name_of = cluster_consensus(analysis), analysis.reference.name_of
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
    items, largest = analysis.prepared.items, max(map(len, consensus_matrix(analysis).groups))
    return (
        f"How often two {items} share a cluster in {runs_phrase(analysis)}, by cluster and with "
        "the most stable first. A stable cluster is a solid square; colour outside the squares "
        "shows clusters that mix."
        + (f" Each row and column is the mean of up to {largest:,} {items}." if largest > 1 else "")
    )
