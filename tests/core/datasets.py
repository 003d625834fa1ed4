"""Seeded data with known answers."""

from string import ascii_lowercase

import numpy as np
import pandas as pd

YEAST = "chu1998_sporulation_477.csv"


def frame(values, columns=None):
    """A table of genes over hourly time points."""
    columns = columns or [f"{hour}h" for hour in range(values.shape[1])]
    ids = pd.Index([f"g{number}" for number in range(len(values))], name="gene")
    return pd.DataFrame(values, index=ids, columns=columns)


def z_scores(values):
    return (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, ddof=1, keepdims=True)


def blobs(n, d, k, noise=1.0, seed=0):
    """Items scattered about k random centres, and each item's centre."""
    rng = np.random.default_rng(seed)
    truth = np.arange(n) % k
    return rng.normal(size=(k, d))[truth] + rng.normal(0, noise, (n, d)), truth


def waves(n, d, k, noise=0.3, seed=0):
    """Items that follow one of k evenly shifted waves of deviation 1, and each item's wave."""
    truth = np.arange(n) % k
    shapes = z_scores(np.cos(2 * np.pi * (np.arange(d) / d - np.arange(k)[:, None] / k)))
    return shapes[truth] + np.random.default_rng(seed).normal(0, noise, (n, d)), truth


def with_classes(values, classes):
    return frame(values).assign(known=[f"class {label}" for label in classes])


def sum_of_squares(values, labels):
    groups = (values[labels == label] for label in np.unique(labels))
    return sum(((group - group.mean(axis=0)) ** 2).sum() for group in groups)


def distinct_patterns(n, d, k, noise=0.3, seed=0):
    """Items that follow one of k uncorrelated patterns of deviation 1, and each item's pattern."""
    truth = np.arange(n) % k
    shapes = z_scores(np.cos(np.pi * np.arange(1, k + 1)[:, None] * (np.arange(d) + 0.5) / d))
    return shapes[truth] + np.random.default_rng(seed).normal(0, noise, (n, d)), truth


def replicated(means, deviation, repeats=3, seed=0):
    """Each column of `means`, measured `repeats` times (one number, or one for each column)."""
    repeats = np.broadcast_to(repeats, means.shape[1])
    names = [f"{hour}h_rep{r + 1}" for hour, count in enumerate(repeats) for r in range(count)]
    values = np.repeat(means, repeats, axis=1)
    return frame(values + np.random.default_rng(seed).normal(size=values.shape) * deviation, names)


def cohort(samples):
    """A table of genes over these samples, whose names say nothing of times or replicates."""
    names = [f"patient{a}{b}" for a in ascii_lowercase for b in ascii_lowercase]
    return frame(samples.T, names[: len(samples)])
