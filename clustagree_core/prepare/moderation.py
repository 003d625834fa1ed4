"""Empirical Bayes moderation of the genes' variances (Smyth 2004; Law et al. 2014).

The results are those of limma's `eBayes(trend = TRUE)`.
"""

from typing import NamedTuple

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Mask


class Moderated(NamedTuple):
    variances: Floats
    prior_freedom: float  # the prior's degrees of freedom; may be infinite


def moderate(variances: Floats, freedom: Ints, levels: Floats) -> Moderated:
    """Shrink variances towards their trend over the genes' mean `levels`.

    A gene with no degrees of freedom gets the trend itself.
    """
    from scipy.optimize import brentq
    from scipy.special import digamma, polygamma

    known = freedom > 0
    own, halves = np.where(known, variances, 0), freedom[known] / 2
    if known.sum() < 3:
        return Moderated(np.where(known, own, own.max()), 0.0)
    floor = 1e-5 * (np.median(own[known]) or 1)
    logs = np.log(np.maximum(own[known], floor)) - digamma(halves) + np.log(halves)
    basis = _spline_basis(levels, known)
    coefficients, _, rank, _ = np.linalg.lstsq(basis[known], logs)
    trend = basis @ coefficients
    # The variance of the log variances about the trend, less their sampling variance.
    excess = ((logs - trend[known]) ** 2).sum() / (len(logs) - rank) - polygamma(1, halves).mean()
    if excess <= 1e-8:
        return Moderated(np.exp(trend), np.inf)
    half = brentq(lambda x: polygamma(1, x) - excess, 1e-4, 1e9)
    prior = np.exp(trend + digamma(half) - np.log(half))
    return Moderated((freedom * own + 2 * half * prior) / (freedom + 2 * half), 2 * half)


def _spline_basis(levels: Floats, known: Mask) -> Floats:
    """Natural cubic splines with up to four knots, at quantiles of the known levels."""
    from scipy.interpolate import CubicSpline

    seen = levels[known]
    count = 1 + sum(len(seen) >= least for least in (3, 6, 30))
    knots = np.unique(np.quantile(seen, np.linspace(0, 1, min(count, len(np.unique(seen))))))
    if len(knots) < 2:
        return np.ones((len(levels), 1))
    splines = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    levels = np.nan_to_num(levels, nan=knots[0])
    inside = levels.clip(knots[0], knots[-1])
    basis: Floats = splines(inside) + (levels - inside)[:, np.newaxis] * splines(inside, 1)
    return basis
