"""The hit rates in docs/choosing-k.md. Run `python -m tests.choosing_k.hit_rates`."""

import numpy as np

from benchmarks.validation.cohorts import simulated_cohort, study_of
from clustagree_core.progress import Progress
from clustagree_core.studies.simulated_data import simulate
from clustagree_core.studies.sweep import sweep
from tests.choosing_k.studies import swept
from tests.core.datasets import blobs, distinct_patterns
from tests.core.test_separation import LIKE

SEEDS = range(2000, 2010)  # used neither by the tests nor in choosing the rule
CLUSTERED = [
    (distinct_patterns, 300, 12, 0.4),
    (distinct_patterns, 300, 12, 1.2),
    (distinct_patterns, 60, 12, 0.4),
    (distinct_patterns, 1000, 20, 0.6),
    (blobs, 300, 7, 0.25),
    (blobs, 38, 3051, 1.0),
]
NOISE = [(300, 3), (300, 10), (40, 8), (1000, 4), (38, 3051)]


def of_samples(values):
    return sweep(study_of(values, 2), Progress())


def report(name, truth, data_sets, choose=swept, **options):
    found = [choose(values, **options).suggestion for values in data_sets]
    print(f"{name}, K = {truth}: {found.count(truth)} of {len(found)} {found}", flush=True)


if __name__ == "__main__":
    report("simulation", 9, (simulate(seed=seed).iloc[:, :-1].to_numpy() for seed in SEEDS))
    for shape in NOISE:
        for standardize in (True, False):
            noise = (np.random.default_rng(seed).normal(size=shape) for seed in SEEDS)
            report(f"noise {shape}, {standardize=}", 1, noise, standardize=standardize)
    for make, n, d, noise in CLUSTERED:
        for k in (3, 6, 9):
            data_sets = (make(n, d, k, noise, seed)[0] for seed in SEEDS)
            report(f"{make.__name__} {n} x {d}, noise {noise}", k, data_sets)
    for shape, truth in {"normal": 1, "heavy tails": 1, "two groups": 2}.items():
        report(shape, truth, (simulated_cohort(shape, seed, LIKE) for seed in SEEDS), of_samples)
    for k in (3, 6, 9):
        report("subtypes", k, (blobs(72, 1000, k, 3, seed)[0] for seed in SEEDS), of_samples)
