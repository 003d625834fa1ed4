"""New samples are prepared as the old ones were."""

import numpy as np
import pytest

from clustagree_core import open_study
from clustagree_core.prepare.recipe import Recipe
from clustagree_core.read.arguments import load_inputs
from clustagree_core.read.gene_rows import values_of_genes
from tests.subtypes.cohorts import as_counts, patients

LOGS = patients(12, n_genes=1200)[0]
COUNTS = as_counts(LOGS - 2)
REPEATED = COUNTS.rename(index={"g1": "g0", "g7": "g0"})


def alone(recipe, table):
    return recipe.profile(recipe.logs(recipe.measured(load_inputs(table).table))[0])


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (LOGS, {"top": 50}),
        (LOGS, {"standardize": False}),
        (2**LOGS - 40, {}),
        (2**LOGS, {"floor": 100, "ceiling": 3000, "min_fold": 5, "min_range": 500}),
        (COUNTS, {"top": 200}),
        (COUNTS.mask(np.arange(1200)[:, None] % 12 == np.arange(12), 0), {}),  # too sparse
        (REPEATED, {}),
        (REPEATED, {"merge_repeats": True}),
    ],
)
def test_an_old_sample_alone_gets_the_values_that_were_clustered(table, options):
    study = open_study(table, 2, items="samples", **options)
    recipe = Recipe.of(study.inputs, study.settings)
    for at in (0, 5):
        np.testing.assert_allclose(alone(recipe, table.iloc[:, [at]]), study.prepared.values[at])


def test_depth_is_judged_against_the_old_libraries():
    old, new = COUNTS.iloc[:, :10], COUNTS.iloc[:, 10] * 7
    study = open_study(old, 2, items="samples", standardize=False)
    everywhere = old[(old > 0).all(axis=1)]
    factor = (new / np.exp(np.log(everywhere).mean(axis=1))).median()
    expected = np.log2(new[study.prepared.features.names] / factor + 1)
    found = alone(Recipe.of(study.inputs, study.settings), new.to_frame())
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_losing_the_highest_genes_hardly_moves_the_others():
    study = open_study(LOGS, 2, items="samples")
    low = (LOGS.mean(axis=1) < 8.5).to_numpy()
    found = alone(Recipe.of(study.inputs, study.settings), LOGS.iloc[low, [0]])
    np.testing.assert_allclose(found[low], study.prepared.values[0, low], atol=0.1)


def test_genes_are_found_by_id():
    wanted, ids = (
        ["act1", "twice", "twice", "once", "gone"],
        ["once", "twice", "ACT1", "twice", "once"],
    )
    found = values_of_genes(wanted, ids, np.arange(5.0)[:, None], add=False)
    np.testing.assert_array_equal(found[:, 0], [2, 1, 3, 2, np.nan])
