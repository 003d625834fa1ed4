"""Agglomerative clustering, with the results of R's `hclust` and `cutree`."""

from functools import partial

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.projections import narrowed
from clustagree_core.methods.base import Method, Parameter
from clustagree_core.methods.steps import after_merges


def ward(values: Floats, k: int, seed: int) -> Ints:
    from clustagree_core.kernels.ward import ward_merges

    pairs, costs = ward_merges(narrowed(values))
    order, n = np.argsort(costs, kind="stable"), len(values)
    renumbered = np.concatenate([np.arange(n), n + np.argsort(order)])
    return _cut(np.column_stack([renumbered[pairs[order]], costs[order]]), k)


def by_linkage(linkage: str, values: Floats, k: int, seed: int, distance: str) -> Ints:
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import pdist

    if distance == "correlation":
        distances = pdist(narrowed(_directions(values)), "sqeuclidean")  # 2 (1 - r)
        distances[distances < 1e-12] = 0
    else:
        distances = pdist(narrowed(values))
    return _cut(hierarchy.linkage(distances, linkage), k)


def _directions(values: Floats) -> Floats:
    """Centred rows of length 1. Flat rows get an axis of their own: they correlate with nothing."""
    flat = np.ptp(values, axis=1) == 0
    rows = np.column_stack([values - values.mean(axis=1, keepdims=True, dtype=np.float64), flat])
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _cut(tree: Floats, k: int) -> Ints:
    """Items at no distance stay together, even if that leaves fewer than K clusters."""
    n = len(tree) + 1
    count = max(n - k, int((tree[:, 2] == 0).sum()))
    return after_merges(tree[:count, :2].astype(np.intp), n)


def _linkage_method(linkage: str, summary: str) -> Method:
    return Method(
        name=linkage,
        title=f"{linkage.capitalize()} linkage",
        summary=summary,
        cluster=partial(by_linkage, linkage),
        seconds=lambda n, d, k: 2e-4 + 8e-9 * n * d + n * n * (6e-9 + 3e-10 * min(n, d)),
        parameters=(
            Parameter(
                name="distance",
                title="Distance",
                help="Straight-line distance, or 1 − Pearson's correlation.",
                default="euclidean",
                choices=("euclidean", "correlation"),
            ),
        ),
        max_items=10_000,
        too_large_advice="Filter the data, or choose Ward, which needs no table of distances.",
    )


WARD = Method(
    name="ward",
    title="Ward",
    summary="Builds a tree by joining the two groups that stay most compact together.",
    cluster=ward,
    seconds=lambda n, d, k: 1e-4 + n * (5e-7 + 8e-9 * d) + 4.5e-11 * n * n * (min(n, d) + 1),
    max_items=100_000,
    releases_gil=True,
)
AVERAGE = _linkage_method(
    "average", "Builds a tree by joining the groups closest on average. Outliers often stay alone."
)
COMPLETE = _linkage_method(
    "complete", "Builds a tree by joining the groups whose farthest members are closest."
)
