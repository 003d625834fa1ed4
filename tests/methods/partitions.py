"""Comparing clusterings whatever their numbering."""

import numpy as np


def groups(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in np.unique(labels)}
