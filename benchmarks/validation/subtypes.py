"""How often the separation test finds groups: where there are none, and where there are some."""

from collections import Counter
from collections.abc import Callable, Iterator
from unittest.mock import patch

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.metrics import adjusted_rand_score

from benchmarks.validation.cohorts import real_cohorts, simulated_cohort, study_of
from clustagree_core._support.arrays import Floats
from clustagree_core.api import open_study
from clustagree_core.judge import separation
from clustagree_core.judge.clouds import BATCH, Cut
from clustagree_core.judge.separation import GRADED, NOT_SEPARATE, SEPARATE, Separation
from clustagree_core.judge.verdict import CORE
from clustagree_core.pipeline.study import Study
from clustagree_core.progress import Progress
from clustagree_core.studies.simulated_data import simulate

COHORTS, KS, GENE_SETS = 200, (2, 3, 4, 5, 6), 10
SHAPES = ("normal", "heavy tails", "several samples of each patient", "gradient", "skewed")


class FreshScores(Cut):
    """M3C's null: new normal scores on each component, so the covariance holds only on average."""

    def _rotations(self, gradient: bool) -> Floats:
        columns = self.rng.normal(size=(BATCH, *self.scores.shape)) * self.scores.std(0, ddof=1)
        return np.asarray(columns - columns.mean(axis=1, keepdims=True))


def with_m3c_null(study: Study) -> Separation:
    with patch.object(separation, "Cut", FreshScores):
        return study.separation_of(study.prepared, study.reference.labels)


def cohort_studies(shape: str, ks: tuple[int, ...]) -> Iterator[Study]:
    sources = [values for values, _ in real_cohorts().values()]
    for seed in range(COHORTS):
        samples = simulated_cohort(shape, seed, sources[seed % len(sources)])
        yield study_of(samples, ks[seed % len(ks)], runs=199, seed=seed)


def simulated_rows() -> Iterator[dict[str, object]]:
    for shape, ks in [*((shape, KS) for shape in SHAPES), ("two groups", (4,))]:
        found = []
        for study in cohort_studies(shape, ks):
            study.run(Progress())
            ours, theirs = study.separation, with_m3c_null(study)
            core = CORE in study.analysis().status
            counts = len(ours.groups), len(theirs.groups)
            found.append([core, SEPARATE in ours.words, counts[0] == 2, *np.greater(counts, 1)])
        titles = "a `core` sample", "a `separate` cluster", "two groups", "two or more"
        shares = (f"{100 * share:.1f}" for share in np.mean(found, axis=0))
        yield {"cohort": shape, **dict(zip([*titles, "with M3C's null"], shares, strict=True))}


def real_rows() -> Iterator[dict[str, object]]:
    for name, (values, classes) in real_cohorts().items():
        study = study_of(values, int(classes.max()) + 1)
        words, theirs = Counter(study.separation.words), with_m3c_null(study)
        yield {
            "cohort": name,
            "K": study.settings.k,
            "ARI": f"{adjusted_rand_score(classes, study.reference.labels):.2f}",
            "clusters": ", ".join(f"{count} {word}" for word, count in words.most_common()),
            "groups": len(study.separation.groups),
            "with M3C's null": len(theirs.groups),
        }


def _patterns(rng: Generator) -> Floats:
    values = simulate(seed=int(rng.integers(2**32))).iloc[:, :-1].to_numpy()
    return np.asarray(values * rng.lognormal(0, 0.6, (len(values), 1)))


def _phases(rng: Generator) -> Floats:
    waves = np.cos(rng.uniform(0, 2 * np.pi, (500, 1)) + np.arange(12) / 2)
    return np.asarray(waves + rng.normal(0, 0.3, waves.shape))


def _rings(rng: Generator) -> Floats:
    angles, radii = rng.uniform(0, 2 * np.pi, 600), 1 + np.arange(600)[:, np.newaxis] % 2
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(circle * radii + rng.normal(0, 0.04, circle.shape))


GENES: dict[str, tuple[Callable[[Generator], Floats], dict[str, object]]] = {
    "nine patterns of any amplitude, K = 9": (_patterns, {"k": 9}),
    "the same, K = 14": (_patterns, {"k": 14}),
    "waves of every phase, K = 5": (_phases, {"k": 5}),
    "random walks, K = 5": (lambda rng: rng.normal(size=(500, 10)).cumsum(axis=1), {"k": 5}),
    "two rings, spectral": (_rings, {"k": 2, "reference": "spectral", "standardize": False}),
    "two rings, k-means": (_rings, {"k": 2, "standardize": False}),
}


def gene_rows() -> Iterator[dict[str, object]]:
    for title, (make, options) in GENES.items():
        words: list[str] = []
        for seed in range(GENE_SETS):
            table = pd.DataFrame(make(np.random.default_rng([seed, 2])))
            table = table.add_prefix("gene", axis=0).add_suffix("h", axis=1)
            words += open_study(table, scale="log", **options).separation.words
        shares = {w: words.count(w) / len(words) for w in (SEPARATE, GRADED, NOT_SEPARATE)}
        yield {"genes": title, **{f"`{w}`": f"{100 * share:.0f}" for w, share in shares.items()}}
