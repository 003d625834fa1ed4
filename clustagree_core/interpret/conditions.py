"""Each gene's cluster in each condition, where the conditions are time courses."""

from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask
from clustagree_core._support.cache import memoised
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.prepare.gene_tests import INTERACTION
from clustagree_core.prepare.standardize import MIN_FEATURES, is_constant, standardize
from clustagree_core.read.design.design import Design

FLAT = -1
FAINT = 0.3  # of its largest range: a cluster that moves less has no shape in that condition
FDR, DRAWS, STEADY = 0.05, 100, 0.8


@dataclass(frozen=True, eq=False)
class ConditionClusters:
    conditions: list[str]
    labels: Ints  # genes x conditions: a reference cluster, or FLAT
    switches: Mask | None  # None without replicates, which alone can show one


@memoised
def condition_clusters(analysis: Analysis) -> ConditionClusters | None:
    """A gene's course in one condition is matched to each cluster's first clear course."""
    prepared = analysis.prepared
    courses = _shared_courses(prepared.features)
    if len(courses) < 2:
        return None
    columns = np.array(list(courses.values()))
    centres = analysis.reference.centres(prepared.values)[:, columns]
    sizes = np.ptp(centres, axis=-1)
    shown = (sizes >= FAINT * sizes.max(axis=1, keepdims=True)).argmax(axis=1)
    patterns = standardize(centres[np.arange(len(centres)), shown])
    values = prepared.values[:, columns]  # genes x conditions x times
    labels = _nearest(values, patterns)
    if not (prepared.scatter and INTERACTION in prepared.tests):
        flat = is_constant(values.reshape(-1, columns.shape[1])).reshape(labels.shape)
        return ConditionClusters(list(courses), np.where(flat, FLAT, labels), None)

    errors = prepared.scatter.deviations[:, columns] / np.sqrt(2)  # of this experiment alone
    labels[_is_flat(values, errors)] = FLAT
    switches = _differ(labels) & (prepared.tests[INTERACTION][prepared.kept] <= FDR)
    # A change of size alone can tip a gene that lies between two patterns.
    rows = np.flatnonzero(switches & (labels != FLAT).all(axis=1))
    rng = np.random.default_rng([analysis.settings.seed, 16])
    draws = (rng.normal(values[rows], errors[rows]) for _ in range(DRAWS))
    switches[rows] = (
        np.mean([_differ(_nearest(draw, patterns)) for draw in draws], axis=0) >= STEADY
    )
    return ConditionClusters(list(courses), labels, switches)


def _shared_courses(features: Design) -> dict[str, list[int]]:
    """Each condition's columns at the times that all have."""
    courses = [
        course for course in features.courses() if course.stop - course.start >= MIN_FEATURES
    ]
    times = [set(features.times[course]) for course in courses]
    shared = set.intersection(*times) if times else set()
    if len(shared) < MIN_FEATURES:
        return {}
    return {
        features.samples[course.start].condition: [
            at for at in range(course.start, course.stop) if features.times[at] in shared
        ]
        for course in courses
    }


def _nearest(values: Floats, patterns: Floats) -> Ints:
    """By correlation. The patterns are standardised, so the values need not be."""
    return np.asarray((values @ patterns.T).argmax(axis=-1))


def _is_flat(values: Floats, errors: Floats) -> Mask:
    from scipy.special import chdtrc

    weights = np.maximum(errors, 1e-100) ** -2
    mean = (weights * values).sum(axis=-1, keepdims=True) / weights.sum(axis=-1, keepdims=True)
    return np.asarray(chdtrc(values.shape[-1] - 1, (weights * (values - mean) ** 2).sum(-1)) > FDR)


def _differ(labels: Ints) -> Mask:
    return np.asarray((labels != labels[:, :1]).any(axis=1))
