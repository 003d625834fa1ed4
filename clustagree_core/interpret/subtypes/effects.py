"""How far each gene sets each group of samples apart from the rest."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.prepare.linear_model import indicators

PRIOR_FREEDOM = 4


def differences(values: Floats, labels: Ints) -> Floats:
    """Groups x genes, from samples x genes: the group's mean less that of the other samples."""
    members = indicators(labels)
    sums, sizes = members.T @ values, members.sum(axis=0)[:, np.newaxis]
    return np.asarray(sums / sizes - (values.sum(axis=0) - sums) / (len(values) - sizes))


def effect_sizes(values: Floats, labels: Ints) -> Floats:
    """Groups x genes: Cohen's d against the other samples, with a moderated variance."""
    count, sizes = len(values), np.unique(labels, return_counts=True)[1][:, np.newaxis]
    apart = differences(values, labels)
    within = np.maximum(count * values.var(axis=0) - apart**2 * sizes * (1 - sizes / count), 0)
    return np.array(
        [d / moderated_spreads(s, count - 2) for d, s in zip(apart, within, strict=True)]
    )


def moderated_spreads(squares: Floats, freedom: int) -> Floats:
    """Drawn towards the median gene's, or a gene that sits at the floor would outweigh all."""
    varying = squares[squares > 1e-12 * squares.max()]
    typical = np.median(varying) / freedom if freedom > 0 and len(varying) else 1.0
    return np.sqrt((squares + PRIOR_FREEDOM * typical) / (freedom + PRIOR_FREEDOM))


def strongest(effects: Floats, most: int, least: float = 0) -> Ints:
    """Of one group's genes, those whose effect exceeds `least`, the largest first."""
    order = np.argsort(-effects, kind="stable")[:most]
    return order[effects[order] > least]
