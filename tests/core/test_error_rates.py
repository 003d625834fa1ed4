"""A perturbed clustering that is not among the stored runs fails at the rate alpha."""

import numpy as np
import pytest

from benchmarks.validation.experiments import experiment
from benchmarks.validation.false_alarms import MODELS, fresh_rates

ALPHA = 0.1


@pytest.mark.parametrize("model", MODELS)
def test_fresh_copies_disagree_and_are_flagged_at_about_alpha(model):
    options = dict(MODELS[model])
    replicates = options.pop("replicates", 1)
    studies = [
        experiment(seed, 0.4, replicates).changed(alpha=ALPHA, runs=199, **options)
        for seed in range(3)
    ]
    assert (studies[0].prepared.noise is not None) == (replicates > 1)

    disagree, flagged, moved = np.mean([fresh_rates(study, 100) for study in studies], axis=0)
    # Three standard errors, of the fresh copies and of the threshold together.
    assert disagree == pytest.approx(ALPHA, abs=0.064)
    assert flagged == pytest.approx(ALPHA, abs=0.03)
    assert 0 < moved < flagged
