"""How much better a profile fits known ones than it would with its genes shuffled.

Both measures are in standard deviations of the shuffled profiles' fit.
"""

import numpy as np

from clustagree_core._support.arrays import Floats

MOST_AXES = 10
_GENES_PER_AXIS = 4
_MOST_SAMPLES = 200


def leading_axes(values: Floats) -> Floats:
    """Genes x the few patterns that describe these samples best, their mean profile included."""
    values = values[:: -(-len(values) // _MOST_SAMPLES)]
    values = values - values.mean(axis=1, keepdims=True)
    return np.asarray(values.T @ np.linalg.eigh(values @ values.T)[1][:, ::-1][:, :MOST_AXES])


def fit_to_axes(profile: Floats, axes: Floats) -> float:
    """By the share of its variance that they explain, which by chance has a beta distribution."""
    from scipy.special import betaincc, ndtri

    axes = axes[:, : max(1, len(profile) // _GENES_PER_AXIS)]
    profile, (n_genes, n_axes) = profile - profile.mean(), axes.shape
    if n_genes - n_axes < 2 or not profile.any():
        return 0.0
    basis = np.linalg.qr(axes - axes.mean(axis=0))[0]
    explained = min(((profile @ basis) ** 2).sum() / (profile @ profile), 1)
    chance = betaincc(n_axes / 2, (n_genes - 1 - n_axes) / 2, explained)
    return float(-ndtri(np.clip(chance, 1e-300, 0.5)))


def best_correlation(profile: Floats, centres: Floats) -> float:
    """Over all shuffles of n values, a correlation has mean 0 and variance 1 / (n - 1)."""
    profile, centres = profile - profile.mean(), centres - centres.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(profile) * np.linalg.norm(centres, axis=1)
    correlations = centres @ profile / np.where(lengths, lengths, 1)
    return float(correlations.max() * np.sqrt(len(profile) - 1))
