"""Whether each cluster is separate from the others.

Stability cannot tell: a split of one elongated cloud of points is stable too.
"""

from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask
from clustagree_core._support.projections import narrowed
from clustagree_core.agreement.matching import cluster_means
from clustagree_core.judge.clouds import Cut
from clustagree_core.judge.families import one_of_each_family
from clustagree_core.methods.steps import nearest_centre

SEPARATE, GRADED, NOT_SEPARATE, TOO_SMALL = "separate", "graded", "not separate", "too small"

FEWEST_MEMBERS = 5
OWN_SHARE = 0.75  # a cluster's least share of the items, when small clusters are merged into it
ALPHA = 0.05
BORDER_DENSITY = 0.5  # highest density between two separate clusters, relative to their centres
NEIGHBOURS = 10
MAX_ITEMS = 4000
_STREAM = 6

Clusters = tuple[int, ...]


@dataclass(frozen=True)
class Separation:
    words: tuple[str, ...]  # for each cluster
    groups: tuple[Clusters, ...]  # clusters that cannot be told apart

    @property
    def passing(self) -> Mask:
        return np.isin(self.words, [SEPARATE, GRADED])

    def belongs_with(self, cluster: int) -> list[int]:
        return [c for group in self.groups if cluster in group for c in group if c != cluster]

    def reordered(self, order: list[int]) -> Separation:
        if order == sorted(order):
            return self
        groups = (tuple(sorted(map(order.index, group))) for group in self.groups)
        return Separation(tuple(self.words[cluster] for cluster in order), tuple(sorted(groups)))


def judge_separation(
    points: Floats, labels: Ints, seed: int, *, sources: Ints | None = None
) -> Separation:
    """Clusters are joined in a tree, which is tested from the top until a test fails.

    One that is reached is `graded`, and `separate` if no gradient would explain its border with
    the nearest other either. So is one of any shape that empty space parts from all the rest.
    Samples come with `sources`, which are equal for replicates.
    """
    rng = np.random.default_rng([seed, _STREAM])
    sizes = _sizes(labels)
    large = np.flatnonzero(sizes >= FEWEST_MEMBERS)
    if len(large) < 2:
        return one_cloud(labels)
    words = list(one_cloud(labels).words)

    rows = _subsample(labels, rng)
    points, labels = narrowed(points[rows]), labels[rows]
    centres = cluster_means(points, labels)
    # Leaving out small clusters, or items in none, would cut holes that pass for gaps.
    hosts = large[nearest_centre(centres, centres[large])[0]]
    hosts[large] = large
    labels = np.where(labels < 0, large[nearest_centre(points, centres[large])[0]], hosts[labels])
    if sources is not None:
        kept = one_of_each_family(points, labels, sources[rows])
        points, labels = points[kept], labels[kept]
    islands = _islands(points, labels)

    def cut(clusters: Clusters) -> Cut:
        inside = np.isin(labels, clusters)
        return Cut.of(points[inside], labels[inside], rng)

    mainland = tuple(cluster for cluster in large.tolist() if cluster not in islands)
    halves = _tree(mainland, centres, sizes)
    groups: list[Clusters] = [(cluster,) for cluster in islands]
    waiting = [mainland] if mainland else []
    while waiting:
        node = waiting.pop()
        # Alpha is shared out by size, so that it holds for the whole tree (Kimes et al. 2017).
        alpha = ALPHA * sizes[list(node)].sum() / sizes[list(mainland)].sum()
        if node in halves and _has_items(node, labels) and cut(node).beats(alpha):
            waiting += halves[node]
        else:
            groups.append(node)

    for at, (cluster, *rest) in enumerate(groups):
        if rest:
            continue
        guests = np.flatnonzero(hosts == cluster)
        # The merged small clusters may be why it passed.
        if sizes[cluster] < OWN_SHARE * sizes[guests].sum():
            groups[at] = tuple(guests.tolist())
            continue
        others = large[large != cluster]
        pair = cluster, int(others[nearest_centre(centres[[cluster]], centres[others])[0][0]])
        apart = (cluster in islands or mainland == (cluster,)) or (
            _has_items(pair, labels)
            and _has_sparse_border(points[np.isin(labels, pair)], centres[list(pair)])
            and cut(pair).beats(ALPHA, gradient=True)
        )
        words[cluster] = SEPARATE if apart else GRADED
    return Separation(tuple(words), tuple(sorted(groups)))


def one_cloud(labels: Ints) -> Separation:
    """The result when no cluster is separate from the others."""
    large = _sizes(labels) >= FEWEST_MEMBERS
    words = tuple(NOT_SEPARATE if enough else TOO_SMALL for enough in large)
    return Separation(words, (tuple(np.flatnonzero(large).tolist()),) if large.any() else ())


def _sizes(labels: Ints) -> Ints:
    return np.bincount(labels[labels >= 0])


def _subsample(labels: Ints, rng: np.random.Generator) -> Ints:
    """A random subsample that includes every cluster."""
    order = rng.permutation(len(labels))
    firsts = order[np.unique(labels[order], return_index=True)[1]]
    return np.union1d(order[:MAX_ITEMS], firsts)


def _has_items(clusters: Clusters, labels: Ints) -> bool:
    return bool(np.isin(labels, clusters).sum() >= FEWEST_MEMBERS)


def _islands(points: Floats, labels: Ints) -> list[int]:
    """Clusters with no edge to another cluster in the nearest-neighbour graph."""
    from clustagree_core.kernels.distances import nearest_neighbours

    neighbours = nearest_neighbours(points, min(NEIGHBOURS, len(points) - 1))[0]
    own, other = np.broadcast_arrays(labels[:, np.newaxis], labels[neighbours])
    return list(np.setdiff1d(labels, [own[own != other], other[own != other]]).tolist())


def _tree(clusters: Clusters, centres: Floats, sizes: Ints) -> dict[Clusters, list[Clusters]]:
    """The two halves of each node, joined by Ward's rule."""
    nodes: list[Clusters] = [(cluster,) for cluster in clusters]
    means, weights, halves = centres[list(clusters)], sizes[list(clusters)].astype(float), {}
    while len(nodes) > 1:
        norms = (means**2).sum(axis=1)
        squares = np.add.outer(norms, norms) - 2 * means @ means.T
        costs = squares * np.outer(weights, weights) / np.add.outer(weights, weights)
        costs[np.tril_indices(len(nodes))] = np.inf
        pair = first, second = list(divmod(int(costs.argmin()), len(nodes)))
        joined = tuple(sorted(nodes[first] + nodes[second]))
        halves[joined] = [nodes[first], nodes[second]]
        mean = np.average(means[pair], axis=0, weights=weights[pair])
        nodes = [*(node for node in nodes if node not in halves[joined]), joined]
        means = np.vstack([np.delete(means, pair, axis=0), mean])
        weights = np.append(np.delete(weights, pair), weights[pair].sum())
    return halves


def _has_sparse_border(points: Floats, centres: Floats) -> bool:
    """Whether density dips between two centres. Without a dip, a curved gradient could pass."""
    step = centres[1] - centres[0]
    along = (points - centres[0]) @ step / max(step @ step, 1e-300)
    first, border, second = ((np.abs(along - at) < 1 / 6).sum() for at in (0, 0.5, 1))
    return bool(border <= BORDER_DENSITY * min(first, second))
