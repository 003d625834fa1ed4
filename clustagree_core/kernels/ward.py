"""Ward's tree by a chain of nearest neighbours, with no table of distances.

Joining clusters of sizes a and b costs their centres' squared distance over 1/a + 1/b. The float32
tiles only rule clusters out, with room for their rounding. Every choice is made in float64.
"""

from typing import NamedTuple

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.kernels.compile import inlined, kernel
from clustagree_core.kernels.lanes import (
    TILE,
    differing,
    load_tile,
    lowest_bit,
    minimum,
    multiply_add,
)
from clustagree_core.kernels.points import aligned_zeros, at, round_up

_ROUNDING = 2.0**-22  # for each term of a float32 sum, with a margin
_UNDERFLOW = 1e-30


class Clusters(NamedTuple):
    """Those not yet joined. They fill the first places, so that searches get ever shorter."""

    centres: Floats  # place, feature
    sizes: Floats
    nodes: Ints
    tiles: Floats  # the centres in float32: tile, feature, place
    norms: Floats  # squared lengths, lowered by all that rounding could add to a distance
    inverse_sizes: Floats


def ward_merges(values: Floats) -> tuple[Ints, Floats]:
    """The pairs of nodes joined, and their costs. Merge i makes node `len(values)` + i.

    Merges are in no order of cost, but none costs less than those that made its nodes.
    """
    centred = values - values.mean(axis=0, dtype=np.float64)
    exponent = np.frexp(np.abs(centred).max())[1]  # into float32's range, without rounding
    pairs, costs = _merges(np.ascontiguousarray(np.ldexp(centred, -exponent)))
    return pairs, np.ldexp(costs, 2 * exponent)


@kernel
def _merges(centres: Floats) -> tuple[Ints, Floats]:
    n, d = centres.shape
    slots = round_up(n, TILE)
    tiles, norms = aligned_zeros(slots * d), aligned_zeros(slots)
    clusters = Clusters(centres, np.ones(n), np.arange(n), tiles, norms, aligned_zeros(slots))
    for place in range(n):
        _lay_out(clusters, place)
    pairs, costs = np.empty((n - 1, 2), np.int64), np.zeros(2 * n - 1)  # costs by node
    chain, length, slopes = np.zeros(n, np.int64), 0, aligned_zeros(d)
    for merge in range(n - 1):
        length, count = max(length, 1), n - merge
        while True:
            tip, before = chain[length - 1], chain[length - 2] if length > 1 else -1
            nearest, cost = _nearest(clusters, count, tip, before, slopes)
            # That is `before`, unless rounding among tied costs leads further back.
            if _holds(chain, length, nearest):
                break
            chain[length], length = nearest, length + 1
        length -= 2
        first, second = clusters.nodes[tip], clusters.nodes[before]
        pairs[merge, 0], pairs[merge, 1] = first, second
        costs[n + merge] = max(cost, costs[first], costs[second])
        kept, freed = min(tip, before), max(tip, before)
        _join(clusters, kept, freed, n + merge)
        _move(clusters, count - 1, freed)
        for link in range(length):
            if chain[link] == count - 1:
                chain[link] = freed
        if not length:
            chain[0] = kept
    return pairs, costs[n:]


@kernel
def _nearest(
    clusters: Clusters, count: int, own: int, rival: int, slopes: Floats
) -> tuple[int, float]:
    """The cheapest cluster to join `own` with, and the cost. A tie goes to `rival`, if any."""
    centres, sizes, _, tiles, norms, inverse_sizes = clusters
    d = centres.shape[1]
    for f in range(d):
        slopes[f] = -2 * centres[own, f]
    best = rival if rival >= 0 else int(own == 0)
    least = _cost(centres, sizes, own, best)
    for first in range(0, count, TILE):
        if not least:
            break
        # Under the limit wherever the squared distance may be less than least (1/a + 1/b).
        excess = multiply_add(load_tile(inverse_sizes, first), -least, load_tile(norms, first))
        for f in range(d):
            excess = multiply_add(load_tile(tiles, first * d + f * TILE), at(slopes, f), excess)
        limit = least * at(inverse_sizes, own) - at(norms, own)
        closer = differing(minimum(excess, limit), limit)
        while closer:
            other = first + lowest_bit(closer)
            closer &= closer - 1
            if other != own and other < count:
                cost = _cost(centres, sizes, own, other)
                if cost < least:
                    best, least = other, cost
    return best, least


@inlined
def _cost(centres: Floats, sizes: Floats, a: int, b: int) -> float:
    squares = 0.0
    for f in range(centres.shape[1]):
        squares += (centres[a, f] - centres[b, f]) ** 2
    cost: float = squares * (sizes[a] * sizes[b] / (sizes[a] + sizes[b]))
    return cost


@inlined
def _holds(chain: Ints, length: int, place: int) -> bool:
    found = False
    for link in range(length):
        found |= chain[link] == place
    return found


@kernel
def _join(clusters: Clusters, kept: int, other: int, node: int) -> None:
    centres, sizes = clusters.centres, clusters.sizes
    sizes[kept] += sizes[other]
    for f in range(centres.shape[1]):  # as a step, so that equal centres stay exactly equal
        centres[kept, f] += (centres[other, f] - centres[kept, f]) * (sizes[other] / sizes[kept])
    clusters.nodes[kept] = node
    _lay_out(clusters, kept)


@kernel
def _move(clusters: Clusters, source: int, target: int) -> None:
    for f in range(clusters.centres.shape[1]):
        clusters.centres[target, f] = clusters.centres[source, f]
    clusters.sizes[target], clusters.nodes[target] = clusters.sizes[source], clusters.nodes[source]
    _lay_out(clusters, target)


@kernel
def _lay_out(clusters: Clusters, place: int) -> None:
    d, lane, norm = clusters.centres.shape[1], place % TILE, 0.0
    for f in range(d):
        clusters.tiles[(place - lane) * d + f * TILE + lane] = clusters.centres[place, f]
        norm += clusters.centres[place, f] ** 2
    slack = (d + 8) * _ROUNDING
    clusters.norms[place] = norm * (1 - slack) - _UNDERFLOW
    clusters.inverse_sizes[place] = (1 + slack) / clusters.sizes[place]
