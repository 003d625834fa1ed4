"""Placing new samples."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestCentroid

from benchmarks.prediction import scrambled
from benchmarks.tumours import GOLUB_FILTER
from clustagree_core import InputError, InputWarning, assess, predict
from clustagree_core.cli import main
from clustagree_core.interpret.subtypes.centroids import Centroids
from clustagree_core.interpret.subtypes.classifier import deal_folds
from tests.core.datasets import blobs, cohort, frame, waves
from tests.subtypes.cohorts import analysed, as_counts, patients

pytestmark = pytest.mark.filterwarnings("ignore::clustagree_core.InputWarning")

TABLE, TRUTH = patients(40)
OLD, NEW = TABLE.iloc[:, :30], TABLE.iloc[:, 30:]


@pytest.fixture(scope="module")
def analysis():
    return analysed(OLD, labels=TRUTH)


def expected(analysis):
    return (analysis.reference.labels[:10] + 1).tolist()


@pytest.mark.parametrize("options", [GOLUB_FILTER, {}], ids=["filtered", "defaults"])
def test_golubs_test_patients_are_placed_with_their_diagnosis(shared_data, options):
    old, new, known, truth = (
        pd.read_csv(shared_data / f"golub1999_{part}.csv", index_col=0)
        for part in ("train", "test", "train_labels", "test_labels")
    )
    analysis = analysed(old, **options)
    diagnoses = known["class"].groupby(analysis.reference.labels + 1).agg(lambda c: c.mode()[0])
    together = predict(analysis, new).table
    assert (together["cluster"].map(diagnoses) == truth["class"].to_numpy()).sum() >= 30
    singly = pd.concat([predict(analysis, new[name]).table for name in new], ignore_index=True)
    pd.testing.assert_frame_equal(singly, together, check_exact=True)
    assert predict(analysis, scrambled(new)).table["cluster"].isna().all()


def test_the_nearest_centroid_is_scikit_learns():
    values, labels = blobs(90, 200, 3, noise=6)
    centroids = Centroids.fit(values[:45], labels[:45])
    scaled = (values / centroids.spreads)[:, centroids.markers]
    theirs = NearestCentroid().fit(scaled[:45], labels[:45]).predict(scaled[45:])
    assert [centroids.likeness(row).distances.argmin() for row in values[45:]] == theirs.tolist()


def test_counts_get_the_same_answer_alone_and_at_any_depth():
    counts = as_counts(TABLE)
    analysis, new = analysed(counts.iloc[:, :30]), counts.iloc[:, 30:]
    together = predict(analysis, new).table
    assert together["cluster"].tolist() == expected(analysis)
    pd.testing.assert_frame_equal(predict(analysis, 20 * new.iloc[:, :1]).table, together[:1])


def test_genes_may_be_reordered_respelled_repeated_and_missing(analysis):
    new = NEW.sample(frac=0.7, random_state=0).rename(index=str.upper)
    with pytest.warns(InputWarning, match="lacks 90 of the 300"):
        found = predict(analysis, pd.concat([new, new[:20]])).table
    assert found["cluster"].tolist() == expected(analysis)
    assert set(found["note"]) == {"90 of 300 genes missing"}


def test_odd_samples_are_declined_and_change_no_other(analysis):
    first = NEW.iloc[:, 0]
    odd = {
        "scrambled": scrambled(NEW).iloc[:, 0],
        "other tissue": first + np.random.default_rng(9).normal(0, 2, 300),
        "unlogged": 2**first,
        "flat": 1.5,
        "sparse": first[:50],
        "no markers": first[100:][first > 7],
    }
    found = predict(analysis, NEW.assign(**odd)).table
    pd.testing.assert_frame_equal(found[:10], predict(analysis, NEW).table)
    assert found[10:][["cluster", "confidence"]].isna().all(axis=None)
    reasons = "scrambled", "further", "another scale", "equal", "only 17%", "were measured"
    assert all(why in note for why, note in zip(reasons, found["note"][10:], strict=True))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (OLD, 2**NEW, "not yet logged, and the analysed samples had log values"),
        (2**OLD, NEW, "hold log values"),
        (2**OLD, as_counts(NEW), "hold read counts"),
        (as_counts(OLD), 2**NEW, "had read counts"),
        (2**OLD, 1000 * 2**NEW, "far higher"),
        (OLD - 8, (NEW - 8) * np.log10(2), "another log base"),
        (OLD, NEW[:100], "too few of the genes: 100 of the 300"),
        (OLD, NEW.rename(index="probe {}".format), "same kind of id"),
    ],
)
def test_an_incomparable_table_is_refused(old, new, cause):
    analysis = analysed(old)
    for table in (new, new.iloc[:, :1]):
        with pytest.raises(InputError, match=cause):
            predict(analysis, table)


def test_wrong_arguments_are_refused(analysis):
    with pytest.raises(InputError, match="analysis of genes"):
        predict(assess(frame(waves(30, 6, 3)[0]), 3, runs=19), NEW)
    with pytest.raises(InputError, match="must be an analysis"):
        predict("absent.csv", NEW)
    with pytest.raises(InputError, match="Choose one of 'subtype'"):
        predict(analysis, NEW, "stage")
    with pytest.raises(InputError, match="too few or too small"):
        predict(analysis, NEW, ["same"] * 30)


def test_the_confidence_holds_on_new_samples():
    stated, right = [], []
    for seed in range(6):
        table, truth = patients(200, effect=0.45, seed=seed)
        found = predict(analysed(table.iloc[:, :60]), table.iloc[:, 60:], truth).table.dropna()
        stated += found["confidence"].tolist()
        right += (found["cluster"] == found["id"].map(truth)).tolist()
    stated, right = np.array(stated), np.array(right)
    assert len(right) > 0.98 * 6 * 140
    for half in (stated < np.median(stated), stated >= np.median(stated)):
        assert stated[half].mean() == pytest.approx(right[half].mean(), abs=0.06)


def test_random_classes_have_the_error_of_chance():
    table = patients(60, n_genes=2000)[0]
    analysis, rng = analysed(table.iloc[:, :50]), np.random.default_rng(0)
    found = [predict(analysis, table.iloc[:, 50:], rng.permutation(50) % 2) for _ in range(8)]
    assert np.mean([each.error for each in found]) == pytest.approx(0.5, abs=0.08)
    assert np.mean([each.table["confidence"].mean() for each in found]) < 0.6


def test_a_donors_samples_are_held_out_together():
    donors = np.arange(60) // 2
    folds = deal_folds(donors % 2, donors, seed=0)
    assert (folds[::2] == folds[1::2]).all()
    assert np.bincount(folds).tolist() == [6] * 10


def test_a_cut_through_one_cloud_is_called_so():
    table = patients(40, effect=0)[0]
    with pytest.warns(InputWarning, match="Not every cluster is separate"):
        predict(analysed(table.iloc[:, :30]), table.iloc[:, 30:])


def test_a_removed_batch_does_not_mislead():
    batches = np.arange(40) // 2 % 2
    table = TABLE + cohort(np.random.default_rng(2).normal(0, 1.5, (2, 300))[batches])
    sheet = pd.DataFrame({"batch": np.array(["a", "b"])[batches]}, table.columns)[:30]
    analysis = analysed(table.iloc[:, :30], samples=sheet, block="batch")
    with pytest.warns(InputWarning, match="'batch' cannot be removed"):
        assert predict(analysis, table.iloc[:, 30:]).table["cluster"].tolist() == expected(analysis)
    by_batch = predict(analysis, table.iloc[:, 30:], "batch").table["cluster"]
    assert by_batch.tolist() == sheet["batch"][2:12].tolist()


def test_the_command_places_one_patient(analysis, tmp_path, capsys):
    analysis.save(tmp_path)
    NEW.iloc[:, :1].set_axis(["=one"], axis=1).to_csv(tmp_path / "new.csv")
    files = [str(tmp_path / name) for name in ("analysis.clustagree", "new.csv")]
    assert main(["predict", *files, "--out", str(tmp_path), "--classes", "subtype"]) == 0
    header, row = (tmp_path / "predictions.csv").read_text().splitlines()
    assert header == "id,cluster,confidence,note"
    assert row.startswith("'=one,type 0,0.9")
    assert "misplaced 0%" in capsys.readouterr().out


def test_an_analysis_in_the_first_format_can_predict():
    """The file has `as_counts(patients(20, n_genes=120)[0])` less its last four, at K = 2."""
    new = as_counts(patients(20, n_genes=120)[0]).iloc[:, 16:]
    found = predict(Path(__file__).with_name("version_1_samples.clustagree"), new)
    assert found.table["cluster"].tolist() == [1, 2, 1, 2]
