"""Samples as items, and the variation filter."""

import json

import numpy as np
import pandas as pd
import pytest

from clustagree_core import assess
from clustagree_core.api import open_study
from clustagree_core.cli import main
from clustagree_core.present.tables import cross_table
from tests.core.datasets import blobs, frame, z_scores

FILTER = ["--floor", "100", "--ceiling", "16000", "--min-fold", "5", "--min-range", "500"]


def golub(shared_data, out, *options):
    data, labels = shared_data / "golub1999_train.csv", shared_data / "golub1999_train_labels.csv"
    samples = ["--items", "samples", "--k", "2", "--labels", str(labels), "--out", str(out)]
    assert main(["assess", str(data), *samples, *FILTER, *options]) == 0
    return json.loads((out / "summary.json").read_text())


def test_spectral_misclassifies_two_of_golubs_patients(shared_data, tmp_path, capsys):
    summary = golub(shared_data, tmp_path, "--reference", "spectral", "--runs", "100")
    assert (summary["n_items"], summary["n_features"]) == (38, 3051)
    assert summary["comparisons"]["golub1999_train_labels"]["misclassified"] <= 2
    assert "36 of 38 samples match" in capsys.readouterr().out


def test_noise_barely_moves_golubs_patients(shared_data, tmp_path):
    summary = golub(shared_data, tmp_path, "--runs", "1000", "--perturbation", "noise")
    assert summary["threshold"] >= 0.89


def test_the_variation_filter_equals_a_plain_loop_and_counts_each_step():
    raw = np.random.default_rng(0).lognormal(5, 1, (300, 6)).round() - 60
    options = {"floor": 50, "ceiling": 900, "min_fold": 6, "min_range": 400, "top": 40}
    prepared = open_study(frame(raw, list("uvwxyz")), k=2, items="samples", **options).prepared

    clipped = [[min(max(value, 50), 900) for value in gene] for gene in raw]
    by_fold = [gene for gene in clipped if max(gene) / min(gene) > 6]
    by_range = np.log2([gene for gene in by_fold if max(gene) - min(gene) > 400])
    top = [gene for gene in by_range if gene.var() >= np.sort(by_range.var(axis=1))[-40]]
    np.testing.assert_allclose(prepared.values, z_scores(np.transpose(top)))
    counts = [step.rpartition(": ")[2] for step in prepared.steps if step.startswith("Set aside")]
    assert counts == [f"{len(left)} left." for left in (by_fold, by_range, top)]


@pytest.fixture
def patients():
    values, truth = blobs(20, 200, 2, noise=0.5)
    names = [f"P{number}" for number in range(20)]
    return frame(values.T, names), pd.Series(np.array(["ALL", "AML"])[truth], names, name="dx")


def test_misclassified_samples_are_named_and_cross_tabulated(patients):
    table, known = patients
    known["P3"] = "ALL"
    analysis = assess(table, 2, items="samples", labels=known[::-1], runs=19)
    assert analysis.items["id"].tolist() == list(table.columns)
    apart = analysis.verdicts["dx"].comparison.misclassified
    assert analysis.prepared.ids[apart].tolist() == ["P3"]
    crossed = cross_table(analysis, "dx")
    assert (crossed["ALL"].tolist(), crossed["AML"].tolist()) == ([10, 1], [0, 9])


def test_a_nearly_empty_sample_is_set_aside_without_taking_the_genes_with_it(patients):
    table = patients[0].iloc[:, :4].assign(P1=[0.5, 1.5] + [np.nan] * 198)
    analysis = assess(table, 2, items="samples", runs=19)
    assert analysis.items["status"].eq("excluded").tolist() == [False, True, False, False]
    assert analysis.summary["n_features"] == 200
