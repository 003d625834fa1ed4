"""Runs that mimic another cohort: cluster a subsample, then assign every sample to it.

Noise on each value will not do for samples. Over thousands of genes it averages out and moves no
one, though other patients would have given other clusters.
"""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.perturb.plan import BLOCK_VALUES, RunPlan

VOTES = (1.5, 1, 1)
RECURRING_SIZE = 3  # a cluster this large has a member in 95% of other cohorts


def cohort_size(reference: Ints, factor: float = 1) -> int:
    """A third of the samples, but two for each cluster.

    The mean of m of n samples differs from that of all with variance 1/m - 1/n, and the means of
    two cohorts with variance 2/n.
    """
    n = len(reference)
    return min(n, max(round(n / (1 + 2 * factor**2)), 2 * (int(reference.max()) + 1)))


def draw(plan: RunPlan, runs: range) -> Ints:
    """Runs x drawn samples. Every draw includes every cluster, as a real cohort would."""
    n = len(plan.values)
    size = max(cohort_size(plan.reference, plan.factor), min(n, plan.choice.n_clusters(plan.k)))
    lots = plan.random_words(runs, n)
    for cluster in np.flatnonzero(np.bincount(plan.reference + 1)[1:] >= RECURRING_SIZE):
        members = np.flatnonzero(plan.reference == cluster)
        lots[np.arange(len(runs)), members[lots[:, members].argmin(axis=1)]] = 0
    return np.sort(np.argsort(lots, axis=1, kind="stable")[:, :size], axis=1)


def draw_cohorts(plan: RunPlan, runs: range) -> Floats:
    return plan.values[draw(plan, runs)]


def place_samples(plan: RunPlan, runs: range, own: Ints) -> Ints:
    """Every sample's cluster, from the labels of those that were drawn."""
    drawn = draw(plan, runs)
    points = plan.values - plan.values.mean(axis=0)
    present = np.unique(own)
    members = own[:, :, np.newaxis] == present
    place = _by_centres if plan.choice.method.compact else _by_neighbours
    labels = present[place(points, points[drawn], members.astype(np.float32))]
    np.put_along_axis(labels, drawn, own, axis=1)
    return labels


def _by_centres(points: Floats, drawn: Floats, members: Floats) -> Ints:
    sizes = members.sum(axis=1)
    centres = members.transpose(0, 2, 1) @ drawn / np.maximum(sizes, 1)[..., np.newaxis]
    distances = np.where(sizes[:, np.newaxis] > 0, _distances(points, centres), np.inf)
    nearest: Ints = distances.argmin(axis=2)
    return nearest


def _by_neighbours(points: Floats, drawn: Floats, members: Floats) -> Ints:
    """By a vote of the nearest drawn samples. When they all differ, the nearest decides."""
    votes = np.zeros((len(drawn), len(points), members.shape[2]), np.float32)
    block = max(1, BLOCK_VALUES // (drawn.shape[0] * drawn.shape[1]))
    for start in range(0, len(points), block):
        distances = _distances(points[start : start + block], drawn)
        for weight in VOTES:
            nearest = distances.argmin(axis=2, keepdims=True)
            votes[:, start : start + block] += weight * np.take_along_axis(members, nearest, axis=1)
            np.put_along_axis(distances, nearest, np.inf, axis=2)
    winners: Ints = votes.argmax(axis=2)
    return winners


def _distances(points: Floats, targets: Floats) -> Floats:
    """Runs x points x targets: squared, and less each point's own squared length."""
    distances: Floats = (targets**2).sum(axis=2)[:, np.newaxis] - 2 * points @ targets.mT
    return distances
