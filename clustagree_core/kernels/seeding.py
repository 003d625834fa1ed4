"""Greedy k-means++ (Arthur and Vassilvitskii): each centre is the best of four draws."""

from typing import Any

import numpy as np

from clustagree_core._support.arrays import Floats
from clustagree_core.kernels.compile import inlined, kernel
from clustagree_core.kernels.lanes import (
    LANES,
    TILE,
    add,
    if_less,
    load,
    load_tile,
    minimum,
    splat_tile,
    store,
    total,
)
from clustagree_core.kernels.points import GROUP, Points, aligned_zeros, probe_tile, set_probe


@kernel
def seeding_space(points: Points) -> Floats:
    """For the centres so far and for each candidate: every item's cost, then the lanes' sums."""
    return aligned_zeros((GROUP + 1) * (points.n_tiles + 1) * TILE)


@kernel
def seed_centres(points: Points, k: int, centres: Floats, space: Floats) -> None:
    n, d, width, n_tiles, rows, tiles, norms = points
    slots = n_tiles * TILE
    stride = slots + TILE
    slopes, offsets = aligned_zeros(GROUP * width), np.empty(GROUP, np.float32)
    candidates = np.full(GROUP, np.random.randint(n))  # noqa: NPY002 (numba's, one per thread)
    starts = np.arange(GROUP + 1) * stride  # the last is the current costs; they swap, never copy
    space[starts[GROUP] : starts[GROUP] + n] = np.inf
    space[starts[GROUP] + n : starts[GROUP] + slots] = 0

    for centre in range(k):
        now = starts[GROUP]
        for slot in range(GROUP):
            if centre:
                candidates[slot] = _draw_by_cost(space, now, n, slots)
            set_probe(slopes, offsets, slot, rows, candidates[slot], width)
        at_a, at_b, at_c, at_e = starts[0], starts[1], starts[2], starts[3]
        sum_a = sum_b = sum_c = sum_e = splat_tile(0)
        for tile in range(n_tiles):
            a, b, c, e = probe_tile(tiles, tile, d, width, slopes, offsets, 0)
            at = tile * TILE
            norm, cost = load_tile(norms, at), load_tile(space, now + at)
            sum_a = add(sum_a, _lower_cost(space, at_a + at, add(a, norm), cost))
            sum_b = add(sum_b, _lower_cost(space, at_b + at, add(b, norm), cost))
            sum_c = add(sum_c, _lower_cost(space, at_c + at, add(c, norm), cost))
            sum_e = add(sum_e, _lower_cost(space, at_e + at, add(e, norm), cost))

        best, least = 0, np.float32(np.inf)
        for slot, sums in enumerate((sum_a, sum_b, sum_c, sum_e)):
            store(space, starts[slot] + slots, sums)
            if total(sums) < least:
                best, least = slot, total(sums)
        starts[best], starts[GROUP] = starts[GROUP], starts[best]
        for f in range(0, width, LANES):
            store(centres, centre * width + f, load(rows, candidates[best] * width + f))


@inlined
def _lower_cost(space: Floats, at: int, distance: Any, cost: Any) -> Any:
    lowered = minimum(if_less(distance, 0, 0, distance), cost)
    store(space, at, lowered)
    return lowered


@inlined
def _draw_by_cost(space: Floats, start: int, n: int, slots: int) -> int:
    """An item, in proportion to its cost: first its lane, then its place in that lane."""
    left = np.float32(np.random.random() * total(load_tile(space, start + slots)))  # noqa: NPY002
    item = 0
    while item + 1 < min(TILE, n) and left >= space[np.uintp(start + slots + item)]:
        left -= space[np.uintp(start + slots + item)]
        item += 1
    while item + TILE < n and left >= space[np.uintp(start + item)]:
        left -= space[np.uintp(start + item)]
        item += TILE
    return item
