"""Leiden communities of the neighbour graph, by modularity, at a given resolution or number."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.agreement.matching import cluster_means
from clustagree_core.errors import InputError
from clustagree_core.methods.base import Method, Parameter
from clustagree_core.methods.graph import NEIGHBORS, Graph, neighbour_graph, seeded_igraph
from clustagree_core.methods.steps import kmeans_step, without_gaps

MOST_CLUSTERS = 255  # a label is stored in one byte
_SEARCH_STEPS = 12
_NARROWEST = 1.05  # closer resolutions differ by little more than chance
_UNTIL_STABLE = -1


def cluster(values: Floats, k: int, seed: int, neighbors: int, resolution: float | None) -> Ints:
    graph = neighbour_graph(values, neighbors)
    labels = _communities(graph, k, seed, resolution)
    if (found := labels.max() + 1) > MOST_CLUSTERS:
        raise InputError(
            f"Leiden found {found:,} clusters, and the limit is {MOST_CLUSTERS}. "
            "Choose a lower resolution or more neighbours."
        )
    return labels[graph.nodes]


def cluster_copy(
    values: Floats, k: int, seed: int, neighbors: int, resolution: float | None
) -> Ints:
    """One copy that passes the limit must not end all the runs."""
    graph = neighbour_graph(values, neighbors)
    labels = _communities(graph, k, seed, resolution)
    return merged(graph, labels, MOST_CLUSTERS, seed)[graph.nodes]


def for_runs(shape: tuple[int, ...], starts: int) -> Callable[..., Ints]:
    return cluster_copy


def _communities(graph: Graph, k: int, seed: int, resolution: float | None) -> Ints:
    network = graph.as_igraph()
    with seeded_igraph(seed):
        if resolution is not None:
            return _leiden(network, resolution, _UNTIL_STABLE)
        labels = _at_least(network, min(k, network.vcount()))
    return merged(graph, labels, k, seed)


def _leiden(network: Any, resolution: float, iterations: int, start: Ints | None = None) -> Ints:
    found = network.community_leiden(
        "modularity",
        resolution=resolution,
        n_iterations=iterations,
        initial_membership=None if start is None else start.tolist(),
    )
    return np.array(found.membership)


def _at_least(network: Any, k: int) -> Ints:
    """K communities if the search meets a resolution that gives them, or else a few more."""
    pieces = np.array(network.connected_components().membership)
    if pieces.max() + 1 >= k:
        return pieces
    low, high, resolution = 0.0, math.inf, k / 16
    above: Ints = np.arange(network.vcount())
    for _ in range(_SEARCH_STEPS):
        labels = _leiden(network, resolution, 2)  # enough to tell a wrong resolution
        if labels.max() + 1 == k:
            labels = _leiden(network, resolution, _UNTIL_STABLE, labels)
        found = int(labels.max()) + 1
        if found == k:
            return labels
        if found < k:
            low = resolution
        else:
            high, above = resolution, labels
        if high < low * _NARROWEST:
            break
        if low and high < math.inf:
            resolution = math.sqrt(low * high)
        else:
            resolution *= 2 if low else min(k / found, 0.5)
    stable = _leiden(network, min(high, resolution * 2), _UNTIL_STABLE, above)
    return stable if stable.max() + 1 >= k else above


def merged(graph: Graph, labels: Ints, k: int, seed: int) -> Ints:
    """At most K clusters, by joining first the pair that a falling resolution would join first."""
    count = int(labels.max()) + 1
    if count <= k:
        return labels
    links, owners = np.zeros((count, count)), np.arange(count)
    np.add.at(links, tuple(labels[graph.edges].T), 1)
    links += links.T
    for _ in range(count - k):
        degrees = links.sum(axis=1).clip(1)
        pull = np.triu(links / np.outer(degrees, degrees), 1)
        if not pull.any():  # only whole pieces are left, so group those with similar means
            labels = without_gaps(owners[labels])
            return kmeans_step(cluster_means(graph.points, labels)[labels], k, seed)
        kept, gone = divmod(int(pull.argmax()), count)
        links[kept] += links[gone]
        links[:, kept] += links[:, gone]
        links[gone] = links[:, gone] = 0
        owners[owners == gone] = kept
    return without_gaps(owners[labels])


def seconds(n: int, d: int, k: int) -> float:
    return 5e-4 + n * (2.5e-6 * n ** (1 / 3) + 1e-8 * d) + n * n * (8e-9 + 2e-11 * d)


LEIDEN = Method(
    name="leiden",
    title="Leiden",
    summary="Finds communities in the graph of nearest neighbours. Clusters can be any shape.",
    cluster=cluster,
    for_runs=for_runs,
    seconds=seconds,
    replaces_k="resolution",
    compact=False,
    parameters=(
        NEIGHBORS,
        Parameter(
            name="resolution",
            title="Resolution",
            help="Higher values give more clusters, and K is then ignored. Leave empty to search "
            "for a resolution that gives K.",
            kind=float,
            minimum=0.001,
            maximum=100,
        ),
    ),
)
