"""The noise level, and the noise that is added."""

from dataclasses import replace
from statistics import mean, stdev

import numpy as np
import pytest
from scipy import stats

from clustagree_core.api import open_study
from clustagree_core.perturb.models import add_noise
from tests.core.datasets import frame, waves

TWO_COURSES = [f"{strain}_{hour}h" for strain in ("wt", "ko") for hour in range(3)]


@pytest.fixture(scope="module")
def plan():
    return open_study(frame(waves(9, 7, 3)[0]), k=3, sigma=0.4).plan


def residuals(study):
    values, labels = study.prepared.values, study.reference.labels
    return [row - values[labels == own].mean(0) for row, own in zip(values, labels, strict=True)]


@pytest.mark.parametrize(("columns", "steps"), [(None, range(5)), (TWO_COURSES, [0, 1, 3, 4])])
def test_level_is_equation_5_within_each_time_course(columns, steps):
    study = open_study(frame(waves(60, 6, 3)[0], columns), k=3)
    squares = [mean((row[t + 1] - row[t]) ** 2 for t in steps) for row in residuals(study)]
    assert study.sigma == pytest.approx(mean((square / 2) ** 0.5 for square in squares))


@pytest.mark.parametrize(("columns", "ordered"), [(list("uvwxyz"), None), (None, False)])
def test_level_without_an_order_is_the_residual_deviation(columns, ordered):
    study = open_study(frame(waves(60, 6, 3)[0], columns), k=3, ordered=ordered)
    assert study.sigma == pytest.approx(mean(map(stdev, residuals(study))))


def test_level_recovers_simulated_noise():
    study = open_study(frame(waves(600, 30, 3, noise=0.25)[0]), k=3, standardize=False)
    assert study.sigma == pytest.approx(0.25, rel=0.03)


def test_level_allows_for_centres_that_few_items_pull_towards_them():
    study = open_study(frame(waves(20, 300, 10, noise=0.25)[0]), k=10, standardize=False)
    assert study.sigma == pytest.approx(0.25, rel=0.03)


def test_noise_is_normal_with_the_stated_deviation(plan):
    noise = add_noise(plan, range(3000)) - plan.values
    assert stats.kstest(noise.ravel(), stats.norm(0, 0.4).cdf).pvalue > 0.01
    assert noise.std() == pytest.approx(0.4, rel=0.005)


def test_noise_is_independent_between_cells_and_between_runs(plan):
    noise = (add_noise(plan, range(3001)) - plan.values).reshape(3001, -1)
    correlations = np.corrcoef(np.hstack([noise[:-1], noise[1:]]), rowvar=False)
    assert np.abs(np.triu(correlations, 1)).max() < 5 / 3000**0.5


def test_each_item_can_have_its_own_level(plan):
    levels = np.linspace(0, 2, 9)
    noise = add_noise(replace(plan, sigma=levels[:, None]), range(3000)) - plan.values
    np.testing.assert_allclose(noise.std(axis=(0, 2)), levels, rtol=0.02)


def test_a_runs_noise_depends_only_on_the_seed_and_its_number(plan):
    copies = add_noise(plan, range(10))
    np.testing.assert_array_equal(add_noise(plan, range(7, 9)), copies[7:9])
    assert (add_noise(replace(plan, seed=1), range(10)) != copies).mean() > 0.99
