"""Spectral clustering by the random walk over a neighbour graph, as in Beverly (2004)."""

from typing import Any

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.errors import InputError
from clustagree_core.methods.base import Method, Parameter
from clustagree_core.methods.cuts import multicut, recursive
from clustagree_core.methods.graph import NEIGHBORS, Graph, neighbour_graph, threshold_graph
from clustagree_core.methods.steps import kmeans_step, without_gaps
from clustagree_core.methods.walk import edge_weights, pieces_of


def graph_of(values: Floats, graph: str, neighbors: int, radius: float | None, **_: Any) -> Graph:
    if graph == "threshold" or radius is not None:
        return threshold_graph(values, neighbors, radius)
    return neighbour_graph(values, neighbors)


def cluster(
    values: Floats, k: int, seed: int, *, split: str, beta: float | None, **shape: Any
) -> Ints:
    graph = graph_of(values, **shape)
    weights, k = edge_weights(graph, beta), min(k, len(graph.points))
    pieces = _without_strays(pieces_of(weights), k, shape["neighbors"])
    if len(pieces) >= k:
        parts = _grouped(graph.points, pieces, k, seed)
    elif split == "multicut":
        parts = multicut(weights, pieces, k, seed)
    else:
        parts = recursive(weights, pieces, k)
    return _labels_of(graph.points, parts)[graph.nodes]


def check(values: Floats, radius: float | None, **options: Any) -> None:
    if radius is None:
        return
    graph = graph_of(values, radius=radius, **options)
    if 2 * len(np.unique(graph.edges)) < len(graph.points):
        typical = np.median(neighbour_graph(values, options["neighbors"]).lengths)
        raise InputError(
            f"A radius of {radius:g} leaves most profiles with no neighbour. Neighbours are about "
            f"{typical:.3g} apart: choose a larger radius, or leave it empty."
        )


def _without_strays(pieces: list[Ints], k: int, neighbors: int) -> list[Ints]:
    """A threshold strands outliers in tiny pieces, each of which would use up a cluster."""
    tiny = np.clip(sum(map(len, pieces)) // (10 * k), 1, neighbors)
    kept = [piece for piece in pieces if len(piece) > tiny]
    return kept if sum(map(len, kept)) >= k else pieces


def _grouped(points: Floats, pieces: list[Ints], k: int, seed: int) -> list[Ints]:
    """Any grouping of whole pieces cuts no edge, so put together those with similar means."""
    if len(pieces) == k:
        return pieces
    sizes = np.array(list(map(len, pieces)))
    means = np.repeat([points[piece].mean(axis=0) for piece in pieces], sizes, axis=0)
    labels = np.repeat(kmeans_step(means, k, seed)[sizes.cumsum() - 1], sizes)
    return [np.concatenate(pieces)[labels == label] for label in np.unique(labels)]


def _labels_of(points: Floats, parts: list[Ints]) -> Ints:
    """Nodes in no part follow the nearest that is in one."""
    labels = np.full(len(points), -1)
    for label, part in enumerate(parts):
        labels[part] = label
    if (strays := labels < 0).any():
        from sklearn.metrics import pairwise_distances_argmin

        labels[strays] = labels[~strays][pairwise_distances_argmin(points[strays], points[~strays])]
    return without_gaps(labels)


SPECTRAL = Method(
    name="spectral",
    title="Spectral",
    summary="Cuts the graph of nearest neighbours where it is thinnest. Clusters can be any shape.",
    cluster=cluster,
    check=check,
    compact=False,
    seconds=lambda n, d, k: 1e-3 + n * (1.5e-6 * (k + 6) + 1e-8 * d) + 2e-11 * n * n * (d + 8),
    parameters=(
        NEIGHBORS,
        Parameter(
            name="split",
            title="Split",
            help="multicut finds all clusters at once; recursive halves one cluster at a time.",
            default="multicut",
            choices=("multicut", "recursive"),
        ),
        Parameter(
            name="graph",
            title="Graph",
            help="Join each item to its nearest neighbours, or to all within a threshold distance.",
            default="neighbors",
            choices=("neighbors", "threshold"),
        ),
        Parameter(
            name="radius",
            title="Threshold distance",
            help="Setting it chooses the threshold graph. By default, the distance within which "
            "nine items in ten have the chosen number of neighbours.",
            kind=float,
            minimum=0,
        ),
        Parameter(
            name="beta",
            title="Beta",
            help="An edge weighs exp(−beta × its length). By default 1 / the median length.",
            kind=float,
            minimum=0,
        ),
    ),
)
