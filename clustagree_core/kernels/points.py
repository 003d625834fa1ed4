"""Items laid out for vector arithmetic, and distances over that layout."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite.binding import get_host_cpu_features

from clustagree_core._support.arrays import Floats
from clustagree_core.kernels.compile import inlined, kernel
from clustagree_core.kernels.lanes import (
    LANES,
    TILE,
    load,
    load_tile,
    multiply,
    multiply_add,
    splat,
    splat_tile,
    store,
    subtract,
    total,
)

GROUP = 4  # points that share one pass over a tile: enough to keep both multipliers busy
WIDE_REGISTERS = bool(get_host_cpu_features().get("avx512f"))


class Points(NamedTuple):
    """Centred items in two flat float32 layouts, both padded with zeros."""

    n: int
    d: int
    width: int  # d, rounded up to whole vectors
    n_tiles: int
    rows: Floats  # item, feature: for work on one item
    tiles: Floats  # tile of 32 items, feature, item: for work on all items
    norms: Floats  # each item's squared length


@inlined
def at(buffer: Any, position: int) -> Any:
    """`buffer[position]`, without numba's check for a negative index."""
    return buffer[np.uintp(position)]


@inlined
def round_up(count: int, step: int) -> int:
    return (count + step - 1) // step * step


@kernel
def aligned_zeros(size: int) -> Floats:
    """Zeros that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(size + LANES, np.float32)
    start = (-np.int64(spare.ctypes.data) % 64) // 4
    return spare[start : start + size]


@kernel
def empty_points(n: int, d: int) -> Points:
    width, slots = round_up(d, LANES), round_up(n, TILE)
    rows, tiles, norms = aligned_zeros(n * width), aligned_zeros(slots * d), aligned_zeros(slots)
    return Points(n, d, width, slots // TILE, rows, tiles, norms)


@kernel
def fill_points(points: Points, values: Floats) -> Floats:
    """Returns the mean that it takes off, which keeps |x|² - 2xc + |c|² accurate in float32."""
    n, d, width, n_tiles, rows, tiles, norms = points
    sums = np.zeros(d)
    for i in range(n):
        for f in range(d):
            sums[f] += values[i, f]
    mean = (sums / n).astype(np.float32)
    for tile in range(n_tiles):
        first, count = tile * TILE, min(TILE, n - tile * TILE)
        for i in range(first, first + count):
            for f in range(d):
                rows[np.uintp(i * width + f)] = values[i, f] - mean[f]
        for f in range(d):
            for lane in range(count):
                value = at(rows, (first + lane) * width + f)
                tiles[np.uintp((tile * d + f) * TILE + lane)] = value
        norm = splat_tile(0)
        for f in range(d):
            x = load_tile(tiles, (tile * d + f) * TILE)
            norm = multiply_add(x, x, norm)
        store(norms, first, norm)
    return mean


@inlined
def set_probe(
    slopes: Floats, offsets: Floats, slot: int, source: Floats, row: int, width: int
) -> None:
    """Store the point c in `source`'s row as -2c and |c|², the form `probe_tile` reads."""
    norm = splat(0)
    for f in range(0, width, LANES):
        c = load(source, row * width + f)
        norm = multiply_add(c, c, norm)
        store(slopes, slot * width + f, multiply(c, -2))
    offsets[slot] = total(norm)


@inlined
def probe_tile(
    tiles: Floats, tile: int, d: int, width: int, slopes: Floats, offsets: Floats, first: int
) -> Any:
    """Squared distances, less the items' own norms, from a tile to four probes."""
    if not WIDE_REGISTERS:  # four tiles of sums would not fit; the results are the same
        a, b = probe_pair(tiles, tile, d, width, slopes, offsets, first)
        c, e = probe_pair(tiles, tile, d, width, slopes, offsets, first + 2)
        return a, b, c, e
    a, b = splat_tile(at(offsets, first)), splat_tile(at(offsets, first + 1))
    c, e = splat_tile(at(offsets, first + 2)), splat_tile(at(offsets, first + 3))
    for f in range(d):
        x, slope = load_tile(tiles, (tile * d + f) * TILE), first * width + f
        a = multiply_add(x, at(slopes, slope), a)
        b = multiply_add(x, at(slopes, slope + width), b)
        c = multiply_add(x, at(slopes, slope + 2 * width), c)
        e = multiply_add(x, at(slopes, slope + 3 * width), e)
    return a, b, c, e


@inlined
def probe_pair(
    tiles: Floats, tile: int, d: int, width: int, slopes: Floats, offsets: Floats, first: int
) -> Any:
    a, b = splat_tile(at(offsets, first)), splat_tile(at(offsets, first + 1))
    for f in range(d):
        x, slope = load_tile(tiles, (tile * d + f) * TILE), first * width + f
        a = multiply_add(x, at(slopes, slope), a)
        b = multiply_add(x, at(slopes, slope + width), b)
    return a, b


@inlined
def squared_distance(a: Floats, row_a: int, b: Floats, row_b: int, width: int) -> float:
    squares = splat(0)
    for f in range(0, width, LANES):
        step = subtract(load(a, row_a * width + f), load(b, row_b * width + f))
        squares = multiply_add(step, step, squares)
    return total(squares)
