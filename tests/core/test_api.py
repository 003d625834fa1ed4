"""Data frames and series as people really pass them."""

import html
import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from clustagree_core import InputError, InputWarning, assess, compare, open_study
from clustagree_core.api import inspect_file
from clustagree_core.cli import main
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


def test_labels_with_ids_are_joined_by_id():
    labels = pd.Series(np.arange(60) % 4, [f"g{n}" for n in range(60)])
    assert compare(labels, labels.sample(frac=1, random_state=0)).overall == 1
    assert compare(labels, labels[:30].to_dict()).local_counts[30:].sum() == 0
    unrelated = dict(zip(labels.index, np.arange(60) // 15, strict=True))
    assert compare(labels.to_dict(), unrelated).overall < 0.6
    with pytest.raises(InputError, match="share no id"):
        compare({"a": 1, "b": 2}, {"x": 1, "y": 2})


@pytest.mark.parametrize("form", [list, tuple, np.array, pd.Categorical, lambda x: [np.array(x)]])
@pytest.mark.parametrize("data", [frame, np.array, np.ndarray.tolist])
def test_arrays_of_values_and_of_labels(data, form):
    values, truth = waves(60, 8, 3)
    found = assess(data(values), 3, labels=form(truth.tolist()), runs=19).summary
    assert (found["n_features"], found["comparisons"]["labels"]["ari"]) == (8, 1)


def test_labels_of_the_wrong_length_are_refused():
    with pytest.raises(InputError, match="4 labels for 60 items"):
        assess(waves(60, 8, 3)[0], 3, labels=[0, 1, 1, 0])


def test_a_column_that_is_left_out_is_a_warning():
    table = frame(waves(60, 5, 3)[0], ["heat", "cold", "salt", "dark", "heat_mean"])
    with pytest.warns(InputWarning, match="heat_mean") as caught:
        result = assess(table, 3, runs=19)
    assert caught[0].filename == __file__
    assert result.summary["cautions"] == [str(caught[0].message)]


def test_a_result_is_short_shows_itself_and_saves_what_the_command_does(tmp_path):
    table = frame(waves(60, 8, 3)[0])
    table.to_csv(path := tmp_path / ("a&b.csv" if os.name == "nt" else "a<b>.csv"))
    result = pickle.loads(pickle.dumps(assess(path, 3, runs=19)))
    assert len(repr(result)) < 120
    assert html.escape(path.name) in result._repr_html_()
    assert all(figure.data for figure in result.figures.values())
    result.save(tmp_path / "api")
    main(["assess", str(path), "--k=3", "--runs=19", f"--out={tmp_path / 'command'}"])
    for made in (tmp_path / "command").iterdir():
        same = (tmp_path / "api" / made.name).read_bytes() == made.read_bytes()
        assert same or made.suffix in (".xlsx", ".clustagree"), made  # those hold the time


def test_studies_keep_their_runs_however_many_follow():
    first = open_study(frame(waves(60, 8, 3)[0]), 3, runs=19)
    studies = [first.changed(k=k, top=60 - k) for k in range(2, 8)]
    for study in studies:
        study.run()
    assert [len(first.changed(k=k, top=60 - k).runs) for k in range(2, 8)] == [19] * 6


def test_cmeans_gives_its_memberships(tmp_path):
    result = assess(frame(waves(90, 8, 3)[0]), 3, reference="cmeans", runs=19)
    result.save(tmp_path)
    shares = pd.read_csv(tmp_path / "memberships.csv", index_col="id").to_numpy()
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(shares.max(axis=1), result.items["membership"])
    assert (shares.argmax(axis=1) + 1).tolist() == result.items["cluster"].tolist()


def test_equal_memberships_are_a_warning():
    noise = np.random.default_rng(0).normal(size=(400, 8))
    with pytest.warns(InputWarning, match="same membership"):
        assess(noise, 4, reference="cmeans", runs=19)


def test_importing_starts_no_thread():
    code = (
        "import importlib, pkgutil, threading, clustagree_core as core\n"
        "for module in pkgutil.walk_packages(core.__path__, 'clustagree_core.'):\n"
        "    if not module.name.endswith('__main__'):\n"
        "        importlib.import_module(module.name)\n"
        "assert threading.active_count() == 1, threading.enumerate()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_an_h5ad_file_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "anndata", None)
    (path := tmp_path / "cells.h5ad").write_bytes(b"\x89HDF\r\n\x1a\n" + bytes(99))
    with pytest.raises(InputError, match="pip install anndata"):
        assess(path, 2)
