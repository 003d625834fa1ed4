"""How each comparison differs from the reference: cross-tabulation and flagged items."""

import numpy as np

from clustagree_core._support.arrays import Ints, Texts
from clustagree_core._support.cache import memoised
from clustagree_core.judge.verdict import MOVED
from clustagree_core.pipeline.analysis import Analysis


def crossings(analysis: Analysis, name: str) -> Ints:
    """The contingency table of reference clusters (all of them, as rows) by the comparison's."""
    table = analysis.verdicts[name].comparison.agreement.table
    return np.pad(table, [(0, len(analysis.reference.clusters) - len(table)), (0, 0)])


def flags(analysis: Analysis, name: str) -> Texts:
    """The comparison's flag for every analysed item; none for those that it does not label."""
    verdict = analysis.verdicts[name]
    if len(verdict.flags) == analysis.n_items:
        return verdict.flags
    spread = np.full(analysis.n_items, "", object)
    spread[verdict.comparison.items] = verdict.flags
    return spread


def has_partial_labels(analysis: Analysis) -> bool:
    return any(len(each.items) < analysis.n_items for each in analysis.scores.comparisons)


@memoised
def times_moved(analysis: Analysis) -> Ints:
    """For each analysed item, the number of comparisons that moved it."""
    moves = np.zeros(analysis.n_items, np.int16)
    for name in analysis.verdicts:
        moves += flags(analysis, name) == MOVED
    return moves
