"""A self-organising map with one node for each cluster, trained by MiniSom."""

import math

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.projections import principal_components
from clustagree_core.methods.base import Method, Parameter
from clustagree_core.methods.steps import nearest_centre, without_gaps

_STEPS_PER_NODE = 200


def grid(k: int) -> tuple[int, int]:
    """The squarest grid of K nodes, longer side first."""
    short = max(side for side in range(1, math.isqrt(k) + 1) if k % side == 0)
    return k // short, short


def cluster(values: Floats, k: int, seed: int, steps: int | None) -> Ints:
    from minisom import MiniSom

    points = principal_components(values, len(values))  # at unchanged distances
    d, steps = points.shape[1], steps or _STEPS_PER_NODE * k
    som = MiniSom(*grid(k), d, sigma=1, decay_function="linear_decay_to_zero", random_seed=seed)
    # Start flat along the two leading components. MiniSom's own start needs features x features.
    nodes = som.get_weights()
    nodes[:] = 0
    for component, places in enumerate(np.indices(grid(k))[:d]):
        centred = (places - places.mean()) / max(places.max() / 2, 1)
        nodes[..., component] = centred * points[:, component].std()
    order = np.resize(np.random.default_rng(seed).permutation(len(points)), steps)
    for step, item in enumerate(order.tolist()):
        som.update(points[item], som.winner(points[item]), step, steps)
    return without_gaps(nearest_centre(points, som.get_weights().reshape(k, d))[0])


SOM = Method(
    name="som",
    title="Self-organising map",
    summary="Bends a small grid of K nodes through the data, so neighbouring clusters are alike.",
    cluster=cluster,
    seconds=lambda n, d, k: _STEPS_PER_NODE * k * (1.5e-5 + 2e-9 * k * min(n, d)) + 3e-8 * n * d,
    parameters=(
        Parameter(
            name="steps",
            title="Training steps",
            help=f"Each step shows the map one item. By default {_STEPS_PER_NODE} for each node.",
            minimum=10,
            maximum=1_000_000,
        ),
    ),
)
