"""Rates as percentages with 95% intervals."""

import numpy as np
from scipy import stats

from clustagree_core._support.arrays import Floats


def of_count(hits: int, trials: int) -> str:
    """For independent trials: Wilson's interval."""
    low, high = stats.binomtest(hits, trials).proportion_ci(method="wilson")
    return _text(hits / trials, low, high, digits=0)


def of_mean(rates: Floats, digits: int = 1) -> str:
    """From one rate for each data set, because trials on one data set share its threshold."""
    return _around(float(rates.mean()), float(stats.sem(rates)), len(rates), digits)


def of_pairs(rates: Floats) -> str:
    """From a square table with an empty diagonal.

    Each data set is in a row and a column, so the jackknife leaves out both at once.
    """
    n = len(rates)
    without = [np.nanmean(np.delete(np.delete(rates, at, 0), at, 1)) for at in range(n)]
    return _around(float(np.nanmean(rates)), float(np.sqrt((n - 1) * np.var(without))), n, 1)


def _around(rate: float, error: float, n: int, digits: int) -> str:
    margin = error * stats.t.ppf(0.975, n - 1)
    return _text(rate, max(0, rate - margin), min(1, rate + margin), digits)


def _text(rate: float, low: float, high: float, digits: int) -> str:
    middle, bottom, top = (f"{100 * value:.{digits}f}" for value in (rate, low, high))
    # Data sets that all give one rate say nothing about its spread.
    return middle if bottom == top else f"{middle} ({bottom}–{top})"
