"""Where an item goes in the runs in which it leaves its reference cluster."""

from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Floats
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.pipeline.analysis import Analysis


@dataclass(frozen=True, eq=False)
class Destinations:
    """Shares of all runs. With the item's stability, they add up to 1."""

    elsewhere: Floats  # for each reference cluster; 0 for the item's own
    split_off: float  # in a smaller part of its own cluster

    @property
    def runner_up(self) -> int | None:
        return int(self.elsewhere.argmax()) if self.elsewhere.any() else None


def destinations(analysis: Analysis, item: int) -> Destinations:
    """An item's destination is the reference cluster that most of its new cluster mates are in."""
    tables, own = analysis.baseline.tables, analysis.reference.labels[item]
    landed = analysis.runs[:, item]
    fellows = tables[np.arange(len(tables)), :, landed].astype(np.int32)
    fellows[landed == UNLABELLED] = 0
    fellows = fellows[fellows[:, own] <= analysis.baseline.sizes[own] / 2]
    fellows[:, own] = np.maximum(fellows[:, own] - 1, 0)  # less the item itself
    went = np.where(fellows.max(axis=1) > fellows[:, own], fellows.argmax(axis=1), own)
    shares = np.bincount(went, minlength=tables.shape[1]) / len(tables)
    split_off, shares[own] = float(shares[own]), 0
    return Destinations(shares, split_off)
