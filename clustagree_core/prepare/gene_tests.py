"""Moderated F-tests of whether a gene changes, and whether it differs between conditions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.prepare.blocking import Blocking
from clustagree_core.prepare.linear_model import Fit, fit_any
from clustagree_core.prepare.moderation import moderate
from clustagree_core.read.design.design import Design

CHANGE, CONDITION, INTERACTION = "change_fdr", "condition_fdr", "interaction_fdr"


@dataclass(frozen=True, eq=False)
class GeneModels:
    """One linear model for each gene: groups plus blocks."""

    values: Floats
    blocking: Blocking

    @cached_property
    def fit(self) -> Fit:
        """Nested blocks stay in its residuals: a repeat would have other mice, and other means."""
        return fit_any(self.values, [self.blocking.groups, *self.blocking.crossed])

    @cached_property
    def variances(self) -> Floats:
        return self._moderated(self.fit.squares, self.fit.freedom)[0]

    def tests(self, design: Design) -> dict[str, Floats]:
        """P-values, under the names that they have once adjusted. NaN where there is no test."""
        conditions = pd.factorize(np.array([s.condition for s in design.samples], object))[0]
        times = pd.factorize(design.times, use_na_sentinel=False)[0]
        nulls = {CHANGE: [np.zeros_like(times)]}
        if conditions.any():
            nulls[CONDITION] = [times]
            nulls |= {INTERACTION: [times, conditions]} if times.any() else {}
        return {name: self.p_values(null) for name, null in nulls.items()}

    def p_values(self, null: Sequence[Ints]) -> Floats:
        """Of the groups against the coarser factors `null`.

        A difference that lies between the levels of a nested block is judged against how those
        levels differ, as in a split-plot design. Simes' rule joins that test with the other.
        """
        blocking, fit = self.blocking, self._within_blocks
        error = self._moderated(fit.squares, fit.freedom)
        within = _f_test(fit_any(self.values, [*null, *blocking.blocks]), fit, *error)
        if not blocking.nested:
            return within
        error = self._moderated(self.fit.squares - fit.squares, self.fit.freedom - fit.freedom)
        without, having = (
            fit_any(self.values, [*null, *blocking.crossed, *more])
            for more in ([], blocking.shared)
        )
        both = within, _f_test(without, having, *error)
        return np.minimum(2 * np.fmin(*both), np.fmax(*both))

    @cached_property
    def _within_blocks(self) -> Fit:
        factors = [self.blocking.groups, *self.blocking.blocks]
        return fit_any(self.values, factors) if self.blocking.nested else self.fit

    def _moderated(self, squares: Floats, freedom: Ints) -> tuple[Floats, Floats]:
        """The variances, and their degrees of freedom."""
        counts = np.isfinite(self.values).sum(axis=1)
        levels = np.nansum(self.values, axis=1) / np.where(counts, counts, np.nan)
        variances, prior = moderate(squares.clip(0) / np.maximum(freedom, 1), freedom, levels)
        return variances, freedom + prior


def false_discovery_rates(p_values: Floats) -> Floats:
    from scipy.stats import false_discovery_control

    rates, tested = np.full(len(p_values), np.nan), np.isfinite(p_values)
    rates[tested] = false_discovery_control(p_values[tested])
    return rates


def _f_test(small: Fit, large: Fit, variances: Floats, freedom: Floats) -> Floats:
    from scipy.special import chdtrc, fdtrc

    extra = np.where(small.freedom > large.freedom, small.freedom - large.freedom, np.nan)
    with np.errstate(over="ignore"):
        statistic = (small.squares - large.squares).clip(0) / np.maximum(variances, 1e-300)
    finite = fdtrc(extra, np.minimum(freedom, 1e9), statistic / extra)
    return np.where(np.isinf(freedom), chdtrc(extra, statistic), finite)
