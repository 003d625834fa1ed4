"""Picking out items of an analysis."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Ints, Mask
from clustagree_core._support.cache import memoised, memoised_on
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.interpret.differences import flags, times_moved
from clustagree_core.interpret.listed import find_listed
from clustagree_core.interpret.members import STATUS_ORDER, status_ranks
from clustagree_core.pipeline.analysis import Analysis


@dataclass(frozen=True, kw_only=True)
class Screen:
    """Conditions that an item must all meet. An empty one lets every item through."""

    text: str = ""  # part of an id or of an annotation, in any case
    pasted: str = ""  # a list of whole names
    statuses: Collection[str] = ()
    clusters: Collection[int] = ()
    passes: str | None = None  # with `fails`, the rule behind the paper's Table 1
    fails: str | None = None
    moved_only: bool = False
    min_amplitude: float = 0

    def select(self, analysis: Analysis) -> Ints:
        """Positions among the analysed items: the most often moved first, then the least stable."""
        chosen = np.ones(analysis.n_items, bool)
        if self.text.strip():
            chosen &= _mentions(analysis, self.text.strip())
        if self.pasted.strip():
            chosen &= np.isin(np.arange(len(chosen)), find_listed(analysis, self.pasted).items)
        if self.statuses:
            chosen &= np.isin(STATUS_ORDER, list(self.statuses))[status_ranks(analysis)]
        if self.clusters:
            chosen &= np.isin(analysis.reference.labels, list(self.clusters))
        if self.passes:
            judged = analysis.compared[self.passes].labels != UNLABELLED
            chosen &= judged & (flags(analysis, self.passes) == "")
        if self.fails:
            chosen &= flags(analysis, self.fails) != ""
        if self.min_amplitude:
            chosen &= analysis.prepared.amplitudes >= self.min_amplitude
        if self.moved_only:
            chosen &= times_moved(analysis) > 0
        ranked = _most_doubtful_first(analysis)
        return ranked[chosen[ranked]]


def placed_differently(analysis: Analysis, name: str) -> Ints:
    """The items outside the best matching of the two clusterings, in the order of a `Screen`."""
    ranked = _most_doubtful_first(analysis)
    return ranked[np.isin(ranked, analysis.verdicts[name].comparison.misclassified)]


@memoised
def _most_doubtful_first(analysis: Analysis) -> Ints:
    order = _least_stable_first(analysis)
    return order[np.argsort(-times_moved(analysis)[order], kind="stable")]


@memoised_on("scores")
def _least_stable_first(analysis: Analysis) -> Ints:
    return np.argsort(analysis.baseline.stability, kind="stable")


def _mentions(analysis: Analysis, text: str) -> Mask:
    wanted = text.casefold()
    return np.array([wanted in line for line in _searched_lines(analysis)], bool)


@memoised
def _searched_lines(analysis: Analysis) -> list[str]:
    columns = (cells.fillna("").tolist() for _, cells in analysis.annotations.items())
    rows = zip(analysis.prepared.ids, *columns, strict=True)
    return ["\n".join(map(str, row)).casefold() for row in rows]
