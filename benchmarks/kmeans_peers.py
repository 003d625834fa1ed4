"""Perturbed k-means runs beside loops over other libraries.

Everyone gets one core and five starts, makes the noise, and is scored by the same code. A peer
counts only in a configuration whose mean sum of squares is within 0.5% of scikit-learn's and,
where features outnumber items, that finds the optimum about as often as R's Hartigan-Wong.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product

import faiss
import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from benchmarks import datasets
from benchmarks.measure import print_table, timed
from benchmarks.peak import share_of_peak
from benchmarks.r import HAS_R, cluster_in_r
from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.agreement.matching import cluster_means
from clustagree_core.agreement.measures import pair_weights
from clustagree_core.api import open_study
from clustagree_core.judge.baseline import score_runs
from clustagree_core.judge.thresholds import ALPHAS
from clustagree_core.methods import kmeans
from clustagree_core.methods.pam import find_medoids
from clustagree_core.pipeline.study import Study

STARTS = 5
QUALITY = 1.005
PATIENCE = 6  # seconds
Clusterer = Callable[[Floats, int, int], Ints]


def with_scikit_learn(values: Floats, k: int, seed: int) -> Ints:
    return KMeans(k, n_init=STARTS, random_state=seed).fit_predict(values)


def with_faiss(values: Floats, k: int, seed: int, **settings: int) -> Ints:
    model = faiss.Kmeans(
        values.shape[1], k, nredo=STARTS, seed=seed, min_points_per_centroid=1, **settings
    )
    model.train(values)
    return model.assign(values)[1]


def faiss_configurations() -> Iterator[Clusterer]:
    """faiss trains on a subsample for a fixed number of iterations; each choice gets its chance."""
    seedings = (faiss.ClusteringInitMethod_RANDOM, faiss.ClusteringInitMethod_KMEANS_PLUS_PLUS)
    for iterations, sample, seeding in product((10, 25, 60), (256, 10**6), seedings):
        yield partial(
            with_faiss, niter=iterations, max_points_per_centroid=sample, init_method=seeding
        )


def sum_of_squares(values: Floats, labels: Ints) -> float:
    labels = np.unique(labels, return_inverse=True)[1]
    return float(((values - cluster_means(values, labels)[labels]) ** 2).sum(dtype=float))


def score(study: Study, runs: Ints) -> None:
    reference = study.reference.labels
    score_runs(reference, runs, pair_weights(reference), ALPHAS)


def loop_over(peer: Clusterer, study: Study, n_runs: int) -> None:
    values, rng = study.plan.values, np.random.default_rng(0)
    noisy = (
        values + study.sigma * rng.standard_normal(values.shape, np.float32) for _ in range(n_runs)
    )
    runs = [peer(copy, study.settings.k, seed) for seed, copy in enumerate(noisy)]
    score(study, np.array(runs, np.uint8))


def quickest(work: Callable[[], object]) -> float:
    """Everyone gets about the same time to meet a quiet moment."""
    first = timed(work)[0]
    return min(first, timed(work, max(1, int(PATIENCE / first)))[0])


def race(table: pd.DataFrame, k: int, n_runs: int, items: str = "genes") -> dict[str, object]:
    study = open_study(table, k=k, starts=STARTS, items=items, perturbation="noise")
    plan, runs = study.plan, range(n_runs)
    copies, (n, d) = plan.copies(runs), plan.values.shape

    def squares(labels: Iterable[Ints]) -> Floats:
        return np.array(list(map(sum_of_squares, copies, labels, strict=True)))

    def squares_with(peer: Clusterer) -> Floats:
        return squares(peer(copy, k, seed) for seed, copy in enumerate(copies))

    standard, own_labels = squares_with(with_scikit_learn), plan.run(runs)
    r_seconds, r_labels = cluster_in_r("kmeans", copies, k) if HAS_R else (None, own_labels)
    optimum = squares_with(partial(kmeans.cluster, starts=500)) if d > n else None

    def found(own: Floats) -> float:
        return 1.0 if optimum is None else float((own <= optimum * (1 + 1e-6)).mean())

    def counts(own: Floats) -> bool:
        as_often = found(own) >= found(squares(r_labels)) - 0.02
        return bool(own.mean() <= standard.mean() * QUALITY) and as_often

    def seconds_of(peer: Clusterer | None) -> float | None:
        return peer and quickest(lambda: loop_over(peer, study, n_runs))

    by_speed = sorted(
        faiss_configurations(), key=lambda f: timed(partial(f, copies[0], k, 0), 2)[0]
    )
    peers = {
        "scikit-learn": seconds_of(with_scikit_learn if counts(standard) else None),
        "faiss": seconds_of(next((f for f in by_speed if counts(squares_with(f))), None)),
        "R": r_seconds + timed(lambda: score(study, r_labels))[0]
        if r_seconds and counts(squares(r_labels))
        else None,
    }
    ours = quickest(lambda: score(study, plan.run(runs)))
    quality = f"{squares(own_labels).mean() / standard.mean() - 1:+.2%}"
    if d > n:
        quality += f"; optimum {found(squares(own_labels)):.0%}, R {found(squares(r_labels)):.0%}"
    return {
        "Items × features, K": f"{n:,} × {d:,}, {k}",
        "Ours": 1000 * ours / n_runs,
        **{name: 1000 * time / n_runs if time else "–" for name, time in peers.items()},
        "Lead": f"{min(filter(None, peers.values()), default=np.nan) / ours:.1f}×",
        "Our sum of squares": quality,
        "Of peak": "–" if d > n else f"{share_of_peak(copies, k):.0%}",
    }


def race_pam(table: pd.DataFrame, k: int, n_runs: int) -> dict[str, object]:
    study = open_study(table, k=k, reference="pam")
    plan, runs = study.plan, range(n_runs)
    copies = plan.copies(runs)
    r_seconds, medoid_of = cluster_in_r("pam", copies, k)
    ours, labels = timed(lambda: plan.run(runs), 2)
    scoring = timed(lambda: score(study, labels))[0]
    same = [set(find_medoids(c, k)[0]) == set(r) for c, r in zip(copies, medoid_of, strict=True)]
    return {
        "Items × features, K": f"{len(plan.values):,} × {plan.values.shape[1]:,}, {k}",
        "Ours": 1000 * (ours + scoring) / n_runs,
        "R": 1000 * (r_seconds + scoring) / n_runs,
        "Lead": f"{(r_seconds + scoring) / (ours + scoring):.1f}×",
        "Same medoids": f"{sum(same)} of {n_runs}",
    }


def main() -> None:
    jobs = [
        (datasets.sporulation(477), 7, 1000),
        (datasets.sporulation(6118), 7, 100),
        (datasets.simulated(20_000, 12, 12), 12, 30),
        (datasets.simulated(5000, 100, 10), 10, 20),
        (datasets.leukaemia(), 2, 200, "samples"),
    ]
    with threadpool_limits(1):
        print_table("K-means runs (ms a run on one core)", (race(*job) for job in jobs))
        if HAS_R:
            print_table(
                "PAM runs (ms a run on one core)", [race_pam(datasets.sporulation(477), 7, 100)]
            )
