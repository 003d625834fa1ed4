import numpy as np
import pytest

from clustagree_core import assess
from clustagree_core.api import open_study
from tests.core.datasets import frame, replicated, waves, with_classes

ANY_ITEMS = ("noise", "missing", "resample")


@pytest.mark.parametrize("items", ["genes", "samples"])
@pytest.mark.parametrize("model", ["auto", *ANY_ITEMS])
def test_a_copy_depends_only_on_the_seed_and_its_number(model, items):
    table = replicated(waves(40, 12, 3)[0], 0.2)
    plan = open_study(table, k=3, perturbation=model, items=items).plan
    copies = plan.copies(range(6))
    assert plan.run(range(6)).shape == (6, len(plan.values))
    assert np.isfinite(copies).all()
    assert not np.array_equal(copies[0], copies[1])
    np.testing.assert_array_equal(plan.copies(range(4, 6)), copies[4:])
    np.testing.assert_array_equal(plan.run(range(4, 6)), plan.run(range(6))[4:])


@pytest.mark.parametrize("model", ANY_ITEMS)
def test_every_model_accepts_the_truth_and_rejects_shuffled_labels(model):
    values, truth = waves(120, 16, 3)
    table = with_classes(values, truth).assign(dealt=np.random.default_rng(0).permutation(truth))
    found = assess(table, 3, labels=["known", "dealt"], perturbation=model, runs=99).summary
    assert [each["verdict"] for each in found["comparisons"].values()] == ["agree", "disagree"]


def test_hiding_changes_the_share_asked_for():
    plan = open_study(frame(waves(200, 12, 3)[0]), k=3, perturbation="missing", hidden=0.2).plan
    assert (plan.copies(range(20)) != plan.values).mean() == pytest.approx(0.2, abs=0.01)


def test_resampling_draws_whole_columns_with_replacement():
    plan = open_study(frame(waves(30, 50, 3)[0]), k=3, perturbation="resample").plan
    originals = {column.tobytes() for column in plan.values.T}
    drawn = [{column.tobytes() for column in copy.T} for copy in plan.copies(range(100))]
    assert all(columns <= originals for columns in drawn)
    assert np.mean(list(map(len, drawn))) / 50 == pytest.approx(1 - 0.98**50, abs=0.02)
