import numpy as np
import pandas as pd
import pytest

from clustagree_core.api import open_study
from clustagree_core.prepare.scale import size_factors
from tests.read.test_evidence import cautions, read

NAMES = [f"{group}_{r}" for group in ("ctl", "low", "mid", "high") for r in (1, 2, 3)]


def intensities(loading=1):
    rng = np.random.default_rng(0)
    logs = rng.normal(25, 2, (600, 1)) + rng.normal(0, 0.15, (600, 12))
    logs[:100] += rng.normal(0, 1, (100, 4)).repeat(3, axis=1)
    ids = pd.Index([f"P{number}" for number in range(600)], name="Protein IDs")
    return pd.DataFrame((2**logs * loading).round(), ids, NAMES)


@pytest.mark.parametrize("heading", ["LFQ intensity {}", "{} MaxLFQ Intensity", "{}"])
def test_zero_intensities_are_gaps_and_are_not_counts(heading):
    frame = intensities().rename(columns=heading.format)
    frame.iloc[:50, 4] = 0
    study = open_study(frame, 3, fdr=1)
    assert np.isnan(study.inputs.table.values).sum() == 50
    assert (study.prepared.scale, study.prepared.size_factors) == ("linear", {})
    assert len(study.prepared.kept) == 600


def test_zero_counts_stay_zeros():
    counts = np.random.default_rng(0).poisson(intensities() / 2**23)
    table = read(pd.DataFrame(counts, intensities().index, NAMES))
    assert not table.intensities
    np.testing.assert_array_equal(table.values, counts)


def test_a_word_that_recurs_among_the_samples_is_a_gap():
    frame = intensities().astype(object)
    frame.iloc[50:55, :2] = "no peak"
    table = read(frame)
    assert np.isnan(table.values).sum() == 10
    assert "'no peak'" in cautions(table)


def test_decoys_are_set_aside_by_name_or_by_mark():
    frame = intensities().rename({"P1": "REV__P1"}).assign(Reverse="", Contaminant="")
    frame.loc["P2", "Contaminant"] = "+"
    assert [row.id for row in read(frame).skipped] == ["REV__P1", "P2"]


@pytest.mark.filterwarnings("ignore:Corrected unequal loading")
@pytest.mark.parametrize("logged", [False, True])
def test_unequal_loading_is_corrected(logged):
    loading = 2 ** np.tile([-1, 0.25, 0.75], 4)
    frame = np.log2(intensities(loading)) if logged else intensities(loading)
    prepared = open_study(frame, 3).prepared
    np.testing.assert_allclose(list(prepared.size_factors.values()), loading, rtol=0.03)
    assert (prepared.kept < 100).sum() > 90
    assert not open_study(frame, 3, loading=False, fdr=1).prepared.size_factors


def test_a_protein_that_a_condition_lacks_is_low_there():
    frame = intensities()
    frame.iloc[300, :3] = 0
    prepared = open_study(frame, 3, standardize=False).prepared
    profile = prepared.values[prepared.ids == "P300"][0]
    assert profile[0] <= min(profile[1:].min(), np.quantile(np.log2(intensities()), 0.02))
    assert prepared.notes[300] == "absent from a whole condition"


def test_ratios_that_a_condition_lacks_are_not_made_up():
    ratios = np.log2(intensities()).rename_axis("gene")
    ratios = ratios.sub(ratios.mean(axis=1), axis=0)
    ratios.iloc[0, :3] = np.nan
    prepared = open_study(ratios, 3, max_missing=0.5).prepared
    assert prepared.notes[0] == "no value in a whole condition"


def test_the_few_genes_without_a_zero_do_not_decide_the_depth():
    rng = np.random.default_rng(0)
    counts = rng.poisson(80, (1000, 12))
    counts[np.arange(15, 1000), rng.integers(12, size=985)] = 0
    counts[:15, :3] *= 50
    np.testing.assert_allclose(size_factors(counts.astype(float)), 1, atol=0.03)
