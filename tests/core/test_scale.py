"""Counts, linear values and logs."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from clustagree_core import InputError, assess
from clustagree_core.api import inspect_file, open_study
from clustagree_core.prepare.scale import detect_scale, size_factors
from tests.core.datasets import frame, waves, z_scores

rng = np.random.default_rng(0)
LEVELS = rng.normal(7, 2.5, (2000, 1)) + rng.normal(0, 0.7, (2000, 6))
COUNTS = rng.poisson(2 ** (LEVELS - 2)).astype(float)
RATIOS = rng.normal(0, 1, (2000, 6))
KINDS = {
    "reads": (COUNTS, "counts"),
    "shared reads": (COUNTS + (rng.random(COUNTS.shape) < 0.4) * COUNTS / 7, "counts"),
    "TPM": (COUNTS / COUNTS.sum(axis=0) * 1e6, "linear"),
    "intensities": (2**LEVELS, "linear"),
    "less background": (2**LEVELS + rng.normal(0, 100, LEVELS.shape), "linear"),
    "ratios": (2**RATIOS, "linear"),
    "log ratios": (RATIOS, "log"),
    "log2 intensities": (LEVELS, "log"),
    "log10 intensities": (np.log10(2**LEVELS + 20), "log"),
    "log counts": (np.log2(COUNTS + 1), "log"),
    "cycle numbers": (40 - LEVELS, "log"),
    "wide and symmetric": (RATIOS * 500, "log"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_scale_is_recognised(kind):
    values, scale = KINDS[kind]
    assert detect_scale(values) == scale


@pytest.mark.parametrize(
    ("file", "scale"),
    [
        ("leong2014_fission_counts.csv", "counts"),
        ("formats/featureCounts_yeast_counts_all_chr.txt", "counts"),
        ("formats/htseq_count_twocolumns.tsv", "counts"),
        ("golub1999_train.csv", "linear"),
        ("nutt2003_desouto_1377.csv", "linear"),
        ("nutt2003_skfeature_4434.csv", "log"),
        ("chu1998_sporulation_477.csv", "log"),
        ("formats/GSE19161_series_matrix.txt.gz", "log"),
    ],
)
def test_the_scale_of_real_files(shared_data, file, scale):
    assert inspect_file(shared_data / file)["scale"] == scale


def test_logs_are_never_logged_and_linear_values_once():
    logs = waves(50, 8, 3)[0] + 9
    for values, options in ((logs, {}), (2**logs, {}), (2**logs, {"scale": "linear"})):
        prepared = open_study(frame(values), k=3, standardize=False, **options).prepared
        np.testing.assert_allclose(prepared.values, logs)
    untouched = open_study(frame(2**logs), k=3, scale="log").prepared
    np.testing.assert_allclose(untouched.values, z_scores(2**logs))


def test_size_factors_find_the_depths_despite_a_tenth_of_genes_changing():
    depths = np.array([0.5, 1, 2, 4, 0.25, 1])
    means = np.outer(np.random.default_rng(1).lognormal(6, 1, 3000), depths)
    means[:300, 0] *= 50
    found = size_factors(np.random.default_rng(2).poisson(means).astype(float))
    np.testing.assert_allclose(found, depths, rtol=0.02)


def test_counts_are_normalised_on_all_genes_before_any_selection():
    table = frame(COUNTS)
    whole = open_study(table, k=2).prepared
    chosen = open_study(table, k=2, genes=whole.ids[:30].tolist()).prepared
    assert chosen.size_factors == whole.size_factors
    np.testing.assert_array_equal(chosen.values, whole.values[:30])


def test_a_library_without_reads_is_named():
    with pytest.raises(InputError, match="'2h' has no reads"):
        open_study(frame(COUNTS).assign(**{"2h": 0}), k=2)


@pytest.fixture(scope="module")
def fission(shared_data):
    return pd.read_csv(shared_data / "leong2014_fission_counts.csv", index_col=0)


def clusters(table, **options):
    study = open_study(table, k=6, **options)
    return pd.Series(study.reference.labels, study.prepared.ids)


def test_the_fission_counts_need_only_k(fission):
    analysis = assess(fission, 6, runs=19)
    summary, features = analysis.summary, analysis.prepared.features
    assert (summary["n_features"], summary["noise_source"]) == (12, "replicates")
    assert [sample.condition for sample in features.samples] == ["wt"] * 6 + ["mut"] * 6
    assert features.times.tolist() == [0, 15, 30, 60, 120, 180] * 2
    factors = list(summary["size_factors"].values())[:4]
    np.testing.assert_allclose(factors, [1.581, 0.745, 1.223, 1.286], rtol=0.01)
    assert analysis.items["id"].tolist() == fission.index.tolist()
    excluded = analysis.items.query("status == 'excluded'")["note"]
    assert (len(excluded), excluded.eq("").sum()) == (7039 - summary["n_items"], 0)
    assert excluded.str.contains("too few reads").sum() == 7039 - 6205


def test_depth_and_order_do_not_decide_the_fission_clusters(fission, shared_data):
    original = clusters(fission)
    deeper = clusters(fission.assign(wt_30_r2=fission["wt_30_r2"] * 3))
    assert adjusted_rand_score(*pd.concat([original, deeper], axis=1).dropna().T.values) >= 0.9
    shuffled = fission.sample(frac=1, axis=1, random_state=0)
    sheet = pd.read_csv(shared_data / "leong2014_fission_samples.csv").sample(
        frac=1, random_state=1
    )
    pd.testing.assert_series_equal(clusters(shuffled), original)
    pd.testing.assert_series_equal(clusters(shuffled, samples=sheet), original)


@pytest.mark.parametrize(
    ("kind", "stray"),
    [("reads", -1), ("ratios", 0), ("ratios", -0.01), ("intensities", -350.2), ("log ratios", 999)],
)
def test_a_stray_cell_does_not_change_the_scale(kind, stray):
    values = KINDS[kind][0].copy()
    values[3, 2] = stray
    assert detect_scale(values) == KINDS[kind][1]


@pytest.mark.parametrize(
    ("kind", "stray"), [("ratios", 0), ("intensities", -350.2), ("log ratios", -999)]
)
def test_a_stray_cell_leaves_the_other_genes_as_they_were(kind, stray):
    clean = KINDS[kind][0]
    values = clean.copy()
    values[0, 2] = stray
    before, after = (open_study(frame(v), k=2, standardize=False).prepared for v in (clean, values))
    assert np.isclose(after.values, before.values).mean() > 0.995
    assert np.abs(after.values).max() < 30
