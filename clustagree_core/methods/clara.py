"""CLARA (Kaufman and Rousseeuw): PAM on samples of the items, for data too large for PAM."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.methods import pam
from clustagree_core.methods.base import MAX_CLUSTERS, Method, Parameter
from clustagree_core.methods.pam import find_medoids
from clustagree_core.methods.steps import nearest_centre, without_gaps

DRAWS, SIZE = 10, 1000


def cluster(values: Floats, k: int, seed: int, draws: int, size: int) -> Ints:
    if len(values) <= size:
        return find_medoids(values, k)[1]
    rng = np.random.default_rng(seed)
    best: Ints = np.empty(0, np.intp)
    least, labels = np.inf, best
    for _ in range(draws):
        # Every draw includes the best medoids so far, and is judged on all items.
        drawn = np.union1d(best, rng.choice(len(values), size - len(best), replace=False))
        medoids = drawn[find_medoids(values[drawn], k)[0]]
        nearest, distances = nearest_centre(values, values[medoids])
        if (total := float(distances.sum())) < least:
            least, best, labels = total, medoids, nearest
    return without_gaps(labels)


def seconds(n: int, d: int, k: int) -> float:
    return (
        pam.seconds(n, d, k) if n <= SIZE else DRAWS * (pam.seconds(SIZE, d, k) + 1e-9 * n * d * k)
    )


CLARA = Method(
    name="clara",
    title="CLARA",
    summary="PAM for large data: it seeks the central profiles in random subsets.",
    cluster=cluster,
    seconds=seconds,
    releases_gil=True,
    parameters=(
        Parameter(
            name="draws",
            title="Subsets",
            help="How many random subsets PAM is applied to. The best result is kept.",
            default=DRAWS,
            maximum=1000,
        ),
        Parameter(
            name="size",
            title="Subset size",
            help="Items in each subset. With no more items than this, CLARA is PAM.",
            default=SIZE,
            minimum=2 * MAX_CLUSTERS,
            maximum=10_000,
        ),
    ),
)
