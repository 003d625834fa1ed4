"""The gap statistic against R, and its suggestion against planted answers."""

import json
from pathlib import Path

import numpy as np
import pytest

from clustagree_core.studies.criteria import log_squares
from clustagree_core.studies.gap import ClusterFree, gap_statistic, near_peak
from clustagree_core.studies.trials import MOST_REPEATS, Trials
from tests.choosing_k.studies import study_of, swept
from tests.core.datasets import blobs, distinct_patterns, z_scores

R = json.loads(Path(__file__).with_name("clusgap.json").read_text())
R_SETS = 500


@pytest.mark.parametrize("method", ["kmeans", "pam"])
def test_the_gap_equals_clusgap_within_monte_carlo_error(method):
    result = swept(np.array(R["x"]), tried=range(1, 8), standardize=False, reference=method)
    gap, spread = np.array(R[method]["gap"]), np.array(R[method]["SE.sim"])
    error_of_means = spread * np.sqrt(1 / MOST_REPEATS + 1 / R_SETS)
    assert (abs(result.table["gap"] - gap) < 3 * error_of_means).all()
    assert np.allclose(result.table["gap_error"], spread, rtol=3 / np.sqrt(2 * MOST_REPEATS))
    assert result.suggestion == 4


def test_the_sum_of_squares_is_clusgaps():
    values = np.array(R["x"])
    trials = Trials.of(study_of(values, standardize=False, reference="pam"), "k", range(1, 8))
    ours = [log_squares(values, trial.attempt(values)) for trial in trials.each]
    assert np.allclose(ours, np.array(R["pam"]["logW"]) + np.log(2))  # R's is half the sum


def test_cluster_free_data_follows_the_principal_axes_and_is_standardised_like_the_data():
    along = np.linspace(-1, 1, 200)
    line = ClusterFree.like(np.column_stack([along, 2 * along + 5]), standardized=False).draw(0, 0)
    assert np.allclose(line[:, 1], 2 * line[:, 0] + 5)
    assert 0.95 < abs(line[:, 0]).max() <= 1
    drawn = ClusterFree.like(z_scores(blobs(50, 6, 3)[0]), standardized=True).draw(0, 0)
    assert np.allclose(drawn, z_scores(drawn))


@pytest.mark.parametrize("k", [3, 6, 9])
def test_clear_clusters_are_counted(k):
    results = [swept(distinct_patterns(135, 12, k, 0.4, seed)[0]) for seed in range(10)]
    assert sum(result.suggestion == k for result in results) >= 9


def test_clusters_are_counted_in_wide_data():
    assert swept(blobs(38, 3051, 6)[0], tried=range(1, 10)).suggestion == 6


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("shape", [(100, 4), (100, 10), (38, 500)])
def test_noise_has_no_clusters(shape, standardize):
    result = swept(np.random.default_rng(0).normal(size=shape), standardize=standardize)
    assert result.suggestion == 1
    assert "no clusters" in result.sentences[0]


def test_an_early_pause_does_not_hide_the_peak_nor_does_luck_that_all_values_share():
    luck = np.array([[-1.0], [0], [1]]) + np.zeros(5)
    assert near_peak(np.array([0.1, 0.1, 0.5, 0.505, 0.3]), luck).tolist() == [0, 0, 1, 1, 0]


def test_a_slow_creep_after_a_steep_climb_adds_no_clusters():
    assert near_peak(np.array([0, 0.8, 1.5, 1.52, 1.53]), np.zeros((3, 5))).argmax() == 2


def test_refused_sets_are_left_out_of_the_gap():
    free = np.array([[1, 2, np.nan], [3, np.nan, np.nan], [np.nan, np.nan, np.nan]])
    gap, error = gap_statistic(np.zeros(3), free)
    assert np.allclose(gap, [2, np.nan, np.nan], equal_nan=True)
    assert error[0] == pytest.approx(np.sqrt(2 * 1.5))
