"""A permutation test for structure. Without it, two clusterings of pure noise can agree."""

from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Floats
from clustagree_core.judge.thresholds import p_value
from clustagree_core.prepare.standardize import distinct_rows, standardize

SHUFFLES = 39
NEIGHBOURS = 10
MARGIN, MARGIN_FEATURES = 0.03, 20
MAX_ITEMS = 2000
MAX_VALUES = 400_000
FARTHEST = 10  # distances are capped at this multiple of the median, to limit outliers


@dataclass(frozen=True)
class Structure:
    """Do the features vary together? That does not yet show that clusters are separate."""

    present: bool
    ratio: float  # mean distance between neighbours, divided by that in shuffled data
    p_value: float


def check_structure(values: Floats, *, standardized: bool, seed: int) -> Structure:
    """Compare how close neighbours are with copies whose features are shuffled across items."""
    from clustagree_core.kernels.distances import nearest_neighbours

    rng = np.random.default_rng([seed, 3])
    wide = values.shape[1] > len(values)
    sample = _subsample(values, rng)
    if len(sample) < 3:
        return Structure(present=False, ratio=1.0, p_value=1.0)
    count = int(np.clip(len(sample) // 5, 1, NEIGHBOURS))

    def spacing(points: Floats) -> float:
        scaled = standardize(points) if standardized else points
        distances = nearest_neighbours(scaled, count)[1]
        return float(np.minimum(distances, FARTHEST * np.median(distances) or np.inf).mean())

    observed = spacing(sample)
    shuffled = np.array([spacing(rng.permuted(sample, axis=0)) for _ in range(SHUFFLES)])
    p = p_value(int((shuffled <= observed).sum()), SHUFFLES)
    ratio = observed / max(float(shuffled.mean()), 1e-30)
    # The margin absorbs what standardising does to noise. That shrinks with the features, and so
    # does the effect of real clusters, since in many dimensions all distances are alike.
    margin = 0 if wide else MARGIN * min(1, MARGIN_FEATURES / sample.shape[1])
    return Structure(present=p <= 0.05 and ratio < 1 - margin, ratio=ratio, p_value=p)


def _subsample(values: Floats, rng: np.random.Generator) -> Floats:
    """Duplicate rows would look like structure, so drop them unless very few rows are distinct."""
    rows = values[distinct_rows(values)]
    if 1 < len(rows) <= np.sqrt(len(values)):
        rows = values
    rows = rows[np.sort(rng.permutation(len(rows))[:MAX_ITEMS])]
    return rows[:, np.sort(rng.permutation(rows.shape[1])[: MAX_VALUES // len(rows)])]
