"""K-means: Lloyd's iterations from k-means++ starts, with an optional Hartigan finish."""

from typing import NamedTuple

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.kernels.compile import inlined, kernel
from clustagree_core.kernels.lanes import (
    LANES,
    TILE,
    add,
    differing,
    if_less,
    load,
    load_tile,
    lowest_bit,
    minimum,
    multiply,
    multiply_add,
    splat,
    splat_tile,
    store,
    subtract,
    total,
)
from clustagree_core.kernels.points import (
    GROUP,
    Points,
    aligned_zeros,
    at,
    empty_points,
    fill_points,
    probe_pair,
    probe_tile,
    round_up,
    set_probe,
    squared_distance,
)
from clustagree_core.kernels.seeding import seed_centres, seeding_space

MAX_ITERATIONS = 300  # as in scikit-learn


class Partition(NamedTuple):
    """One start's state."""

    k: int
    labels: Floats  # floats, so that they ride in the same vectors as the distances
    centres: Floats
    sums: Floats
    sizes: Ints
    slopes: Floats
    offsets: Floats
    nearest: Floats
    movers: Ints


@kernel
def best_of_starts(
    copies: Floats, k: int, starts: int, seeds: Ints, tolerance: float, hartigan: bool
) -> tuple[Ints, Floats, int]:
    """Cluster each of `copies` (copies x items x features).

    Returns each copy's labels and sum of squares, and the number of iterations in all. A start
    ends when no item moves, or its centres move less than `tolerance` times the mean variance.
    """
    n_copies, n, d = copies.shape
    points = empty_points(n, d)
    state, space = _empty_partition(points, k), seeding_space(points)
    labels = np.zeros((n_copies, n), np.uint8)
    least = np.full(n_copies, np.inf)
    iterations = 0
    for copy in range(n_copies):
        fill_points(points, copies[copy])
        variance = 0.0
        for tile in range(points.n_tiles):
            variance += total(load_tile(points.norms, tile * TILE)) / (n * d)
        np.random.seed(seeds[copy])  # noqa: NPY002 (numba's generator, one per thread)
        for _ in range(starts):
            seed_centres(points, k, state.centres, space)
            iterations += _lloyd(points, state, tolerance * variance)
            if hartigan:
                _hartigan(points, state)
            squares = _sum_of_squares(points, state)
            if squares < least[copy]:
                least[copy] = squares
                for item in range(n):
                    labels[copy, item] = state.labels[item]
    return labels, least, iterations


@kernel
def _empty_partition(points: Points, k: int) -> Partition:
    slots, probes = points.n_tiles * TILE, round_up(k, GROUP)
    return Partition(
        k,
        aligned_zeros(slots),
        aligned_zeros(k * points.width),
        aligned_zeros(k * points.width),
        np.zeros(k, np.int64),
        aligned_zeros(probes * points.width),
        np.full(probes, np.inf, np.float32),  # spare probes are never the nearest
        aligned_zeros(slots),
        np.empty(points.n_tiles + 1, np.int64),
    )


@kernel
def _lloyd(points: Points, state: Partition, tolerance: float) -> int:
    for iteration in range(MAX_ITERATIONS):
        for cluster in range(state.k):
            set_probe(state.slopes, state.offsets, cluster, state.centres, cluster, points.width)
        n_movers = _find_nearest(points, state)
        if iteration:
            _move_to_nearest(points, state, n_movers)
        else:
            _place_at_nearest(points, state)
        shift = 0.0
        for cluster in range(state.k):
            if state.sizes[cluster] == 0:
                _refill(points, state, cluster)
        for cluster in range(state.k):
            shift += _recentre(state.centres, state.sums, state.sizes, cluster, points.width)
        if shift <= tolerance:
            return iteration + 1
    return MAX_ITERATIONS


@kernel
def _find_nearest(points: Points, state: Partition) -> int:
    """Fill `nearest`, list in `movers` the tiles in which it is not the label, and count those."""
    _, d, width, n_tiles, _, tiles, _ = points
    k, labels, _, _, _, slopes, offsets, nearest, movers = state
    n_movers, in_groups = 0, (k + 1) // GROUP * GROUP  # one or two left over make a pair
    for tile in range(n_tiles):
        least, which = splat_tile(np.inf), splat_tile(0)
        for first in range(0, in_groups, GROUP):
            a, b, c, e = probe_tile(tiles, tile, d, width, slopes, offsets, first)
            low, high = minimum(a, b), minimum(c, e)
            place = if_less(high, low, if_less(e, c, 3, 2), if_less(b, a, 1, 0))
            distance = minimum(low, high)
            which = if_less(distance, least, add(place, first), which)
            least = minimum(distance, least)
        if in_groups < k:
            a, b = probe_pair(tiles, tile, d, width, slopes, offsets, in_groups)
            which = if_less(minimum(a, b), least, add(if_less(b, a, 1, 0), in_groups), which)
        store(nearest, tile * TILE, which)
        # Listed without a branch, which would be mispredicted and stall the loop above.
        moved = differing(which, load_tile(labels, tile * TILE))
        movers[np.uintp(n_movers)] = tile << TILE | moved
        n_movers += moved != 0
    return n_movers


@kernel
def _place_at_nearest(points: Points, state: Partition) -> None:
    rows, width = points.rows, points.width
    sums, sizes, nearest = state.sums, state.sizes, state.nearest
    for start in range(0, len(nearest), TILE):
        store(state.labels, start, load_tile(nearest, start))
    sums[:], sizes[:] = 0, 0
    for item in range(points.n):
        target = int(at(nearest, item))
        sizes[np.uintp(target)] += 1
        for f in range(0, width, LANES):
            own = load(rows, item * width + f)
            store(sums, target * width + f, add(load(sums, target * width + f), own))


@kernel
def _move_to_nearest(points: Points, state: Partition, n_movers: int) -> None:
    """Only the items that move touch the sums."""
    n, _, width, _, rows, _, _ = points
    _, labels, _, sums, sizes, _, _, nearest, movers = state
    for entry in movers[:n_movers]:
        moved = entry & ((1 << TILE) - 1)
        while moved:
            item = (entry >> TILE) * TILE + lowest_bit(moved)
            moved &= moved - 1
            if item < n:
                _move(rows, width, labels, sums, sizes, item, int(at(nearest, item)))


@inlined
def _move(
    rows: Floats, width: int, labels: Floats, sums: Floats, sizes: Ints, item: int, target: int
) -> None:
    source = int(at(labels, item))
    labels[np.uintp(item)] = target
    sizes[np.uintp(source)] -= 1
    sizes[np.uintp(target)] += 1
    for f in range(0, width, LANES):
        x = load(rows, item * width + f)
        store(sums, source * width + f, subtract(load(sums, source * width + f), x))
        store(sums, target * width + f, add(load(sums, target * width + f), x))


@inlined
def _recentre(centres: Floats, sums: Floats, sizes: Ints, cluster: int, width: int) -> float:
    """Put a centre at its items' mean, and return its squared shift."""
    share, squares = 1 / max(sizes[cluster], 1), splat(0)
    for f in range(cluster * width, (cluster + 1) * width, LANES):
        mean = multiply(load(sums, f), share)
        step = subtract(mean, load(centres, f))
        squares = multiply_add(step, step, squares)
        store(centres, f, mean)
    return total(squares)


@kernel
def _refill(points: Points, state: Partition, empty: int) -> None:
    """Give an empty cluster the item that lies farthest from its centre."""
    farthest, reach = -1, -1.0
    for item in range(points.n):
        own = int(state.labels[item])
        distance = squared_distance(points.rows, item, state.centres, own, points.width)
        # Always take some item: on overflow every distance is NaN, and nothing checks the index.
        if state.sizes[own] > 1 and (distance > reach or farthest < 0):
            farthest, reach = item, distance
    state.sums[empty * points.width : (empty + 1) * points.width] = 0  # drop rounding residue
    _move(points.rows, points.width, state.labels, state.sums, state.sizes, farthest, empty)


@kernel
def _hartigan(points: Points, state: Partition) -> None:
    """Move single items while that lowers the sum of squares, counting the centres' own shift."""
    rows, width, centres, sizes = points.rows, points.width, state.centres, state.sizes
    for _ in range(MAX_ITERATIONS):
        settled = True
        for item in range(points.n):
            own = target = int(state.labels[item])
            if sizes[own] == 1:
                continue
            # The margin keeps rounding from swapping a tied item back and forth.
            scale = sizes[own] / (sizes[own] - 1) * (1 - 1e-6)
            least = scale * squared_distance(rows, item, centres, own, width)
            for cluster in range(state.k):
                scale = sizes[cluster] / (sizes[cluster] + 1)
                cost = scale * squared_distance(rows, item, centres, cluster, width)
                if cluster != own and cost < least:
                    target, least = cluster, cost
            if target != own:
                _move(rows, width, state.labels, state.sums, sizes, item, target)
                _recentre(centres, state.sums, sizes, own, width)
                _recentre(centres, state.sums, sizes, target, width)
                settled = False
        if settled:
            return


@kernel
def _sum_of_squares(points: Points, state: Partition) -> float:
    squares = 0.0
    for item in range(points.n):
        own = int(state.labels[item])
        squares += squared_distance(points.rows, item, state.centres, own, points.width)
    return squares
