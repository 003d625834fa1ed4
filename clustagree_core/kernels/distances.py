"""Euclidean distances between items: all of them, or each item's nearest."""

from typing import Any

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.kernels.compile import as_float32, inlined, kernel
from clustagree_core.kernels.lanes import (
    TILE,
    add,
    differing,
    load_tile,
    lowest_bit,
    minimum,
    multiply_add,
    splat_tile,
    square_root,
    store,
    subtract,
)
from clustagree_core.kernels.points import (
    GROUP,
    aligned_zeros,
    at,
    empty_points,
    fill_points,
    probe_tile,
    set_probe,
    squared_distance,
)


def distance_matrix(values: Floats) -> Floats:
    """Items x items, in float32. Exactly symmetric, and exactly 0 between equal items."""
    n = len(values)
    # NumPy asks for huge pages, which numba does not. A row's last vector spills into the next.
    matrix = np.empty(n * n + TILE, np.float32)
    _fill_distances(matrix, as_float32(values))
    return matrix[: n * n].reshape(n, n)


def nearest_neighbours(values: Floats, count: int) -> tuple[Ints, Floats]:
    """Each item's `count` nearest other items and their distances, nearest first."""
    if not 0 < count < len(values):
        raise ValueError(f"{len(values)} items cannot each have {count} neighbours")
    neighbours, distances = _nearest_neighbours(as_float32(values), count)
    return neighbours, distances


@kernel
def _fill_distances(matrix: Floats, values: Floats) -> None:
    points = empty_points(*values.shape)
    fill_points(points, values)
    n, d, width, n_tiles, rows, tiles, _ = points
    for item in range(n):
        for tile in range(n_tiles):
            squares = splat_tile(0)
            for f in range(d):
                own = at(rows, item * width + f)
                step = subtract(load_tile(tiles, (tile * d + f) * TILE), own)
                squares = multiply_add(step, step, squares)
            store(matrix, item * n + tile * TILE, square_root(squares))


@kernel
def _nearest_neighbours(values: Floats, count: int) -> tuple[Ints, Floats]:
    points = empty_points(*values.shape)
    fill_points(points, values)
    n, d, width, n_tiles, rows, tiles, norms = points
    norms[n:] = np.inf
    # Rows past n are scratch for the last group's spare probes.
    found = np.zeros((n + GROUP, count), np.int32)
    reach = np.full((n + GROUP) * count, np.inf, np.float32)
    slopes, offsets = aligned_zeros(GROUP * width), aligned_zeros(GROUP)
    lanes = aligned_zeros(TILE)
    for first in range(0, n, GROUP):
        for slot in range(GROUP):
            set_probe(slopes, offsets, slot, rows, min(first + slot, n - 1), width)
        for tile in range(n_tiles):
            a, b, c, e = probe_tile(tiles, tile, d, width, slopes, offsets, 0)
            norm = load_tile(norms, tile * TILE)
            _offer(found, reach, lanes, first, tile, add(a, norm))
            _offer(found, reach, lanes, first + 1, tile, add(b, norm))
            _offer(found, reach, lanes, first + 2, tile, add(c, norm))
            _offer(found, reach, lanes, first + 3, tile, add(e, norm))

    distances = np.empty((n, count))  # measured again: the search's form is rough near zero
    for item in range(n):
        for rank in range(count):
            squares = squared_distance(rows, item, rows, found[item, rank], width)
            distances[item, rank] = np.sqrt(squares)
    return found[:n], distances


@inlined
def _offer(found: Ints, reach: Floats, lanes: Floats, item: int, tile: int, squares: Any) -> None:
    """Insert into `item`'s sorted list those of the tile that beat its last entry."""
    count = found.shape[1]
    worst = at(reach, (item + 1) * count - 1)
    closer = differing(minimum(squares, worst), worst)
    if closer:
        store(lanes, 0, squares)
    while closer:
        lane = lowest_bit(closer)
        closer &= closer - 1
        other, rank = tile * TILE + lane, count - 1
        if other == item or lanes[lane] >= reach[item * count + rank]:
            continue
        while rank and lanes[lane] < reach[item * count + rank - 1]:
            reach[item * count + rank] = reach[item * count + rank - 1]
            found[item, rank] = found[item, rank - 1]
            rank -= 1
        reach[item * count + rank], found[item, rank] = lanes[lane], other
