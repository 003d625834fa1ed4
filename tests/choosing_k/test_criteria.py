"""The other criteria against scikit-learn and plain loops."""

from itertools import permutations

import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score, silhouette_score

from clustagree_core.progress import Progress
from clustagree_core.studies import criteria
from tests.choosing_k.studies import study_of, swept
from tests.core.datasets import blobs


def test_the_silhouette_is_scikit_learns():
    values, truth = blobs(90, 5, 3)
    with_single = np.r_[3, truth[1:]]
    ours = criteria.silhouettes(values, [truth, with_single, 0 * truth], seed=0)
    theirs = [silhouette_score(values, truth), silhouette_score(values, with_single), np.nan]
    assert np.allclose(ours, theirs, atol=1e-5, equal_nan=True)


@pytest.mark.parametrize("d", [5, 30], ids=["singly", "in groups"])
def test_the_figure_of_merit_is_yeungs(d):
    values, n, k = blobs(40, d, 3)[0], 40, 3
    total = 0
    for feature in range(d):
        rest = np.delete(values, range(feature % 12, d, 12), axis=1)
        labels = AgglomerativeClustering(k).fit_predict(rest)
        held = values[:, feature]
        squares = sum((held[i] - held[labels == labels[i]].mean()) ** 2 for i in range(n))
        total += np.sqrt(squares / n) / np.sqrt((n - k) / n)
    table = swept(values, tried=[k], reference="ward", standardize=False).table
    assert table["figure_of_merit"].iloc[-1] == pytest.approx(total / d)


@pytest.mark.parametrize("perturbation", ["noise", "missing", "resample"])
def test_stability_is_that_of_the_runs_at_that_k(perturbation):
    values, options = blobs(60, 6, 3)[0], {"reference": "pam", "perturbation": perturbation}
    study = study_of(values, k=4, runs=30, **options)
    study.run(Progress())
    expected = np.mean([adjusted_rand_score(study.reference.labels, run) for run in study.runs])
    assert expected < 1
    table = swept(values, tried=[4], **options).table
    assert table["stability"].iloc[-1] == pytest.approx(expected)


def test_misclassified_items_are_counted_by_the_best_matching_of_the_labelled():
    rng = np.random.default_rng(0)
    labels, classes = rng.integers(4, size=50), rng.integers(-1, 4, size=50)
    known = classes >= 0
    fewest = min((np.array(to)[labels] != classes)[known].sum() for to in permutations(range(4)))
    assert criteria.misclassified(labels, classes) == fewest
