"""Finding the groups of items that enough clusterings keep together."""

from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Ints
from clustagree_core.agreement.matching import UNLABELLED

MIN_SIZE = 3
MAX_PARTS = 10  # a group needs a tenth of its cluster, so that a few stray items do not form one


@dataclass(frozen=True, eq=False)
class Groups:
    labels: Ints  # for each item. A reference cluster's first group has that cluster's number.
    parents: dict[int, int]  # each group's reference cluster, in the order they were found


def agreed_groups(votes: Ints, share: float) -> Groups:
    """`votes` is items x clusterings, the reference first.

    The commonest combination of labels gathers every item that has it in `share` of the
    clusterings that label the item. Then the next commonest gathers from the rest, and so on.
    Items with equal votes are handled as one, so no pairs of items are ever formed.
    """
    ballots, ballot_of, counts = _distinct(votes)
    sizes = np.bincount(votes[:, 0])
    labels, parents = np.full(len(ballots), UNLABELLED), dict[int, int]()
    tried, spare = np.zeros_like(sizes), len(sizes)
    patterns, pattern_of, _ = _distinct(_completed(ballots, counts))
    for at in np.argsort(-np.bincount(pattern_of, counts), kind="stable"):
        pattern, parent = patterns[at], int(patterns[at, 0])
        if tried[parent] == MAX_PARTS or (labels[pattern_of == at] != UNLABELLED).all():
            continue
        tried[parent] += 1
        voting = (ballots != UNLABELLED) & (pattern != UNLABELLED)
        enough = ((ballots == pattern) & voting).sum(axis=1) >= share * voting.sum(axis=1) - 1e-9
        seconded = voting.sum(axis=1) >= min(2, len(pattern))  # the reference alone is no agreement
        joining = enough & seconded & (labels == UNLABELLED)
        if counts[joining].sum() >= max(MIN_SIZE, sizes[parent] / MAX_PARTS):
            number, spare = (spare, spare + 1) if parent in parents else (parent, spare)
            labels[joining], parents[number] = number, parent
    return Groups(labels[ballot_of], parents)


def _distinct(rows: Ints) -> tuple[Ints, Ints, Ints]:
    """As `np.unique` by rows, with the inverse and the counts, but without sorting whole rows."""
    codes = np.zeros(len(rows), np.int64)
    for column in (rows - UNLABELLED).T:
        codes = codes * (column.max() + 1) + column
        _, first, codes = np.unique(codes, return_index=True, return_inverse=True)
    return rows[first], codes, np.bincount(codes)


def _completed(ballots: Ints, counts: Ints) -> Ints:
    """Blanks take the commonest label of the items that the complete clusterings treat alike.

    Otherwise a combination with a blank would gather items that the partial labels tell apart.
    """
    blank, completed = ballots == UNLABELLED, ballots.copy()
    alike = _distinct(ballots[:, ~blank.any(axis=0)])[1]
    for column in np.flatnonzero(blank.any(axis=0)):
        pairs, pair_of, _ = _distinct(np.column_stack([alike, ballots[:, column]]))
        weights = np.bincount(pair_of, counts * ~blank[:, column])
        ranked = pairs[np.lexsort([-weights, pairs[:, 0]])]
        commonest = ranked[np.unique(ranked[:, 0], return_index=True)[1], 1]
        completed[blank[:, column], column] = commonest[alike[blank[:, column]]]
    return completed
