"""How many genes must change cluster before the verdict and the flags show it."""

from collections.abc import Iterator

import numpy as np

from benchmarks.validation.experiments import NOISE_LEVELS, experiments, judge
from benchmarks.validation.intervals import of_count, of_mean
from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.judge.verdict import DISAGREE, MOVED, REGROUPED
from clustagree_core.pipeline.study import Study

COUNTS = (2, 5, 10, 60, 70, 80, 90, 130, 160, 180, 200)
FEW = 10
DRAWS = 4


def with_moves(study: Study, count: int, *, nearest: bool = False, draw: int = 0) -> Ints:
    """The reference, with random genes put in another cluster: any, or the nearest."""
    rng = np.random.default_rng([study.settings.seed, count, draw])
    values, labels, k = study.prepared.values, study.reference.labels.copy(), study.settings.k
    genes = rng.choice(len(labels), count, replace=False)
    if nearest:
        offsets = values[genes, np.newaxis] - study.reference.centres(values)
        distances = np.linalg.norm(offsets, axis=2)
        distances[np.arange(count), labels[genes]] = np.inf
        labels[genes] = distances.argmin(axis=1)
    else:
        labels[genes] = (labels[genes] + rng.integers(1, k, count)) % k
    return labels


def verdict_rows() -> Iterator[dict[str, object]]:
    columns = {}
    for noise in NOISE_LEVELS:
        verdicts = [judge(s, [with_moves(s, n) for n in COUNTS]) for s in experiments(noise)]
        hits = np.array([[verdict.word == DISAGREE for verdict in own] for own in verdicts])
        columns[f"noise {noise}"] = [of_count(int(n), len(hits)) for n in hits.sum(axis=0)]
    for at, count in enumerate(COUNTS):
        yield {"genes moved": count, **{title: cells[at] for title, cells in columns.items()}}


def flag_rows() -> Iterator[dict[str, object]]:
    titles = ("moved: `moved`", "others: `moved`", "others: `regrouped`")
    for noise in NOISE_LEVELS:
        for nearest in (False, True):
            rates = np.array([_flag_rates(study, nearest) for study in experiments(noise)])
            yield {
                "noise": noise,
                "moved to": "the nearest cluster" if nearest else "any cluster",
                **dict(zip(titles, map(of_mean, rates.T), strict=True)),
            }


def _flag_rates(study: Study, nearest: bool) -> Floats:
    changed = [with_moves(study, FEW, nearest=nearest, draw=draw) for draw in range(DRAWS)]
    flags = np.array([verdict.flags for verdict in judge(study, changed)])
    moved = np.array(changed) != study.reference.labels
    found = flags[moved] == MOVED, flags[~moved] == MOVED, flags[~moved] == REGROUPED
    return np.array([each.mean() for each in found])
