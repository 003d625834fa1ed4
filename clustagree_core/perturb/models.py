"""Ways to make a copy of the data that could as well have been measured."""

import numpy as np

from clustagree_core.arrays import Floats
from clustagree_core.perturb.plan import RunPlan


def add_noise(plan: RunPlan, runs: range) -> Floats:
    """Equation 4, with an independent draw for every item and feature."""
    from clustagree_core.kernels.noise import add_normal_noise

    draws = plan.random_words(runs, -(-plan.values.size // 4)).view(np.uint16)
    return add_normal_noise(plan.values, np.asarray(plan.sigma), draws)
