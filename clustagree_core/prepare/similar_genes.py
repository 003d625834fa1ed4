"""Each gene's most similar others, sought among all genes or only within its own block."""

from collections.abc import Iterator

import numpy as np

from clustagree_core._support.arrays import Floats, Ints

_SAMPLED, _POWER_STEPS = 256, 4  # a rough direction splits as well as the exact one


def most_similar(shapes: Floats, count: int, block_size: int | None = None) -> Ints:
    """Genes x `count`. With a `block_size`, time grows with the genes and not with their square."""
    from clustagree_core.kernels.distances import nearest_neighbours

    found = np.empty((len(shapes), count), np.intp)
    for rows in _blocks(shapes, np.arange(len(shapes)), block_size or len(shapes)):
        found[rows] = rows[nearest_neighbours(shapes[rows], count)[0]]
    return found


def _blocks(shapes: Floats, rows: Ints, size: int) -> Iterator[Ints]:
    """Equal blocks of at most `size` genes, cut across the direction in which they vary most."""
    count = -(-len(rows) // size)
    if count == 1:
        yield rows
        return
    own, cut = shapes[rows], count // 2 * -(-len(rows) // count)
    order = np.argsort(own @ _widest_direction(own), kind="stable")
    for part in np.split(rows[order], [cut]):
        yield from _blocks(shapes, np.sort(part), size)


def _widest_direction(shapes: Floats) -> Floats:
    sample = shapes[:: max(1, len(shapes) // _SAMPLED)].astype(np.float64)
    sample -= sample.mean(axis=0)
    direction: Floats = sample[np.linalg.norm(sample, axis=1).argmax()]
    for _ in range(_POWER_STEPS):
        direction = sample @ direction @ sample
        direction /= np.linalg.norm(direction) or 1
    return direction.astype(shapes.dtype)
