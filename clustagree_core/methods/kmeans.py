"""K-means, for the data itself, for its perturbed copies and as a step of other methods."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.methods.base import Method, Parameter

TOLERANCE = 1e-4  # scikit-learn's
RACED_ITEMS = 4000
POLISHED_ITEMS = 2000  # up to here, single items decide between optima that seeds must agree on


def cluster(values: Floats, k: int, seed: int, starts: int | None = None) -> Ints:
    """The best of `starts`, each run until no item moves. By default, enough that seeds agree."""
    n, d = values.shape
    starts = starts or int(np.clip(1e9 / (n * min(n, d) * k), 50, 2000))
    labels: Ints = polished_copies(values[np.newaxis], k, np.array([seed]), starts)[0]
    return labels


def cluster_copies(copies: Floats, k: int, seeds: Ints, starts: int) -> Ints:
    return _best_of_starts(copies, k, seeds, starts, exact=False)


def polished_copies(copies: Floats, k: int, seeds: Ints, starts: int) -> Ints:
    """Slower and nearer the optimum: each start runs until no single move helps."""
    return _best_of_starts(copies, k, seeds, starts, exact=True)


def _best_of_starts(copies: Floats, k: int, seeds: Ints, starts: int, *, exact: bool) -> Ints:
    from clustagree_core.kernels.compile import as_float32
    from clustagree_core.kernels.lloyd import best_of_starts

    _, n, d = copies.shape
    if not 1 <= k <= n:
        raise ValueError(f"{n} items cannot form {k} clusters")
    # With few items in many dimensions, each item pulls its own centre so hard that Lloyd's
    # iterations barely move from their start. Hartigan's moves allow for that pull.
    wide = d > n
    points = as_float32(_in_own_span(copies) if wide else copies)
    tolerance, hartigan = 0.0 if exact else TOLERANCE, wide or (exact and n <= POLISHED_ITEMS)
    labels: Ints
    heat = 0 if hartigan or exact or starts == 1 else heat_size(n, k)
    labels = best_of_starts(points, k, starts, seeds.astype(np.uint32), tolerance, hartigan, heat)[
        0
    ]
    return labels


def heat_size(n: int, k: int) -> int:
    """The items on which a run's starts race; 0 where racing would gain little or cost accuracy."""
    size = max(100 * k, n // 10)
    return size if n >= max(RACED_ITEMS, 4 * size) else 0


def _in_own_span(copies: Floats) -> Floats:
    """The same n items in n dimensions: the Cholesky factor of their Gram matrix.

    The ridge that makes the factor exist adds one constant to every partition's sum of squares,
    so it does not change which is best.
    """
    centred = copies - copies.mean(axis=1, keepdims=True)
    gram = (centred @ centred.transpose(0, 2, 1)).astype(np.float64)
    ridge = 1e-5 * np.trace(gram, axis1=1, axis2=2) + 1e-30
    return np.linalg.cholesky(gram + ridge[:, np.newaxis, np.newaxis] * np.eye(gram.shape[1]))


def _seconds(n: int, d: int, k: int) -> float:
    return (0.6e-9 if heat_size(n, k) else 2e-9) * n * (min(n, d) + 4) * (k + 4) + 3e-9 * n * d


KMEANS = Method(
    name="kmeans",
    title="k-means",
    summary="Compact, round clusters about their mean profiles. The paper's reference.",
    cluster=cluster,
    cluster_copies=cluster_copies,
    seconds=_seconds,
    releases_gil=True,
    parameters=(
        Parameter(
            name="starts",
            title="Starts",
            help="Random starts on the unperturbed data. By default 50 to 2,000, by its size.",
            maximum=100_000,
        ),
    ),
)
