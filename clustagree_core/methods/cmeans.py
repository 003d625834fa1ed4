"""Fuzzy c-means as in Mfuzz. An item's label is the cluster of its highest membership."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.projections import narrowed
from clustagree_core.agreement.matching import cluster_means
from clustagree_core.errors import InputError
from clustagree_core.methods import kmeans
from clustagree_core.methods.base import Method, Parameter
from clustagree_core.methods.steps import without_gaps

# Squared shifts of a centre, as shares of the total variance.
_ROUGH, _FINE, _EXACT = 1e-5, 1e-8, 1e-12
_SETTLING_ROUNDS = 5
_EQUAL_WITHIN = 1e-3


def mfuzz_fuzzifier(n: int, d: int) -> float:
    """Mfuzz's estimate for n items and d features."""
    power: float = d ** (-0.0406 * math.log(n) - 0.1134)
    return 1 + (1418 / n + 22.05) / d**2 + (12.33 / n + 0.243) * power


def cluster(values: Floats, k: int, seed: int, fuzzifier: float | None) -> Ints:
    """The best of enough starts that seeds agree."""
    n, d = values.shape
    starts = int(np.clip(3e7 / (n * min(n, d) * k), 50, 500))
    points, used = _centred(values), fuzzifier or mfuzz_fuzzifier(n, d)
    shares = _converged(points, _starts(points, k, seed, starts), used, _FINE)
    if fuzzifier and shares.shape[1] > 1 and np.ptp(shares) < _EQUAL_WITHIN:
        raise InputError(
            f"With a fuzzifier of {fuzzifier:g}, every profile belongs equally to all clusters. "
            f"Choose one nearer 1, or leave it empty for Mfuzz's {mfuzz_fuzzifier(n, d):.3g}."
        )
    labels = _highest(shares)
    # `memberships` has only the labels to go by, so end on labels that it gives back.
    for _ in range(_SETTLING_ROUNDS):
        before, labels = labels, _highest(memberships(values, labels, used))
        if np.array_equal(before, labels):
            break
    return labels


def cluster_copy(
    values: Floats, k: int, seed: int, fuzzifier: float | None, *, default: float, starts: int
) -> Ints:
    points, fuzzifier = _centred(values), fuzzifier or default
    return _highest(_converged(points, _starts(points, k, seed, starts), fuzzifier, _ROUGH, _FINE))


def for_runs(shape: tuple[int, ...], starts: int) -> Callable[..., Ints]:
    """A cohort has fewer items and features than the data, whose fuzzifier it must keep."""
    return partial(cluster_copy, default=mfuzz_fuzzifier(*shape), starts=starts)


def memberships(values: Floats, labels: Ints, fuzzifier: float | None = None) -> Floats:
    """Items x clusters, at the optimum that the clusters' means lead to."""
    points, fuzzifier = _centred(values), fuzzifier or mfuzz_fuzzifier(*values.shape)
    return _converged(points, cluster_means(points, labels)[np.newaxis], fuzzifier, _EXACT)


def _centred(values: Floats) -> Floats:
    points = narrowed(values)
    centred: Floats = points - points.mean(axis=0)
    return centred


def _starts(points: Floats, k: int, seed: int, count: int) -> Floats:
    """The centres of separate k-means starts, which cost far less than fuzzy iterations."""
    seeds = np.random.SeedSequence(seed).generate_state(count)
    partitions = (kmeans.cluster_copies(points[np.newaxis], k, s, 1)[0] for s in seeds[:, None])
    return np.array([cluster_means(points, labels.astype(np.intp)) for labels in partitions])


def _converged(points: Floats, starts: Floats, fuzzifier: float, *tolerances: float) -> Floats:
    """The memberships of the best start. Only the best goes on to each further tolerance."""
    from clustagree_core.kernels.compile import as_float32
    from clustagree_core.kernels.fuzzy import best_centres, memberships_at

    points, starts, fuzzifier = as_float32(points), as_float32(starts), float(fuzzifier)
    for tolerance in tolerances:
        starts = best_centres(points, starts, fuzzifier, tolerance)[np.newaxis]
    shares: Floats = memberships_at(points, starts[0], fuzzifier)
    return shares.astype(np.float64)


def _highest(shares: Floats) -> Ints:
    return without_gaps(shares.argmax(axis=1))


def seconds(n: int, d: int, k: int) -> float:
    return 5e-4 + 1.2e-8 * n * k * (min(n, d) + 12) + 3e-9 * n * d


CMEANS = Method(
    name="cmeans",
    title="Fuzzy c-means",
    summary="As in Mfuzz: like k-means, but each profile belongs in part to every cluster.",
    cluster=cluster,
    for_runs=for_runs,
    memberships=memberships,
    seconds=seconds,
    releases_gil=True,
    parameters=(
        Parameter(
            name="fuzzifier",
            title="Fuzzifier",
            help="Near 1 it is k-means; larger values share items more evenly among clusters. "
            "By default Mfuzz's estimate from the size of the table.",
            kind=float,
            minimum=1.001,
            maximum=10,
        ),
    ),
)
