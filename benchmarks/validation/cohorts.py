"""Real cohorts of tumour samples, and simulated ones with their covariance."""

from functools import cache
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.datasets import REAL_DATA
from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.api import open_study
from clustagree_core.pipeline.study import Study

PATIENTS, GENES = 70, 800
GROUP_DISTANCE = 6  # in deviations along the leading component


@cache
def real_cohorts() -> dict[str, tuple[Floats, Ints]]:
    """Samples x genes on a log scale, and each sample's diagnosis."""
    cohorts = {}
    for labels in sorted(REAL_DATA.glob("tumours/*_labels.csv")):
        name = labels.name.removesuffix("_labels.csv")
        table = labels.with_name(f"{name}.csv")
        prepared = open_study(table, k=2, items="samples", standardize=False).prepared
        classes = pd.read_csv(labels, index_col=0)["class"].reindex(prepared.ids)
        cohorts[name] = prepared.values, pd.factorize(classes)[0]
    return cohorts


def study_of(samples: Floats, k: int, **options: Any) -> Study:
    names = [f"patient{a}{b}" for a in ascii_lowercase for b in ascii_lowercase][: len(samples)]
    table = pd.DataFrame(samples.T, columns=names).add_prefix("gene", axis=0)
    return open_study(table, k=k, items="samples", scale="log", workers=1, **options)


def simulated_cohort(shape: str, seed: int, like: Floats) -> Floats:
    """Patients with the covariance of the cohort `like`, about its mean or about zero."""
    rng, like = np.random.default_rng([seed, 7]), like[:, :GENES]
    _, lengths, axes = np.linalg.svd(like - like.mean(axis=0), full_matrices=False)
    scores = rng.normal(size=(PATIENTS, len(lengths)))
    match shape:
        case "heavy tails":
            scores /= np.sqrt(rng.chisquare(4, (PATIENTS, 1)) / 4)
        case "several samples of each patient":
            patient = np.arange(PATIENTS) // rng.integers(2, 6)
            scores = scores[patient] + rng.normal(0, rng.uniform(0, 0.45), scores.shape)
        case "skewed":
            scores[:, 0] = rng.exponential(size=PATIENTS) - 1
        case "gradient":
            scores[:, 0] = rng.uniform(-1, 1, PATIENTS) * np.sqrt(3) * rng.uniform(1, 3)
        case "two groups":
            scores[:, 0] += GROUP_DISTANCE * (np.arange(PATIENTS) < PATIENTS // 2)
    centre = like.mean(axis=0) if rng.random() < 0.5 else 0
    return np.asarray(centre + (scores * lengths / np.sqrt(len(like) - 1)) @ axes)
