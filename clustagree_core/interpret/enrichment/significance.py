"""The hypergeometric test and the Benjamini-Hochberg adjustment."""

import numpy as np

from clustagree_core._support.arrays import Floats, Ints

FDR = 0.05


def upper_tail(overlap: Ints, set_size: Ints, cluster_size: Ints, total: int) -> Floats:
    """The chance of at least this overlap, for a cluster drawn at random from `total` genes.

    All tails are summed together, a term at a time: SciPy's are too slow for a whole ontology.
    """
    from scipy.special import gammaln

    log_factorial = gammaln(np.arange(total + 1) + 1)

    def log_choose(n: Ints | int, k: Ints) -> Floats:
        return np.asarray(log_factorial[n] - log_factorial[k] - log_factorial[n - k])

    certain = overlap <= np.maximum(0, set_size + cluster_size - total)
    tail, going = certain.astype(float), np.flatnonzero(~certain)
    count = overlap[going]
    while len(going):
        marked, drawn = set_size[going], cluster_size[going]
        ways = log_choose(marked, count) + log_choose(total - marked, drawn - count)
        term = np.exp(ways - log_choose(total, drawn))
        tail[going] += term
        rising = count < marked / total * drawn
        more = (count < np.minimum(marked, drawn)) & (rising | (term > 1e-17 * tail[going]))
        going, count = going[more], count[more] + 1
    return np.minimum(tail, 1)


def benjamini_hochberg(p_values: Floats, n_tests: int) -> Floats:
    """Adjusted p-values. Those of the `n_tests` that are not given count as 1."""
    from scipy.stats import false_discovery_control

    return np.minimum(false_discovery_control(p_values) * n_tests / max(len(p_values), 1), 1)
