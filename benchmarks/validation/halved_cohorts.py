"""One half of a real cohort judges the clusters of the other half."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score, silhouette_samples

from benchmarks.validation.calibration import calibration_error, came_back
from benchmarks.validation.cohorts import real_cohorts, study_of
from benchmarks.validation.experiments import judge
from clustagree_core._support.arrays import Ints
from clustagree_core.judge.verdict import AGREE, CORE, DISAGREE, INCONCLUSIVE
from clustagree_core.methods.steps import nearest_centre
from clustagree_core.pipeline.study import Study

SPLITS, RUNS = 4, 199
MODELS: dict[str, dict[str, Any]] = {
    "`cohort`": {},
    "`cohort`, half of the samples": {"sigma_factor": 0.5**0.5},
    "`noise`": {"perturbation": "noise"},
}
METHODS = ("pam", "ward", "average", "gmm", "som", "spectral", "divisive")


def halves(splits: int, **options: Any) -> Iterator[tuple[Study, Ints]]:
    """Each half at K = 2, 4 and the number of diagnoses, placed by the other's centres."""
    for values, classes in real_cohorts().values():
        for split in range(splits):
            order = np.random.default_rng([split, len(values)]).permutation(len(values))
            for k in sorted({2, 4, int(classes.max()) + 1}):
                pair = [study_of(values[order[at::2]], k, runs=RUNS, **options) for at in (0, 1)]
                for own, other in (pair, pair[::-1]):
                    centres = other.reference.centres(other.prepared.values)
                    yield own, nearest_centre(own.prepared.values, centres)[0]


def on_halves(splits: int, **options: Any) -> dict[str, object]:
    words, columns = [], []
    for study, placed in halves(splits, **options):
        words.append(judge(study, [placed])[0].word)
        result, labels = study.analysis(), study.reference.labels
        several = 1 < labels.max() + 1 < len(labels)
        widths = silhouette_samples(study.prepared.values, labels) if several else 0 * labels
        right = came_back(labels, placed)
        columns.append([result.baseline.stability, widths, right, result.status == CORE])
    stability, widths, right, core = map(np.concatenate, zip(*columns, strict=True))
    return {
        "`disagree`": f"{words.count(DISAGREE) / len(words):.0%}",
        "`inconclusive`": f"{words.count(INCONCLUSIVE) / len(words):.0%}",
        "calibration error": f"{calibration_error(stability, right):.3f}",
        "`core`": f"{core.mean():.0%}",
        "right among `core`": f"{right[core].mean():.0%}",
        "AUC: stability, silhouette": ", ".join(
            f"{roc_auc_score(right, score):.2f}" for score in (stability, widths)
        ),
    }


def on_diagnoses(**options: Any) -> dict[str, object]:
    """Whole cohorts: a model that lets every labelling agree would pass on halves too."""
    close, far = [], []
    for values, classes in real_cohorts().values():
        [verdict] = judge(study_of(values, int(classes.max()) + 1, runs=999, **options), [classes])
        index = verdict.comparison.agreement.indices.adjusted_rand
        (close if index >= 0.5 else far if index < 0.25 else []).append(verdict.word)
    return {
        "diagnoses `agree`, ARI ≥ 0.5": f"{close.count(AGREE)} of {len(close)}",
        "`disagree`, ARI < 0.25": f"{far.count(DISAGREE)} of {len(far)}",
    }


def model_rows() -> Iterator[dict[str, object]]:
    for model, options in MODELS.items():
        yield {"model": model, **on_halves(SPLITS, **options), **on_diagnoses(**options)}


def method_rows() -> Iterator[dict[str, object]]:
    for method in METHODS:
        yield {"reference": f"`{method}`", **on_halves(1, reference=method)}
