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

# NumPy integers, or numba would compile a function once for each value that it is given.
MAX_ITERATIONS = np.int64(300)  # as in scikit-learn
HEAT_STEPS, FINAL_STEPS = np.int64(2), np.int64(3)  # on all items: every start, then the finalists
FINALISTS = 2
# A race stops once so small a share of the items moves: first of the few, then of all.
CALM_FEW, CALM_ALL = 0.008, 0.002
LONG_STRIDE = 1.7  # among many items centres creep, so overshooting nearly halves the iterations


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
    copies: Floats, k: int, starts: int, seeds: Ints, tolerance: float, hartigan: bool, heat: int
) -> tuple[Ints, Floats, int]:
    """Cluster each of `copies` (copies x items x features).

    Returns each copy's labels and sum of squares, and the number of iterations on all items. A
    start ends when no item moves, or its centres move less than `tolerance` times the mean
    variance. With a `heat`, the starts race on so many items and only the winner meets the rest.
    """
    n_copies, n, d = copies.shape
    points, few = empty_points(n, d), empty_points(max(heat, 1), d)
    state, space = _empty_partition(points, k), seeding_space(few if heat else points)
    labels = np.zeros((n_copies, n), np.uint8)
    least = np.full(n_copies, np.inf)
    iterations, calm = 0, CALM_ALL if heat else 0.0
    stride = LONG_STRIDE if heat else 1.0
    for copy in range(n_copies):
        fill_points(points, copies[copy])
        variance = 0.0
        for tile in range(points.n_tiles):
            variance += total(load_tile(points.norms, tile * TILE)) / (n * d)
        np.random.seed(seeds[copy])  # noqa: NPY002 (numba's generator, one per thread)
        for _ in range(1 if heat else starts):
            if heat:
                _race(points, few, state, space, starts, tolerance * variance)
            else:
                seed_centres(points, k, state.centres, space)
            iterations += _lloyd(points, state, tolerance * variance, MAX_ITERATIONS, stride, calm)
            if hartigan:
                _hartigan(points, state)
            squares = _sum_of_squares(points, state)
            if squares < least[copy]:
                least[copy] = squares
                for item in range(n):
                    labels[copy, item] = state.labels[item]
    return labels, least, iterations


@kernel
def _race(
    points: Points, few: Points, state: Partition, space: Floats, starts: int, tolerance: float
) -> None:
    """Leave in `state` the centres that, found on a few items, fit all of them best."""
    drawn, width = np.empty((few.n, few.d), np.float32), points.width
    for place in range(few.n):  # one from each stretch, since tables are often sorted
        item = min(int((place + np.random.random()) * points.n / few.n), points.n - 1)  # noqa: NPY002
        for f in range(few.d):
            drawn[place, f] = at(points.rows, item * width + f)
    middle, trial = fill_points(few, drawn), _empty_partition(few, state.k)
    centres, fits = np.zeros((starts, len(state.centres)), np.float32), np.empty(starts)
    for start in range(starts):
        seed_centres(few, state.k, trial.centres, space)
        _lloyd(few, trial, 10 * tolerance, MAX_ITERATIONS, LONG_STRIDE, CALM_FEW)
        for cluster in range(state.k):
            for f in range(few.d):
                centres[start, cluster * width + f] = trial.centres[cluster * width + f] + middle[f]
        fits[start] = _advance(points, state, centres[start], tolerance, HEAT_STEPS)
    winner, best = 0, -1.0
    for _ in range(min(FINALISTS, starts)):
        finalist = int(fits.argmax())
        fits[finalist] = -1
        fit = _advance(points, state, centres[finalist], tolerance, FINAL_STEPS)
        if fit > best:
            winner, best = finalist, fit
    _copy(centres[winner], state.centres)


@kernel
def _advance(
    points: Points, state: Partition, centres: Floats, tolerance: float, steps: int
) -> float:
    """Move `centres` some steps on all items. Returns the sum of squares between the clusters."""
    _copy(centres, state.centres)
    _lloyd(points, state, tolerance, steps, LONG_STRIDE, 0.0)
    _copy(state.centres, centres)
    between = 0.0
    for cell in range(len(centres)):
        between += np.float64(state.sums[cell]) ** 2 / state.sizes[cell // points.width]
    return between


@inlined
def _copy(source: Floats, target: Floats) -> None:
    """numba takes seconds to compile `target[:] = source`."""
    for cell in range(len(source)):
        target[cell] = source[cell]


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
def _lloyd(
    points: Points, state: Partition, tolerance: float, most: int, stride: float, calm: float
) -> int:
    for iteration in range(most):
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
            beyond = stride - 1 if iteration else 0.0
            shift += _recentre(state, cluster, points.width, beyond)
        # Where few items move, hardly any two share a tile.
        if shift <= tolerance or (iteration and n_movers < calm * points.n):
            return iteration + 1
    return most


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
def _recentre(state: Partition, cluster: int, width: int, beyond: float) -> float:
    """Move a centre to its items' mean, and that share further. Returns the way there, squared."""
    centres, sums = state.centres, state.sums
    share, squares = 1 / max(state.sizes[cluster], 1), splat(0)
    for f in range(cluster * width, (cluster + 1) * width, LANES):
        mean = multiply(load(sums, f), share)
        step = subtract(mean, load(centres, f))
        squares = multiply_add(step, step, squares)
        store(centres, f, multiply_add(step, beyond, mean))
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
                _recentre(state, own, width, 0.0)
                _recentre(state, target, width, 0.0)
                settled = False
        if settled:
            return


@kernel
def _sum_of_squares(points: Points, state: Partition) -> float:
    squares = 0.0
    for item in range(points.n):
        own = int(at(state.labels, item))
        squares += squared_distance(points.rows, item, state.centres, own, points.width)
    return squares
