"""Perturbed k-means runs beside loops over other libraries.

Everyone gets one core and five starts, makes the noise, and is scored by the same code. A peer
counts only in a configuration whose mean sum of squares is within 0.5% of scikit-learn's.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import faiss
import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from benchmarks import datasets
from benchmarks.measure import print_table, timed
from clustagree_core.agreement.matching import cluster_means
from clustagree_core.agreement.measures import pair_weights
from clustagree_core.analysis import Study
from clustagree_core.api import open_study
from clustagree_core.arrays import Floats, Ints
from clustagree_core.judge.baseline import score_runs
from clustagree_core.judge.thresholds import ALPHAS

STARTS = 5
QUALITY = 1.005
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


def race(table: pd.DataFrame, k: int, n_runs: int) -> dict[str, object]:
    study = open_study(table, k=k, starts=STARTS)
    plan, runs = study.plan, range(n_runs)
    copies = plan.copies(runs)

    def mean_squares(peer: Clusterer) -> float:
        return float(np.mean([sum_of_squares(c, peer(c, k, i)) for i, c in enumerate(copies)]))

    def per_run(work: Callable[[], object], repeats: int = 2) -> float:
        return 1000 * timed(work, repeats)[0] / n_runs

    standard = mean_squares(with_scikit_learn)
    ours = float(np.mean(list(map(sum_of_squares, copies, plan.run(runs)))))
    by_speed = sorted(
        faiss_configurations(), key=lambda f: timed(partial(f, copies[0], k, 0), 2)[0]
    )
    best_faiss = next((f for f in by_speed if mean_squares(f) <= standard * QUALITY), None)
    peers = {
        "scikit-learn": per_run(lambda: loop_over(with_scikit_learn, study, n_runs)),
        "faiss": best_faiss and per_run(lambda: loop_over(best_faiss, study, n_runs)),
    }
    own = per_run(lambda: score(study, plan.run(runs)))
    return {
        "Items × features, K": f"{len(plan.values):,} × {plan.values.shape[1]:,}, {k}",
        "Ours": own,
        **{name: time or "too poor" for name, time in peers.items()},
        "Lead over the fastest": f"{min(filter(None, peers.values())) / own:.1f}×",
        "Our sum of squares": f"{ours / standard - 1:+.2%}",
    }


def main() -> None:
    jobs = [
        (datasets.sporulation(477), 7, 400),
        (datasets.sporulation(6118), 7, 60),
        (datasets.simulated(20_000, 12, 12), 12, 30),
        (datasets.simulated(5000, 100, 10), 10, 30),
    ]
    with threadpool_limits(1):
        print_table("K-means runs (ms a run on one core)", (race(*job) for job in jobs))
