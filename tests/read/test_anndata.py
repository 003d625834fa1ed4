"""AnnData, as an object and as a file."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from clustagree_core import InputError, assess
from clustagree_core.cli import main
from tests.core.datasets import blobs

anndata = pytest.importorskip("anndata")


@pytest.fixture
def adata():
    values, truth = blobs(90, 40, 3, noise=0.5)
    obs = pd.DataFrame({"kind": pd.Categorical(truth)}, [f"cell{n}" for n in range(90)])
    obs.iloc[0] = np.nan
    found = anndata.AnnData(values, obs, pd.DataFrame(index=[f"g{n}" for n in range(40)]))
    found.layers["counts"] = sparse.csr_matrix(np.random.default_rng(0).poisson(2 ** (values + 6)))
    found.obsm["X_pca"] = 100 * values[:, :5]
    return found


@pytest.mark.parametrize(
    ("options", "scale", "n_features"),
    [({}, "log", 40), ({"layer": "counts"}, "counts", 40), ({"obsm": "X_pca"}, "log", 5)],
)
def test_a_matrix_is_chosen_and_labels_come_from_obs(adata, options, scale, n_features):
    found = assess(adata, 3, labels="kind", runs=19, **options).summary
    assert (found["n_items"], found["n_features"], found["scale"]) == (90, n_features, scale)
    assert found["comparisons"]["kind"]["n_compared"] == 89
    assert found["comparisons"]["kind"]["ari"] > 0.8


def test_an_embedding_is_clustered_as_it_is(adata):
    result = assess(adata, 3, obsm="X_pca", runs=19)
    np.testing.assert_array_equal(result.prepared.values, adata.obsm["X_pca"])


def test_a_file_gives_what_the_object_does_and_so_does_its_command(adata, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    adata.write_h5ad("cells.h5ad")
    options = ["--k=3", "--runs=19", "--layer=counts", "--items=genes", "--brief"]
    assert main(["assess", "cells.h5ad", *options, "--out=first"]) == 0
    assert main((tmp_path / "first/command.txt").read_text().split()[1:]) == 0
    expected = assess(adata, 3, runs=19, layer="counts", items="genes").items["stability"]
    for folder in ("first", "repeated"):
        np.testing.assert_allclose(pd.read_csv(f"{folder}/items.csv")["stability"], expected)


def test_results_are_written_back_by_id_and_can_be_saved(adata, tmp_path):
    result = assess(adata[10:], 3, runs=19)
    shuffled = adata[::-1].copy()
    result.write_to(shuffled)
    shuffled.write_h5ad(tmp_path / "cells.h5ad")
    again = anndata.read_h5ad(tmp_path / "cells.h5ad")
    obs = again.obs.loc[result.items["id"]]
    assert obs["clustagree"].astype(int).tolist() == result.items["cluster"].tolist()
    assert obs["clustagree_stability"].tolist() == result.items["stability"].tolist()
    assert again.obs.loc["cell0", "clustagree_status"] == "excluded"
    assert json.loads(again.uns["clustagree"]["summary"])["n_items"] == 80


@pytest.mark.filterwarnings("ignore:Observation names")
def test_repeated_names_are_never_joined_wrongly(adata):
    adata.obs_names = [f"cell{n // 2}" for n in range(90)]
    result = assess(adata, 3, runs=19)
    result.write_to(adata)
    assert adata.obs["clustagree"].astype(int).tolist() == result.items["cluster"].tolist()
    with pytest.raises(InputError, match="repeat"):
        result.write_to(adata[1:].copy())


def test_what_is_missing_is_named(adata, tmp_path):
    with pytest.raises(InputError, match=r"no 'layers/raw'. It has 'X', 'layers/counts'"):
        assess(adata, 3, layer="raw")
    adata.write_h5ad(path := tmp_path / "cut.h5ad")
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(InputError, match="cannot be read as AnnData"):
        assess(path, 3)
