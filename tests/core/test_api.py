"""Data frames and series as people really pass them."""

import numpy as np
import pandas as pd
import pytest

from clustagree_core import InputError, assess, compare
from clustagree_core.api import inspect_file, open_study
from clustagree_core.pipeline.saved.write import to_saved
from tests.core.datasets import blobs, frame, waves
from tests.export.make_fixture import full_study

VALUES, TRUTH = waves(60, 8, 3)


def only_comparison(data, **options):
    [found] = assess(data, 3, runs=19, **options).summary["comparisons"].values()
    return found["n_compared"], found["misclassified"]


def test_a_series_joins_a_frame_with_a_default_index():
    assert only_comparison(pd.DataFrame(VALUES), labels=pd.Series(TRUTH)) == (60, 0)


def test_na_in_a_series_is_no_label():
    labels = pd.Series(TRUTH).astype(str).mask(np.arange(60) < 20, "NA")
    assert only_comparison(pd.DataFrame(VALUES), labels=labels) == (40, 0)


def test_a_sorted_frame_keeps_its_gene_names():
    table = frame(VALUES).reset_index().sort_values("0h")
    assert open_study(table, k=3).prepared.ids.tolist() == table["gene"].tolist()


def test_columns_can_be_numbers():
    table = pd.DataFrame(np.column_stack([VALUES, TRUTH]))
    assert only_comparison(table, labels=8, columns=[0, 2, 4, 6]) == (60, 0)


@pytest.mark.parametrize("kind", [str, int, "category"])
def test_samples_in_rows_take_their_classes_from_a_column(kind):
    values, truth = blobs(24, 100, 3, noise=0.3)
    table = frame(values, [f"G{n}" for n in range(100)]).assign(dx=truth).astype({"dx": kind})
    options = {"transpose": True, "items": "samples", "labels": "dx"}
    assert only_comparison(table, **options) == (24, 0)
    assert open_study(table, k=3, **options).prepared.values.shape == (24, 100)


def test_a_sheets_own_condition_serves_as_labels_whatever_its_case():
    values, truth = blobs(24, 100, 3, noise=0.3)
    sheet = pd.DataFrame(
        {"Condition": np.array(list("abc"))[truth], "site": list("xy") * 12},
        pd.Index(range(101, 125), name="sample"),
    )
    table = frame(values.T, list(range(101, 125)))
    assert only_comparison(table, items="samples", samples=sheet, labels="condition") == (24, 0)


def test_a_renamed_save_opens_and_keeps_its_runs_when_fewer_are_asked_for(tmp_path):
    path = tmp_path / "renamed.zip"
    path.write_bytes(to_saved(full_study()))
    path.write_bytes(to_saved(open_study(path, runs=19)))
    assert len(open_study(path, runs=39).runs) == 39
    assert inspect_file(path)["n_rows"] == 36


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: compare(None, None), "flat sequence"),
        (lambda: compare(np.eye(2), np.eye(2)), "flat sequence"),
        (lambda: assess(frame(VALUES), 3, samples={}), "file or a pandas DataFrame"),
        (lambda: assess(frame(VALUES), 3, names="9=late"), "no cluster 9"),
        (lambda: assess(frame(VALUES * 1e20), 3, scale="log"), "cannot be clustered"),
        (lambda: assess(frame(VALUES), 3, scale="linear", floor=-1), "cannot be negative"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()
