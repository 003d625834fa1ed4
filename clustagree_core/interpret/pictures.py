"""Coordinates for the pictures of a data set: projections, graphs and modularity."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.cache import memoised_on
from clustagree_core._support.hashing import fingerprint
from clustagree_core._support.projections import principal_components
from clustagree_core.methods import parse_method
from clustagree_core.methods.base import Method, MethodChoice
from clustagree_core.methods.divisive import modularity_curve
from clustagree_core.methods.spectral import SPECTRAL, graph_of
from clustagree_core.methods.walk import among, edge_weights, eigenpairs, pieces_of
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.study import Study
from clustagree_core.progress import Progress

MAX_POINTS = 2000
MAX_NODES = 800
MAX_EDGES = 10_000


@dataclass(frozen=True, eq=False)
class Points:
    items: Ints  # those that are drawn, as positions among the analysed items
    places: Floats  # items x 2


@dataclass(frozen=True, eq=False)
class Projection(Points):
    shares: Floats  # of the variance, along each axis

    @property
    def share(self) -> float:
        return float(self.shares.sum())


@dataclass(frozen=True, eq=False)
class Network(Points):
    lines: Floats  # edges x 2 ends x 2 coordinates


@dataclass(frozen=True, eq=False)
class Eigenvector(Points):
    n_pieces: int  # of the graph; only the largest is drawn


@dataclass(frozen=True, eq=False)
class Modularity:
    n_clusters: Ints
    scores: Floats

    @property
    def best(self) -> int:
        return int(self.n_clusters[self.scores.argmax()])


@dataclass(frozen=True, eq=False)
class Work[Picture]:
    """A picture that has yet to be computed."""

    study: Study
    compute: Callable[..., Picture]
    seconds: float
    arguments: tuple[object, ...] = ()

    @property
    def key(self) -> str:
        return fingerprint(self.study.prepared.key, *self.arguments)

    def __call__(self, progress: Progress) -> Picture:
        progress.begin("Working out the picture")
        compute, arguments = self.compute, (self.study.prepared.values, *self.arguments)
        return self.study.workers.call(
            lambda: compute(*arguments), releases_gil=False, seconds=self.seconds
        )


def chosen_or_default(study: Study, *methods: Method) -> MethodChoice:
    """The study's first use of any of `methods`, or else the first of them with its defaults."""
    chosen = map(parse_method, (study.settings.reference, *study.compared_methods))
    return next((c for c in chosen if c.method in methods), MethodChoice(methods[0]))


def projection(study: Study) -> Work[Projection]:
    n, d = study.prepared.values.shape
    return Work(study, _projection, 2e-10 * n * d * min(n, d) + 3e-10 * min(n, d) ** 3)


def network(study: Study, choice: MethodChoice) -> Work[Network]:
    n, d = study.prepared.values.shape
    return Work(study, _network, min(n, MAX_NODES) ** 2 * (1e-6 + 1e-10 * d), (choice,))


def eigenvector(study: Study, choice: MethodChoice) -> Work[Eigenvector]:
    return Work(study, _eigenvector, choice.seconds(study.prepared.values.shape, 2), (choice,))


def modularity(study: Study, choice: MethodChoice) -> Work[Modularity]:
    prepared = study.prepared
    choice.check_size(len(prepared.values), prepared.items)
    return Work(study, _modularity, choice.seconds(prepared.values.shape, 2), (choice,))


@memoised_on("prepared")
def projection_of(analysis: Analysis) -> Projection:
    return _projection(analysis.prepared.values)


@memoised_on("prepared")
def network_of(analysis: Analysis) -> Network:
    return _network(analysis.prepared.values, MethodChoice(SPECTRAL))


def _projection(values: Floats) -> Projection:
    scores, items = principal_components(values, 2), _at_most(MAX_POINTS, len(values))
    return Projection(items, scores[items], scores.var(axis=0) / (values.var(axis=0).sum() or 1))


def _network(values: Floats, choice: MethodChoice) -> Network:
    items = _at_most(MAX_NODES, len(values))
    graph = graph_of(values[items], **MethodChoice(SPECTRAL).options | choice.options)
    # Starting from the principal components keeps the two pictures the same way round.
    start = principal_components(graph.points, 2)
    start *= np.sqrt(len(start)) / (np.ptp(start) or 1)
    places = np.array(graph.as_igraph().layout_fruchterman_reingold(seed=start.tolist()).coords)
    edges = graph.edges[_at_most(MAX_EDGES, len(graph.edges))]
    return Network(items, places[graph.nodes], places[edges])


def _eigenvector(values: Floats, choice: MethodChoice) -> Eigenvector:
    graph = graph_of(values, **choice.options)
    weights = edge_weights(graph, choice.options["beta"])
    pieces = pieces_of(weights)
    by_node = np.full(len(graph.points), np.nan)
    by_node[pieces[0]] = eigenpairs(among(weights, pieces[0]), 1)[1].sum(axis=1)  # 0 for one node
    entries = by_node[graph.nodes]
    order = np.argsort(entries, kind="stable")[: np.isfinite(entries).sum()]
    ranks = _at_most(MAX_POINTS, len(order))
    places = np.column_stack([ranks + 1, entries[order[ranks]]])
    return Eigenvector(order[ranks], places, len(pieces))


def _modularity(values: Floats, choice: MethodChoice) -> Modularity:
    return Modularity(*modularity_curve(values, **choice.options))


def _at_most(count: int, n: int) -> Ints:
    """All of n positions, or always the same random `count` of them."""
    return np.sort(np.random.default_rng(0).permutation(n)[:count])
