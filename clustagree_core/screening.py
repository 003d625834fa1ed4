"""Picking out items of an analysis."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustagree_core.arrays import Ints, Mask
from clustagree_core.judge.verdict import MOVED
from clustagree_core.result import Analysis


@dataclass(frozen=True, kw_only=True)
class Screen:
    """Conditions that an item must all meet. An empty one lets every item through."""

    text: str = ""  # part of an id or of an annotation, in any case
    statuses: Collection[str] = ()
    clusters: Collection[int] = ()
    passes: str | None = None  # with `fails`, the rule behind the paper's Table 1
    fails: str | None = None
    moved_only: bool = False

    def select(self, analysis: Analysis) -> Ints:
        """Positions among the analysed items: the most often moved first, then the least stable."""
        chosen = np.ones(len(analysis.status), bool)
        if self.text.strip():
            chosen &= _mentions(analysis, self.text.strip())
        if self.statuses:
            chosen &= np.isin(analysis.status, list(self.statuses))
        if self.clusters:
            chosen &= np.isin(analysis.reference.labels, list(self.clusters))
        table = analysis.analysed_items
        if self.passes:
            judged = table[f"{self.passes}.agreement"].notna()
            chosen &= (judged & (table[f"{self.passes}.flag"] == "")).to_numpy()
        if self.fails:
            chosen &= (table[f"{self.fails}.flag"] != "").to_numpy()
        moves = times_moved(analysis)
        if self.moved_only:
            chosen &= moves > 0
        positions = np.flatnonzero(chosen)
        return positions[np.lexsort([analysis.baseline.stability[positions], -moves[positions]])]


def times_moved(analysis: Analysis) -> Ints:
    """For each analysed item, the number of comparisons that moved it."""
    flags = analysis.analysed_items[[f"{name}.flag" for name in analysis.verdicts]]
    moves: Ints = (flags == MOVED).sum(axis=1).to_numpy(int)
    return moves


def _mentions(analysis: Analysis, text: str) -> Mask:
    columns = [analysis.analysed_items["id"], *(c for _, c in analysis.annotations.items())]
    found = [pd.Series(c).str.contains(text, case=False, regex=False) for c in columns]
    mentions: Mask = np.logical_or.reduce(found)
    return mentions
