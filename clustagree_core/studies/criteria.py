"""Ways to score a clustering at each value of a sweep. NaN means that there is no score."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.agreement.counts import contingency
from clustagree_core.agreement.matching import UNLABELLED, match_to_reference
from clustagree_core.agreement.measures import textbook_indices
from clustagree_core.errors import InputError
from clustagree_core.perturb.plan import RunPlan
from clustagree_core.studies.gap import ClusterFree, within_squares
from clustagree_core.studies.trials import FOLDS, Trial

SILHOUETTE_ITEMS = 2000
_STREAM = 13


def log_squares(values: Floats, labels: Ints | InputError) -> float:
    if isinstance(labels, InputError):
        return np.nan
    return float(np.log(max(float(within_squares(values, labels).sum()), 1e-300)))


def cluster_free_squares(like: ClusterFree, trials: Sequence[Trial], number: int) -> list[float]:
    values = like.draw(trials[0].seed, number)
    return [log_squares(values, trial.attempt(values)) for trial in trials]


def silhouettes(values: Floats, clusterings: Sequence[Ints], seed: int) -> list[float]:
    """Rousseeuw's mean width for each clustering, on one subsample where the items are many."""
    from clustagree_core.kernels.distances import distance_matrix

    rows = np.random.default_rng([seed, _STREAM]).permutation(len(values))[:SILHOUETTE_ITEMS]
    distances = distance_matrix(values[rows] - values.mean(axis=0))
    return [_mean_width(distances, labels[rows]) for labels in clusterings]


def _mean_width(distances: Floats, labels: Ints) -> float:
    from sklearn.metrics import silhouette_score

    if not 1 < len(np.unique(labels)) < len(labels):
        return np.nan
    return float(silhouette_score(distances, labels, metric="precomputed"))


def folds(n_features: int) -> range:
    return range(min(FOLDS, n_features))


def left_out_error(values: Floats, trials: Sequence[Trial], fold: int) -> list[float]:
    """One fold's share of the adjusted figure of merit of Yeung, Haynor and Ruzzo (2001).

    That is the deviation within clusters of a feature that took no part in forming them.
    """
    n_items, n_features = values.shape
    left_out = np.arange(n_features) % FOLDS == fold
    rest, unseen = np.ascontiguousarray(values[:, ~left_out]), values[:, left_out]

    def error(labels: Ints | InputError) -> float:
        if isinstance(labels, InputError) or (freedom := n_items - labels.max() - 1) < 1:
            return np.nan
        return float(np.sqrt(within_squares(unseen, labels) / freedom).sum() / n_features)

    return [error(trial.attempt(rest)) for trial in trials]


def stability(plan: RunPlan, labels: Ints, copies: int) -> float:
    """The mean adjusted Rand index with perturbed copies, which is comparable across K."""
    indices = []
    for run in range(copies if labels.any() else 0):
        with suppress(InputError):
            table = contingency(labels, plan.run(range(run, run + 1))[0])
            indices.append(textbook_indices(table).adjusted_rand)
    return float(np.mean(indices)) if 2 * len(indices) >= copies else np.nan


def misclassified(labels: Ints, classes: Ints) -> int:
    """Labelled items outside the best one-to-one matching of clusters to classes."""
    known = classes != UNLABELLED
    if not known.any():
        return 0
    return int((match_to_reference(labels, classes) != labels)[known].sum())
