"""Simulated experiments with equal true profiles, and the product's verdicts on them."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.agreement.matching import match_to_reference
from clustagree_core.api import open_study
from clustagree_core.judge.comparison import score
from clustagree_core.judge.verdict import Verdict, reach_verdict
from clustagree_core.pipeline.study import Study
from clustagree_core.progress import Progress
from clustagree_core.studies.simulated_data import CLUSTER_SIZES, simulate

EXPERIMENTS = 24
RUNS = 499  # alpha x (runs + 1) is whole, so rounding does not lower the rates
NOISE_LEVELS = (0.2, 0.4, 0.6)


@cache
def experiment(seed: int, noise: float, replicates: int = 1, blended: bool = False) -> Study:
    """`noise` is that of a time point's mean, however many replicates it has."""
    tables = []
    for replicate in range(replicates):
        table = _measured(noise * np.sqrt(replicates), seed * replicates + replicate)
        table += _departures() if blended else 0
        tables.append(table.add_suffix(f"_rep{replicate + 1}" if replicates > 1 else ""))
    # Without the filter of flat genes, every experiment has the same genes.
    return open_study(
        pd.concat(tables, axis=1), k=len(CLUSTER_SIZES), runs=RUNS, seed=seed, fdr=1, workers=1
    )


def experiments(
    noise: float, replicates: int = 1, blended: bool = False, **options: Any
) -> list[Study]:
    seeds = range(EXPERIMENTS)
    return [experiment(seed, noise, replicates, blended).changed(**options) for seed in seeds]


def _measured(noise: float, seed: int) -> pd.DataFrame:
    return simulate(noise, seed=seed).drop(columns="true_pattern")


def _departures() -> Floats:
    """Take each true profile up to half way to another, so that no gaps part the clusters."""
    rng, true = np.random.default_rng([0, 1]), _measured(0, 0).to_numpy()
    departures: Floats = rng.uniform(0, 0.5, (len(true), 1)) * (rng.permutation(true) - true)
    return departures


def judge(study: Study, clusterings: Sequence[Ints]) -> list[Verdict]:
    """The verdicts that these would get as outside labels, without the cost of reading them."""
    study.run(Progress())
    reference, settings = study.reference.labels, study.settings
    scores = score(
        reference,
        [match_to_reference(reference, labels.astype(int)) for labels in clusterings],
        study.runs,
        weights=settings.weights,
        alphas=[settings.alpha],
        seed=settings.seed,
    )
    structure = study.structure.present
    return [reach_verdict(each, settings.alpha, structure=structure) for each in scores.comparisons]
