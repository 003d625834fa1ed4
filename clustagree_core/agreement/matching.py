"""Giving clusters their numbers."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.agreement.counts import contingency

UNLABELLED = -1


def cluster_means(values: Floats, labels: Ints) -> Floats:
    """One mean profile for each label from 0 to the largest, all of which must occur."""
    return np.stack([values[labels == label].mean(axis=0) for label in range(labels.max() + 1)])


def number_reference(values: Floats, labels: Ints, *, by_peak: bool) -> Ints:
    """Number clusters from 0 by the time of their peak, or else from the largest down."""
    if not (known := labels != UNLABELLED).all():
        numbered = np.full(len(labels), UNLABELLED)
        numbered[known] = number_reference(values[known], labels[known], by_peak=by_peak)
        return numbered
    _, first_item, labels, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    keys: list[Floats | Ints] = [first_item, -sizes]
    if by_peak:
        centres = cluster_means(values, labels)
        heights = centres - centres.min(axis=1, keepdims=True) + 1e-12
        balance_point = heights @ np.arange(values.shape[1]) / heights.sum(axis=1)
        keys += [balance_point, centres.argmax(axis=1)]
    return np.argsort(np.lexsort(keys))[labels]


def match_to_reference(reference: Ints, labels: Ints) -> Ints:
    """Renumber clusters by the one-to-one matching that keeps most items' numbers.

    Clusters without a partner follow the reference's, largest first. Unlabelled items stay so.
    """
    from scipy.optimize import linear_sum_assignment

    known = labels != UNLABELLED
    compact = np.unique(labels[known], return_inverse=True)[1]
    table = contingency(reference[known] + 1, compact)[1:]  # drop the row of unclustered items
    partners, clusters = linear_sum_assignment(table, maximize=True)
    numbers = np.full(table.shape[1], UNLABELLED)
    numbers[clusters] = partners
    by_size = np.argsort(-table.sum(axis=0), kind="stable")
    extra = by_size[numbers[by_size] == UNLABELLED]
    numbers[extra] = reference.max() + 1 + np.arange(len(extra))
    matched = np.full(len(labels), UNLABELLED)
    matched[known] = numbers[compact]
    return matched
