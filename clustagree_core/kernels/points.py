"""Items laid out for sixteen-at-a-time arithmetic, and distances over that layout."""

from typing import Any, NamedTuple

import numpy as np

from clustagree_core.arrays import Floats
from clustagree_core.kernels.compile import inlined, kernel
from clustagree_core.kernels.lanes import (
    LANES,
    load,
    load_splat,
    multiply_add,
    splat,
    store,
    subtract,
    total,
)

GROUP = 4  # points that share one pass over a tile: enough to keep both multipliers busy


class Points(NamedTuple):
    """Centred items in two flat float32 layouts, both padded with zeros."""

    n: int
    d: int
    width: int  # d, rounded up to whole vectors
    n_tiles: int
    rows: Floats  # item, feature: for work on one item
    tiles: Floats  # tile of 16 items, feature, item: for work on all items
    norms: Floats  # each item's squared length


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
    width, slots = round_up(d, LANES), round_up(n, LANES)
    rows, tiles, norms = aligned_zeros(n * width), aligned_zeros(slots * d), aligned_zeros(slots)
    return Points(n, d, width, slots // LANES, rows, tiles, norms)


@kernel
def fill_points(points: Points, values: Floats) -> None:
    """Centring keeps |x|² - 2xc + |c|² accurate in float32, and changes no distance."""
    n, d, width, n_tiles, rows, tiles, norms = points
    sums = np.zeros(d)
    for i in range(n):
        for f in range(d):
            sums[f] += values[i, f]
    mean = (sums / n).astype(np.float32)
    for i in range(n):
        column = i // LANES * d * LANES + i % LANES
        for f in range(d):
            value = values[i, f] - mean[f]
            rows[np.uintp(i * width + f)] = value
            tiles[np.uintp(column + f * LANES)] = value
    for tile in range(n_tiles):
        norm = splat(0)
        for f in range(d):
            x = load(tiles, (tile * d + f) * LANES)
            norm = multiply_add(x, x, norm)
        store(norms, tile * LANES, norm)


@inlined
def set_probe(
    slopes: Floats, offsets: Floats, slot: int, source: Floats, row: int, width: int
) -> None:
    """Store the point c in `source`'s row as -2c and |c|², the form `probe_tile` reads."""
    norm = splat(0)
    for f in range(0, width, LANES):
        c = load(source, row * width + f)
        norm = multiply_add(c, c, norm)
        store(slopes, slot * width + f, multiply_add(c, splat(-2), splat(0)))
    offsets[slot] = total(norm)


@inlined
def probe_tile(
    tiles: Floats, tile: int, d: int, width: int, slopes: Floats, offsets: Floats, first: int
) -> Any:
    """Squared distances, less the items' own norms, from a tile to four probes."""
    a, b = load_splat(offsets, first), load_splat(offsets, first + 1)
    c, e = load_splat(offsets, first + 2), load_splat(offsets, first + 3)
    for f in range(d):
        x = load(tiles, (tile * d + f) * LANES)
        at = first * width + f
        a = multiply_add(x, load_splat(slopes, at), a)
        b = multiply_add(x, load_splat(slopes, at + width), b)
        c = multiply_add(x, load_splat(slopes, at + 2 * width), c)
        e = multiply_add(x, load_splat(slopes, at + 3 * width), e)
    return a, b, c, e


@inlined
def squared_distance(a: Floats, row_a: int, b: Floats, row_b: int, width: int) -> float:
    squares = splat(0)
    for f in range(0, width, LANES):
        step = subtract(load(a, row_a * width + f), load(b, row_b * width + f))
        squares = multiply_add(step, step, squares)
    return total(squares)
