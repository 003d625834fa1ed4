"""The two ways in which spectral clustering cuts a graph's connected pieces into K parts."""

import heapq
from itertools import count

import numpy as np

from clustagree_core._support.arrays import Ints
from clustagree_core.methods.steps import kmeans_step
from clustagree_core.methods.walk import Weights, among, eigenpairs, pieces_of


def multicut(weights: Weights, pieces: list[Ints], k: int, seed: int) -> list[Ints]:
    """K-means on the K leading eigenvectors.

    Each piece has an eigenvalue of 1, and solvers lose repeated eigenvalues. So pieces are solved
    apart, and each gets as many clusters as it has eigenvalues among the K largest.
    """
    spare = k - len(pieces)
    values, vectors = zip(*(eigenpairs(among(weights, p), spare) for p in pieces), strict=True)
    owners = np.repeat(np.arange(len(pieces)), list(map(len, values)))
    largest = np.argsort(-np.concatenate(values), kind="stable")[:spare]
    shares = np.bincount(owners[largest], minlength=len(pieces))
    parts: list[Ints] = []
    for piece, own, share in zip(pieces, vectors, shares.tolist(), strict=True):
        labels = kmeans_step(own[:, :share], share + 1, seed) if share else np.zeros(len(piece))
        parts += [piece[labels == label] for label in np.unique(labels)]
    return parts


def recursive(weights: Weights, pieces: list[Ints], k: int) -> list[Ints]:
    """Halve whichever part has the cheapest cut, until there are K."""
    queue: list[tuple[float, int, Ints, Ints]] = []
    fresh, tie_breaks = pieces, count()
    while len(queue) + len(fresh) < k:
        for part in fresh:
            cost, side = _cheapest_cut(among(weights, part))
            heapq.heappush(queue, (cost, next(tie_breaks), part, side))
        _, _, part, side = heapq.heappop(queue)
        fresh = [part[np.sort(side)], np.delete(part, side)]
    return [part for _, _, part, _ in queue] + fresh


def _cheapest_cut(weights: Weights) -> tuple[float, Ints]:
    """The least normalised cut along the second eigenvector (Shi and Malik), and one side of it."""
    n, pieces = weights.shape[0], pieces_of(weights)
    if n == 1 or len(pieces) > 1:
        return np.inf if n == 1 else 0, pieces[0]
    order = np.argsort(eigenpairs(weights, 1)[1][:, 0], kind="stable")
    ranks, edges = np.argsort(order), weights.tocoo()
    own, other = ranks[edges.row], ranks[edges.col]
    # Sweeping along the order, an edge enters the cut at its first end and leaves at its second.
    cut = np.bincount(own, edges.data * np.sign(other - own), n).cumsum()[:-1]
    degrees = np.bincount(own, edges.data, n)
    costs = cut / degrees.cumsum()[:-1] + cut / degrees[::-1].cumsum()[-2::-1]
    return float(costs.min()), order[: costs.argmin() + 1]
