"""Golub's samples, against a separate implementation of the same design."""

import pytest

from clustagree_core.api import open_study


@pytest.fixture(scope="module")
def golub(shared_data):
    return open_study(
        shared_data / "golub1999_train.csv",
        labels=shared_data / "golub1999_train_labels.csv",
        k=2,
        items="samples",
        floor=100,
        ceiling=16_000,
        min_fold=5,
        min_range=500,
    )


@pytest.mark.parametrize(("method", "misclassified"), {"spectral": 2, "ward": 2, "pam": 4}.items())
def test_misclassified_samples(golub, method, misclassified):
    study = golub.changed(reference=method)
    (diagnosis,) = study.compared[0].values()
    assert (diagnosis.labels != study.reference.labels).sum() == misclassified


@pytest.mark.parametrize("neighbors", [2, 4, 6])
def test_divisive_clustering_finds_four_communities(golub, neighbors):
    assert len(golub.changed(reference=f"divisive:neighbors={neighbors}").reference.clusters) == 4
