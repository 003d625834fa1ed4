"""Markers of clusters of samples."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from clustagree_core import assess
from clustagree_core.export.files import files_of
from tests.core.datasets import frame, waves
from tests.subtypes.cohorts import PLANTED, analysed, patients

TABLE, TRUTH = patients(36, k=3)


def test_the_planted_genes_lead_each_cluster():
    analysis = analysed(TABLE, 3)
    for subtype in range(3):
        cluster = analysis.reference.labels[subtype] + 1
        own = analysis.markers.query(f"cluster == {cluster}")
        assert set(own["id"][:PLANTED]) == set(TABLE.index[subtype * PLANTED :][:PLANTED])
        assert own["effect"].is_monotonic_decreasing
        assert own["log2_fold"][:PLANTED].mean() == pytest.approx(2.5, abs=0.2)
    assert list(analysis.markers) == ["cluster", "rank", "id", "effect", "log2_fold"]


def test_effects_equal_a_plain_loop():
    analysis = analysed(TABLE, 3, standardize=False)
    for marker in analysis.markers.itertuples():
        inside = analysis.reference.labels == marker.cluster - 1
        parts = TABLE.loc[:, inside], TABLE.loc[:, ~inside]
        pooled = sum(part.var(axis=1) * (part.shape[1] - 1) for part in parts) / 34
        variance = (34 * pooled[marker.id] + 4 * pooled.median()) / 38
        difference = parts[0].loc[marker.id].mean() - parts[1].loc[marker.id].mean()
        assert marker.log2_fold == pytest.approx(difference)
        assert marker.effect == pytest.approx(difference / variance**0.5)


def test_markers_are_tested_against_the_analysed_genes():
    sets = pd.DataFrame({"gene": TABLE.index[:60], "set": ["<b>first</b>"] * 20 + ["rest"] * 40})
    analysis = analysed(TABLE, 3, top=200, gene_sets=sets)
    files, cluster = files_of(analysis), analysis.reference.labels[0] + 1
    best = pd.read_csv(io.BytesIO(files["enrichment.csv"]())).query(f"cluster == {cluster}").iloc[0]
    members = set(analysis.prepared.features.names) & set(TABLE.index[:20])
    own = set(analysis.markers.query(f"cluster == {cluster}")["id"])
    assert (best["set"], best["background_size"]) == ("<b>first</b>", 200)
    expected = stats.hypergeom.sf(len(own & members) - 1, 200, len(members), len(own))
    assert best["p_value"] == pytest.approx(expected, rel=1e-6)
    assert b"most enriched for &lt;b&gt;first" in files["report.html"]()
    assert pd.read_csv(io.BytesIO(files["markers.csv"]()))["id"].equals(analysis.markers["id"])
    assert np.shape(analysis.figures["markers"].data[0].z) == (39, 36)


def test_clusters_without_markers_are_exported_all_the_same():
    table = patients(200, effect=0, n_genes=600)[0]
    analysis = analysed(table, gene_sets=pd.DataFrame({"gene": table.index[:20], "set": "a"}))
    assert analysis.markers.empty
    assert b"has no clear marker" in files_of(analysis)["report.html"]()


def test_clusters_of_genes_have_no_markers():
    analysis = assess(frame(waves(30, 6, 3)[0]), 3, runs=19)
    assert analysis.markers is None
    assert "markers.csv" not in files_of(analysis)
