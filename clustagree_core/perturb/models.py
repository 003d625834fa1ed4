"""Ways to make a copy of the data that could as well have been measured."""

import numpy as np

from clustagree_core.arrays import Floats
from clustagree_core.perturb.plan import Perturbation, RunPlan
from clustagree_core.prepare.design import Design
from clustagree_core.prepare.gaps import fill_gaps


def add_noise(plan: RunPlan, runs: range) -> Floats:
    """Equation 4, with an independent draw for every item and feature."""
    from clustagree_core.kernels.noise import add_normal_noise

    draws = plan.random_words(runs, -(-plan.values.size // 4)).view(np.uint16)
    return add_normal_noise(plan.values, np.asarray(plan.sigma), draws)


def hide_and_fill(plan: RunPlan, runs: range) -> Floats:
    """Lose a share of the values at random, and fill them as real gaps are filled."""
    by_gene = plan.values if plan.items == "genes" else plan.values.T
    columns = plan.features if plan.items == "genes" else Design(())
    hidden = (plan.generator(run).random(by_gene.shape, np.float32) < plan.hidden for run in runs)
    copies = np.stack([fill_gaps(np.where(gaps, np.nan, by_gene), columns) for gaps in hidden])
    return copies if plan.items == "genes" else copies.transpose(0, 2, 1)


def resample_features(plan: RunPlan, runs: range) -> Floats:
    """The bootstrap: as many features as before, drawn with replacement."""
    count = plan.values.shape[1]
    return np.stack(
        [plan.values[:, plan.generator(run).integers(count, size=count)] for run in runs]
    )


PERTURBATIONS = {
    "noise": Perturbation(
        title="Add noise",
        summary="adds fresh noise to the data",
        make_copies=add_noise,
        strength=("sigma", "sigma_factor"),
    ),
    "missing": Perturbation(
        title="Hide and refill values",
        summary="hides some values and fills them in again",
        make_copies=hide_and_fill,
        strength=("hidden",),
        seconds=lambda items, n, d: (
            1e-4 + 5e-8 * n * d + 3e-11 * n * d * (n if items == "genes" else d)
        ),
    ),
    "resample": Perturbation(
        title="Resample",
        summary="draws the measurements anew, some twice and some not at all",
        make_copies=resample_features,
        strength=(),
        seconds=lambda items, n, d: 2e-5,
    ),
}
