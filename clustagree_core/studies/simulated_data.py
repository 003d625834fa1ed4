"""Data like the simulation of Liu et al. (2008), section 3.3."""

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Floats

CLUSTER_SIZES = (49, 42, 51, 53, 57, 46, 38, 51, 56)
# Each pattern's deviation over time, in log2 units: what the paper's noise of 0.4, which is 0.56
# once standardised, implies.
AMPLITUDE = 0.6


def patterns(n_times: int) -> dict[str, Floats]:
    """Nine shapes of time course. The paper gives its clusters' sizes, but not their shapes."""
    time = np.linspace(0, 1, n_times)

    def pulse(at: float) -> Floats:
        return np.exp(-(((time - at) / 0.2) ** 2))

    shapes = {
        "rising": time,
        "falling": -time,
        "early peak": pulse(0.25),
        "middle peak": pulse(0.5),
        "late peak": pulse(0.75),
        "early dip": -pulse(0.25),
        "middle dip": -pulse(0.5),
        "late dip": -pulse(0.75),
        "two cycles": np.cos(4 * np.pi * time),
    }
    return {
        name: AMPLITUDE * (shape - shape.mean()) / shape.std() for name, shape in shapes.items()
    }


def simulate(noise: float = 0.4, n_times: int = 10, seed: int = 0) -> pd.DataFrame:
    """443 genes x time points, indexed by gene, and each gene's `true_pattern`."""
    shapes = patterns(n_times)
    signal = np.repeat(list(shapes.values()), CLUSTER_SIZES, axis=0)
    table = pd.DataFrame(
        signal + np.random.default_rng(seed).normal(0, noise, signal.shape),
        index=pd.Index([f"gene{number + 1:03}" for number in range(len(signal))], name="gene"),
        columns=[f"t{number + 1}" for number in range(n_times)],
    )
    return table.assign(true_pattern=np.repeat(list(shapes), CLUSTER_SIZES))
