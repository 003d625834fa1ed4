"""The 477 sporulation genes: exact values from R 4.2, and the results of Liu et al. (2008)."""

import json

import numpy as np
import pandas as pd
import pytest

from clustagree_core import assess, compare
from clustagree_core.api import open_study
from clustagree_core.cli import main
from clustagree_core.methods.pam import find_medoids
from clustagree_core.perturb.noise_level import estimate_noise
from tests.core.datasets import YEAST, sum_of_squares


@pytest.fixture(scope="module")
def genes(shared_data):
    return pd.read_csv(shared_data / YEAST, index_col=0)


@pytest.fixture(scope="module")
def prepared(shared_data):
    return open_study(shared_data / YEAST, k=7).prepared


def test_pam_equals_r(prepared):
    medoids, labels = find_medoids(prepared.values, 7)
    assert " ".join(sorted(prepared.ids[medoids])) == (
        "YDL114W YER179W YFL003C YGR108W YLL004W YOL058W YPR140W"
    )
    assert sorted(np.bincount(labels)) == [38, 44, 50, 72, 73, 89, 111]
    distances = np.linalg.norm(prepared.values - prepared.values[medoids[labels]], axis=1)
    assert distances.mean() == pytest.approx(0.7646567, abs=5e-8)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_reference_is_the_best_k_means_that_r_finds(shared_data, seed):
    study = open_study(shared_data / YEAST, k=7, seed=seed)
    labels = study.reference.labels
    assert sum_of_squares(study.prepared.values, labels) == pytest.approx(323.9269, rel=1e-3)
    assert sorted(np.bincount(labels)) == [22, 26, 47, 50, 55, 120, 157]


def test_published_classes_against_pam_equal_r(genes, prepared):
    result = compare(genes["temporal_class"], find_medoids(prepared.values, 7)[1])
    assert result.weights == pytest.approx((0.6352327, 0.1617822, 0.1617822, 0.0412030), abs=5e-8)
    assert result.counts == (23421, 22764, 13214, 168130)
    assert result.overall == pytest.approx(0.789305989, abs=5e-10)
    assert result.local_counts[0].tolist() == [38, 14, 0, 425]
    assert result.local[0] == pytest.approx(0.948424283, abs=5e-10)


def test_noise_about_the_published_classes_equals_r(genes, prepared):
    classes = pd.factorize(genes["temporal_class"])[0]
    noise = estimate_noise(prepared.values, classes, prepared.features)
    assert noise == pytest.approx(0.3070495, abs=5e-8)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_command_lands_on_the_paper(shared_data, tmp_path, seed):
    options = f"--k 7 --compare pam --labels temporal_class --starts 1 --seed {seed}".split()
    assert main(["assess", str(shared_data / YEAST), *options, "--out", str(tmp_path)]) == 0

    summary = json.loads((tmp_path / "summary.json").read_text())
    pam, chu = summary["comparisons"]["pam"], summary["comparisons"]["temporal_class"]
    assert 0.30 <= summary["sigma"] <= 0.31
    assert 0.68 <= summary["threshold"] <= 0.72
    assert 0.83 <= pam["agreement"] <= 0.86
    assert 0.76 <= chu["agreement"] <= 0.78
    assert pam["verdict"] == chu["verdict"] == "agree"

    items = pd.read_csv(tmp_path / "items.csv")
    found = items["id"][items["pam.flag"].isna() & items["temporal_class.flag"].notna()]
    assert 20 <= len(found) <= 30
    assert pd.read_csv(shared_data / "liu2008_table1.csv")["orf"].isin(found).sum() >= 18


def test_shuffled_classes_disagree(genes):
    shuffled = np.random.default_rng(0).permutation(genes["temporal_class"].to_numpy())
    result = assess(genes.assign(temporal_class=shuffled), 7, labels="temporal_class", runs=200)
    assert result.summary["comparisons"]["temporal_class"]["verdict"] == "disagree"
