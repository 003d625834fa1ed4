import numpy as np
import pandas as pd
import pytest

from clustagree_core import assess
from clustagree_core.api import open_study
from clustagree_core.interpret.conditions import condition_clusters
from clustagree_core.present.conditions import conditions_sentence, conditions_table
from tests.core.datasets import frame, replicated, waves


def two_strains(wild, mutant, repeats=3):
    sides = {"wt": replicated(wild, 0.3, repeats), "ko": replicated(mutant, 0.3, repeats, seed=1)}
    return pd.concat([side.add_prefix(f"{name}_") for name, side in sides.items()], axis=1)


@pytest.fixture(scope="module")
def planted():
    """Genes 0-14 take another pattern, 15-29 go flat, 30-44 shift and 45-59 double in size."""
    wild = 1.5 * waves(600, 6, 3, noise=0.15)[0]
    mutant = wild.copy()
    mutant[:15], mutant[15:30] = wild[1:16], 0
    mutant[30:45] += 2
    mutant[45:60] *= 2
    return assess(two_strains(wild, mutant), 3, runs=19, scale="log")


def test_only_a_change_of_pattern_is_a_switch(planted):
    switches = planted.prepared.kept[condition_clusters(planted).switches]
    assert np.isin(np.arange(30), switches).sum() >= 28
    assert (switches >= 30).sum() <= 1


def test_a_shift_differs_between_conditions_but_not_with_time(planted):
    items = planted.items
    assert (items["condition_fdr"][:60] <= 0.05).all()
    assert (items["condition_fdr"][60:] <= 0.05).sum() <= 8
    assert (items["interaction_fdr"][30:45] <= 0.05).sum() <= 1


def test_without_replicates_no_switch_is_claimed():
    wild = waves(90, 6, 3)[0]
    analysis = assess(two_strains(wild, wild[::-1], repeats=1), 3, runs=19)
    assert "switch" not in conditions_table(analysis)
    assert conditions_sentence(analysis).startswith("Without replicates")


def test_fission_has_few_differences_and_says_so(shared_data):
    analysis = assess(shared_data / "leong2014_fission_counts.csv", 6, compare="som", runs=19)
    assert conditions_sentence(analysis).startswith("Few genes differ between wt and mut: 29 of")
    changing = analysis.items.query("interaction_fdr <= 0.05")["id"]
    assert sorted(changing) == ["SPAC1002.18", "SPBC2F12.09c"]


def test_amplitude_is_the_log2_range_and_can_be_filtered_on():
    logs = waves(60, 6, 3)[0] * np.repeat([0.02, 2], 30)[:, None] + 8
    table = frame(2**logs)
    found = assess(table, 3, runs=19, scale="linear").items["amplitude"]
    np.testing.assert_allclose(found, np.ptp(logs, axis=1))
    kept = open_study(table, 3, scale="linear", min_amplitude=1).prepared.kept
    assert kept.tolist() == list(range(30, 60))


def test_a_response_of_the_mutant_alone_is_its_own_cluster_there():
    wild = np.vstack([1.5 * waves(300, 6, 3, noise=0.1)[0], np.zeros((100, 6))])
    mutant = np.vstack([wild[:300], np.tile([0, -2, 2, -2, 0, 2], (100, 1))])
    table = conditions_table(assess(two_strains(wild, mutant), 4, runs=19, scale="log"))
    own = table[table["id"].str[1:].astype(int) >= 300]
    assert (own["cluster in ko"] == own["cluster"].astype(str)).all()


def test_real_changes_that_form_no_groups_are_not_called_noise():
    means = np.random.default_rng(0).normal(0, 2, (500, 4))
    analysis = assess(replicated(means, 0.2), 4, runs=39, scale="log")
    assert analysis.structure.present
    assert "separate" not in analysis.separation.words
