"""The same items in fewer dimensions."""

import numpy as np

from clustagree_core._support.arrays import Floats


def principal_components(values: Floats, count: int) -> Floats:
    """Each item's scores on the leading components: `count` of them, or all that there are.

    Not scikit-learn's PCA, whose import would cost each worker process half a second.
    """
    centred = values - values.mean(axis=0, dtype=np.float64)
    if centred.shape[1] > len(centred):  # decompose the smaller of the two square matrices
        squares, vectors = np.linalg.eigh(centred @ centred.T)
        scores = (vectors * np.sqrt(squares.clip(0)))[:, ::-1][:, :count]
    else:
        scores = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count]
    return with_fixed_signs(scores)


def narrowed(values: Floats) -> Floats:
    """The items in float64 with no more features than items, at unchanged distances."""
    n, d = values.shape
    return principal_components(values, n) if d > n else values.astype(np.float64)


def with_fixed_signs(columns: Floats) -> Floats:
    """An eigenvector's sign is arbitrary, so make each one's largest entry positive."""
    largest = np.take_along_axis(columns, np.abs(columns).argmax(axis=0, keepdims=True), axis=0)
    return columns * np.where(largest < 0, -1.0, 1.0)
