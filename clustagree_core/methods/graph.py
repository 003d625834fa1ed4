"""The neighbour graph on which spectral, Leiden and divisive clustering work."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.methods.base import Parameter

NEIGHBORS = Parameter(
    name="neighbors",
    title="Neighbours",
    help="Each item is joined to this many of the most similar. Fewer bring out smaller groups.",
    default=10,
    maximum=100,
)
MAX_WITHIN_RADIUS = 100  # keeps the graph sparse whatever the radius
_RADIUS_QUANTILE = 0.9
_GENERATOR_LOCK = threading.Lock()


@dataclass(frozen=True, eq=False)
class Graph:
    """Equal items share a node. Otherwise they would use up each other's neighbours."""

    nodes: Ints  # each item's node
    points: Floats  # nodes x features
    edges: Ints  # edges x 2, each edge once
    lengths: Floats

    def as_igraph(self) -> Any:
        import igraph

        return igraph.Graph(len(self.points), self.edges.tolist())


@contextmanager
def seeded_igraph(seed: int) -> Iterator[None]:
    """igraph has one generator for the whole process, so threads take turns to lend it theirs."""
    import igraph

    with _GENERATOR_LOCK:
        igraph.set_random_number_generator(random.Random(seed))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)  # its default


def neighbour_graph(values: Floats, neighbors: int) -> Graph:
    """Joins two items when either is among the other's nearest."""
    nodes, points = _distinct(values)
    return _joined(nodes, points, *_nearest(points, neighbors), np.inf)


def threshold_graph(values: Floats, neighbors: int, radius: float | None) -> Graph:
    """Joins items within `radius`: by default, where nine in ten have `neighbors` neighbours."""
    nodes, points = _distinct(values)
    others, lengths = _nearest(points, MAX_WITHIN_RADIUS)
    if radius is None:
        reach = lengths[:, :neighbors].max(axis=1, initial=0)
        radius = float(np.quantile(reach, _RADIUS_QUANTILE))
    return _joined(nodes, points, others, lengths, radius)


def _distinct(values: Floats) -> tuple[Ints, Floats]:
    rows = np.ascontiguousarray(values, np.float32) + np.float32(0)  # -0 becomes 0
    whole_rows = rows.view(f"V{rows[0].nbytes}").ravel()
    _, first, inverse = np.unique(whole_rows, return_index=True, return_inverse=True)
    kept, nodes = np.unique(first[inverse], return_inverse=True)  # in the items' own order
    return nodes, rows[kept]


def _nearest(points: Floats, count: int) -> tuple[Ints, Floats]:
    from clustagree_core.kernels.distances import nearest_neighbours

    if len(points) == 1:
        return np.empty((1, 0), int), np.empty((1, 0))
    return nearest_neighbours(points, min(count, len(points) - 1))


def _joined(nodes: Ints, points: Floats, others: Ints, lengths: Floats, radius: float) -> Graph:
    near, n = lengths <= radius, len(points)
    own, other = np.nonzero(near)[0], others[near]
    codes = np.minimum(own, other) * n + np.maximum(own, other)
    codes, once = np.unique(codes, return_index=True)
    return Graph(nodes, points, np.column_stack(np.divmod(codes, n)), lengths[near][once])
