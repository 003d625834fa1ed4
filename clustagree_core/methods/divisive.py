"""Newman and Girvan's divisive clustering of the neighbour graph, which chooses its own K."""

from dataclasses import replace
from typing import Any

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.methods.base import Method
from clustagree_core.methods.graph import NEIGHBORS, neighbour_graph
from clustagree_core.methods.steps import after_merges

MAX_ITEMS = 500
_MOST_CLUSTERS = MAX_ITEMS // 2  # no graph starts in more pieces, and a label fits in a byte


def divide(network: Any) -> tuple[Ints, Floats]:
    """The partitions met while an igraph graph loses its busiest edges, and their modularity."""
    n = network.vcount()
    if not network.ecount():
        return np.arange(n)[np.newaxis], np.zeros(1)
    merges = np.array(network.community_edge_betweenness(directed=False).merges)
    counts = range(len(merges), max(n - _MOST_CLUSTERS, 0) - 1, -1) or [len(merges)]
    partitions = np.array([after_merges(merges[:count], n) for count in counts])
    return partitions, np.array([network.modularity(labels) for labels in partitions.tolist()])


def modularity_curve(values: Floats, neighbors: int = NEIGHBORS.default) -> tuple[Ints, Floats]:
    """Rising numbers of clusters, from the graph's number of pieces, and the modularity of each."""
    partitions, modularity = divide(neighbour_graph(values, neighbors).as_igraph())
    return partitions.max(axis=1) + 1, modularity


def cluster(values: Floats, k: int, seed: int, neighbors: int) -> Ints:
    graph = neighbour_graph(values, neighbors)
    partitions, modularity = divide(graph.as_igraph())
    labels: Ints = partitions[modularity.argmax()][graph.nodes]
    return labels


DIVISIVE = Method(
    name="divisive",
    title="Divisive",
    summary="Removes the bridges of the neighbour graph one by one, and chooses its own K. Slow.",
    cluster=cluster,
    seconds=lambda n, d, k: 1e-3 + 2e-7 * n**3,
    parameters=(replace(NEIGHBORS, maximum=30),),
    max_items=MAX_ITEMS,
    too_large_advice="Filter the data, or choose spectral clustering, which uses the same graph.",
    chooses_k=True,
    compact=False,
)
