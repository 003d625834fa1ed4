"""Telling patterns from noise: in a whole data set, and gene by gene."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks.validation.intervals import of_count, of_mean
from clustagree_core import assess
from clustagree_core._support.arrays import Floats
from clustagree_core.judge.structure import check_structure
from clustagree_core.judge.verdict import CORE
from clustagree_core.prepare.standardize import standardize

Shape = tuple[int, int]

SHAPES = ((12, 6), (40, 8), (300, 8), (100, 40), (20, 200))
DATA_SETS = 50
PATTERNED_GENES, NOISE_GENES, PLANTED_SETS = 420, 180, 5


def patterned(rng: Generator, shape: Shape, *, k: int, noise: float) -> Floats:
    """Items that follow one of k uncorrelated patterns of deviation 1."""
    n, d = shape
    patterns = np.cos(np.pi * np.arange(1, k + 1)[:, np.newaxis] * (np.arange(d) + 0.5) / d)
    values: Floats = standardize(patterns)[np.arange(n) % k] + rng.normal(0, noise, shape)
    return values


def graded_trend(rng: Generator, shape: Shape) -> Floats:
    """No groups: each item has its own slope, up or down."""
    trend = patterned(rng, shape, k=1, noise=0)
    return trend * rng.normal(size=(shape[0], 1)) + rng.normal(size=shape)


def drifting_noise(rng: Generator, shape: Shape) -> Floats:
    """No groups, but neighbouring columns have a correlation of 0.5."""
    steps = rng.normal(size=(shape[0], shape[1] + 1))
    return steps[:, 1:] + steps[:, :-1]


KINDS: dict[str, Callable[[Generator, Shape], Floats]] = {
    "normal noise": lambda rng, shape: rng.normal(size=shape),
    "heavy-tailed noise": lambda rng, shape: rng.standard_t(3, shape),
    "noise, unequal columns": lambda rng, shape: rng.normal(0, rng.uniform(1, 3, shape[1]), shape),
    "noise, correlated in time": drifting_noise,
    "one trend, noise 0.3": partial(patterned, k=1, noise=0.3),
    "one trend, noise 1": partial(patterned, k=1, noise=1),
    "one trend, graded slopes": graded_trend,
    "3 clusters, noise 0.5": partial(patterned, k=3, noise=0.5),
    "3 clusters, noise 1": partial(patterned, k=3, noise=1),
    "3 clusters, noise 2": partial(patterned, k=3, noise=2),
}


def check_rows() -> Iterator[dict[str, object]]:
    for number, (kind, make) in enumerate(KINDS.items()):
        row: dict[str, object] = {"data": kind}
        for shape in SHAPES:
            rng, found = np.random.default_rng([number, *shape]), 0
            for seed in range(DATA_SETS):
                values = standardize(make(rng, shape))
                found += check_structure(values, standardized=True, seed=seed).present
            row[f"{shape[0]} × {shape[1]}"] = of_count(found, DATA_SETS)
        yield row


def planted_noise_rows() -> Iterator[dict[str, object]]:
    for k in (2, 3, 6):
        for columns in (n for n in (4, 6, 12, 18) if n > k):
            core = np.array([_core_genes(k, columns, seed) for seed in range(PLANTED_SETS)])
            yield {
                "K": k,
                "columns": columns,
                "patterned genes": of_mean(core[:, :PATTERNED_GENES].mean(axis=1)),
                "noise genes": of_mean(core[:, PATTERNED_GENES:].mean(axis=1)),
            }


def _core_genes(k: int, columns: int, seed: int) -> pd.Series:
    rng = np.random.default_rng([seed, k, columns])
    real = patterned(rng, (PATTERNED_GENES, columns), k=k, noise=0.3)
    table = pd.DataFrame(np.vstack([real, rng.normal(size=(NOISE_GENES, columns))]))
    table = table.add_prefix("gene", axis=0).add_suffix("h", axis=1)
    return assess(table, k, runs=199, seed=seed, workers=1).items["status"] == CORE
