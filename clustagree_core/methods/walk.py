"""The random walk over a weighted graph, and its eigenvectors."""

from typing import Any

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.projections import with_fixed_signs
from clustagree_core.methods.graph import Graph

type Weights = Any  # a symmetric scipy.sparse.csr_array

_LARGEST_EXPONENT = 20  # a far outlier's weights must not round to nothing
_DENSE_NODES = 250
_TOLERANCE = 1e-7
_RESTARTS = 100


def edge_weights(graph: Graph, beta: float | None) -> Weights:
    """exp(-beta x length). By default beta is 1 / the median length."""
    from scipy.sparse import csr_array

    if beta is None:
        positive = graph.lengths[graph.lengths > 0]
        beta = 1 / float(np.median(positive)) if len(positive) else 1
    weights = np.exp(-np.minimum(beta * graph.lengths, _LARGEST_EXPONENT))
    upper = csr_array((weights, tuple(graph.edges.T)), shape=(len(graph.points),) * 2)
    return upper + upper.T


def pieces_of(weights: Weights) -> list[Ints]:
    """The nodes of each connected piece, largest piece first."""
    from scipy.sparse.csgraph import connected_components

    labels = connected_components(weights, directed=False)[1]
    pieces = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
    return sorted(pieces, key=len, reverse=True)


def among(weights: Weights, nodes: Ints) -> Weights:
    """The graph of these nodes alone, which must be in rising order."""
    return weights if len(nodes) == weights.shape[0] else weights[nodes][:, nodes]


def eigenpairs(weights: Weights, count: int) -> tuple[Floats, Floats]:
    """The walk's `count` largest eigenvalues after the first, and their eigenvectors as columns.

    The graph must be connected. The walk D⁻¹W has the eigenvalues of the symmetric D^-½ W D^-½.
    """
    from scipy.linalg import eigh

    n = weights.shape[0]
    if n == 1:
        return np.empty(0), np.empty((1, 0))
    scale, wanted = weights.sum(axis=1) ** -0.5, min(count + 1, n)
    symmetric = weights.copy()
    symmetric.data *= np.repeat(scale, np.diff(weights.indptr)) * scale[weights.indices]
    if n <= max(_DENSE_NODES, 4 * wanted):
        values, vectors = eigh(symmetric.toarray(), driver="evd", check_finite=False)
    else:
        values, vectors = _sparse_eigenpairs(symmetric, wanted)
    order = np.argsort(-values, kind="stable")[1:wanted]
    return values[order], with_fixed_signs(vectors[:, order] * scale[:, np.newaxis])


def _sparse_eigenpairs(matrix: Weights, count: int) -> tuple[Floats, Floats]:
    from scipy.sparse.linalg import ArpackError, eigsh

    start = np.random.default_rng(0).normal(size=matrix.shape[0])
    options = {"k": count, "v0": start, "ncv": max(3 * count, 30), "tol": _TOLERANCE}
    try:
        values, vectors = eigsh(matrix, which="LA", maxiter=_RESTARTS, **options)
    except ArpackError:
        # Long, thin graphs crowd their eigenvalues against 1, but are cheap to factorise.
        values, vectors = eigsh(matrix.tocsc(), sigma=1 + 1e-9, **options)
    return values, vectors
