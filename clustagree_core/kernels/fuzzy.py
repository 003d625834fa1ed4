"""Fuzzy c-means (Bezdek): memberships from the centres, then centres from the memberships.

With r the squared distance to the nearest centre over that to a given one, and S the sum of
r^(1/(m-1)) over centres, a membership is u = r^(1/(m-1)) / S and its weight is u^m = u r S^(1-m).
So an item and a centre cost one power, which cannot overflow however near 1 the fuzzifier m is.
"""

from typing import NamedTuple

import numpy as np

from clustagree_core._support.arrays import Floats
from clustagree_core.kernels.compile import inlined, kernel
from clustagree_core.kernels.lanes import (
    TILE,
    add,
    load_tile,
    minimum,
    multiply_add,
    splat_tile,
    store,
    subtract,
    total,
)
from clustagree_core.kernels.points import Points, aligned_zeros, at, empty_points, fill_points
from clustagree_core.kernels.powers import small_power

MAX_ITERATIONS = 1000
_TILES = 8  # in a block, whose scratch stays in the processor's cache
_BLOCK = _TILES * TILE
_TINY = 1e-30  # added to each squared distance, for an item that lies on a centre


class Block(NamedTuple):
    """Scratch for some items, named as in the formulas above."""

    weights: Floats  # centre, item: first the squared distance, and in the end u^m
    powers: Floats  # centre, item: r^(1/(m-1))
    least: Floats  # item: the squared distance to the nearest centre
    sums: Floats  # item: S
    scales: Floats  # item: S^-m


@kernel
def best_centres(values: Floats, starts: Floats, fuzzifier: float, tolerance: float) -> Floats:
    """Iterate from each of `starts` (starts x centres x features), and keep the least objective.

    A start ends when no centre's squared shift exceeds `tolerance` times the total variance.
    `values` must be centred.
    """
    points, block = _laid_out(values), _empty_block(starts.shape[1])
    limit = tolerance * points.norms.sum() / points.n
    best, least = starts[0], np.inf
    for start in range(len(starts)):
        centres, objective = starts[start].copy(), np.inf
        for _ in range(MAX_ITERATIONS):
            objective, shift = _iterate(points, centres, fuzzifier, block)
            if shift <= limit:
                break
        if objective < least:
            best, least = centres, objective
    return best


@kernel
def memberships_at(values: Floats, centres: Floats, fuzzifier: float) -> Floats:
    """Items x centres. `values` must be centred."""
    points, block = _laid_out(values), _empty_block(len(centres))
    memberships = np.empty((points.n, len(centres)), np.float32)
    for first in range(0, points.n, _BLOCK):
        for item in range(_weigh(points, first, centres, fuzzifier, block)):
            for centre in range(len(centres)):
                power = block.powers[centre * _BLOCK + item]
                memberships[first + item, centre] = power / block.sums[item]
    return memberships


@kernel
def _laid_out(values: Floats) -> Points:
    points = empty_points(*values.shape)
    fill_points(points, values)
    return points


@kernel
def _empty_block(k: int) -> Block:
    weights, powers = aligned_zeros(k * _BLOCK), aligned_zeros(k * _BLOCK)
    least, sums, scales = aligned_zeros(_BLOCK), aligned_zeros(_BLOCK), aligned_zeros(_BLOCK)
    return Block(weights, powers, least, sums, scales)


@kernel
def _iterate(
    points: Points, centres: Floats, fuzzifier: float, block: Block
) -> tuple[float, float]:
    """Move the centres once. Returns the objective before, and the largest squared shift."""
    k, d = centres.shape
    tiles, weights = points.tiles, block.weights
    moments, masses, objective = np.zeros((k, d)), np.zeros(k), 0.0
    for first in range(0, points.n, _BLOCK):
        count = _weigh(points, first, centres, fuzzifier, block)
        for item in range(count):
            objective += at(block.least, item) * at(block.sums, item) * at(block.scales, item)
        for centre in range(k):
            row, mass = centre * _BLOCK, splat_tile(0)
            for place in range(0, count, TILE):
                mass = add(mass, load_tile(weights, row + place))
            masses[centre] += total(mass)
            for f in range(d):
                moment = splat_tile(0)
                for place in range(0, count, TILE):
                    x = load_tile(tiles, (first + place) * d + f * TILE)
                    moment = multiply_add(x, load_tile(weights, row + place), moment)
                moments[centre, f] += total(moment)
    largest = 0.0
    for centre in range(k):
        shift = 0.0
        for f in range(d if masses[centre] else 0):
            mean = np.float32(moments[centre, f] / masses[centre])
            shift += (mean - centres[centre, f]) ** 2
            centres[centre, f] = mean
        largest = max(largest, shift)
    return objective, largest


@kernel
def _weigh(points: Points, first: int, centres: Floats, fuzzifier: float, block: Block) -> int:
    """Fill `block` for the items from `first` on, and count them."""
    weights, powers, least, sums, scales = block
    count = min(_BLOCK, points.n - first)
    slots = min(_BLOCK, points.n_tiles * TILE - first)
    _measure(points, first, count, centres, block)
    sharpness, softness = np.float32(1 / (fuzzifier - 1)), np.float32(1 - fuzzifier)
    sums[:], scales[:] = 0, 0  # the last tile's padding keeps a scale of 0, and so has no weight
    for centre in range(len(centres)):
        own_weights, own_powers = weights[centre * _BLOCK :], powers[centre * _BLOCK :]
        for item in range(slots):
            ratio = least[item] / own_weights[item]
            power = small_power(ratio, sharpness)
            own_weights[item], own_powers[item] = power * ratio, power
            sums[item] += power
    for item in range(count):
        scales[item] = small_power(sums[item], softness) / sums[item]
    for centre in range(len(centres)):
        own_weights = weights[centre * _BLOCK :]
        for item in range(slots):
            own_weights[item] *= scales[item]
    return count


@inlined
def _measure(points: Points, first: int, count: int, centres: Floats, block: Block) -> None:
    """From differences: the shorter |x|² - 2xc + |c|² is too rough near a centre for ratios."""
    k, d = centres.shape
    for place in range(0, count, TILE):
        least = splat_tile(np.inf)
        for centre in range(k):
            squares = splat_tile(_TINY)
            for f in range(d):
                x = load_tile(points.tiles, (first + place) * d + f * TILE)
                step = subtract(x, centres[centre, f])
                squares = multiply_add(step, step, squares)
            store(block.weights, centre * _BLOCK + place, squares)
            least = minimum(least, squares)
        store(block.least, place, least)
