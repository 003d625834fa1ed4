"""The table in docs/choosing-k.md. Run `python -m tests.choosing_k.hit_rates`."""

import numpy as np

from clustagree_core.simulate import simulate
from tests.choosing_k.studies import swept
from tests.core.datasets import blobs, distinct_patterns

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


def report(name, truth, data_sets, **options):
    found = [swept(values, **options).suggestion for values in data_sets]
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
