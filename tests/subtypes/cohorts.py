"""Seeded cohorts with known subtypes."""

import numpy as np
import pandas as pd

from clustagree_core import assess
from tests.core.datasets import cohort

PLANTED = 15  # the first so many genes mark subtype 0, the next subtype 1, and so on


def patients(n, k=2, effect=2.5, n_genes=300, seed=0):
    """Log2 values, and each patient's subtype."""
    rng, truth = np.random.default_rng(seed), np.arange(n) % k
    raised = np.arange(n_genes) // PLANTED == truth[:, None]
    table = cohort(rng.normal(8, 2, n_genes) + effect * raised + rng.normal(0, 0.7, raised.shape))
    return table, pd.Series(truth, table.columns, name="subtype").map("type {}".format)


def as_counts(logs):
    rng = np.random.default_rng(1)
    counts = rng.poisson(2**logs * rng.uniform(0.3, 3, logs.shape[1]))
    return pd.DataFrame(counts, logs.index, logs.columns)


def analysed(table, k=2, **options):
    return assess(table, k, items="samples", runs=19, **options)
