"""Replicates: their means, their spread, and whether a gene varies by more than that."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.errors import InputError
from clustagree_core.prepare.draft import Draft
from clustagree_core.prepare.moderation import moderate
from clustagree_core.prepare.scatter import Scatter
from clustagree_core.read.design.design import Design, Sample

FEW_GENES = 20


@dataclass(frozen=True)
class Spread:
    """A one-way analysis of variance for every gene, gaps allowed."""

    means: Floats  # genes x groups
    sizes: Ints  # genes x groups: replicates with a value
    within: Floats  # pooled variance between replicates; NaN for a gene that has no pair

    @classmethod
    def of(cls, values: Floats, groups: list[list[int]]) -> Self:
        sizes = np.column_stack([np.isfinite(values[:, group]).sum(axis=1) for group in groups])
        sums = np.column_stack([np.nansum(values[:, group], axis=1) for group in groups])
        means = _ratio(sums, sizes)
        squares = sum(
            np.nansum((values[:, group] - means[:, [at]]) ** 2, axis=1)
            for at, group in enumerate(groups)
        )
        return cls(means, sizes, _ratio(np.asarray(squares), np.maximum(sizes - 1, 0).sum(axis=1)))

    def p_values(self) -> Floats:
        """P-values of the F-test that the groups' means are equal."""
        from scipy.special import fdtrc

        n_groups, n_values = (self.sizes > 0).sum(axis=1), self.sizes.sum(axis=1)
        overall = _ratio(np.nansum(self.means * self.sizes, axis=1), n_values)
        squares = np.nansum(self.sizes * (self.means - overall[:, np.newaxis]) ** 2, axis=1)
        # The floor is for replicates that are identical but for rounding.
        f = _ratio(
            _ratio(squares, n_groups - 1), np.maximum(self.within, 1e-20 * overall**2 + 1e-300)
        )
        return np.nan_to_num(fdtrc(n_groups - 1, n_values - n_groups, f), nan=1.0)

    def deviations(self) -> Floats:
        """Each gene's standard deviation. A gene without replicates takes the typical one."""
        known = self.within[np.isfinite(self.within)]
        return np.sqrt(
            np.nan_to_num(self.within, nan=float(np.median(known)) if len(known) else 0.0)
        )


def can_estimate_noise(groups: list[list[int]]) -> bool:
    """Whether there are enough replicates to estimate each gene's noise."""
    replicated = sum(len(group) > 1 for group in groups)
    return len(groups) > 1 and replicated >= max(2, len(groups) / 2)


def drop_flat_genes(draft: Draft, fdr: float) -> None:
    """Standardising would blow a flat gene's noise up into a profile."""
    from scipy.stats import false_discovery_control

    flat = false_discovery_control(Spread.of(draft.values, draft.design.groups()).p_values()) > fdr
    if (~flat).sum() < min(FEW_GENES, len(flat) / 2):
        raise InputError(
            f"Only {(~flat).sum()} of {len(flat):,} genes vary more between groups than between "
            f"replicates (F-test, FDR {fdr:g}). Check the sample sheet. To keep every gene, set "
            "the FDR to 1 (--fdr 1)."
        )
    reason = f"no more variation between groups than between replicates (F-test, FDR {fdr:g})"
    draft.set_aside(flat, reason, "To keep every gene, set the FDR to 1 (--fdr 1).")


def moderated_variances(draft: Draft) -> Floats:
    """Variances for all input rows. Call before filtering, which favours underestimated ones."""
    spread = Spread.of(draft.values, draft.design.groups())
    levels = _ratio(np.nansum(draft.values, axis=1), spread.sizes.sum(axis=1))
    freedom = np.maximum(spread.sizes - 1, 0).sum(axis=1)
    variances = np.full(len(draft.notes), np.nan)
    variances[draft.kept] = moderate(spread.within, freedom, levels).variances
    return variances


def use_replicates(draft: Draft, variances: Floats | None, *, min_columns: int) -> None:
    """Average them if that leaves `min_columns`, and let their spread be each gene's noise.

    `variances` are the moderated ones, or None where the replicates are too few to give any.
    """
    groups = draft.design.groups()
    spread, n_columns = Spread.of(draft.values, groups), draft.values.shape[1]
    averaged = len(groups) >= min_columns
    if variances is not None:
        draft.scatter = _scatter(draft, spread, variances[draft.kept], averaged)
    if averaged:
        samples = tuple(_merged(draft.design, group) for group in groups)
        draft.values, draft.design = spread.means, replace(draft.design, samples=samples)
        draft.steps.append(f"Averaged replicates: {n_columns} columns became {len(groups)}.")
    elif len(groups) > 1:
        draft.steps.append(f"Kept replicates apart: {len(groups)} averages have too little shape.")
    if variances is not None:
        repeats = np.maximum(spread.sizes, 1) if averaged else np.ones(n_columns)
        draft.noise = spread.deviations()[:, np.newaxis] / np.sqrt(repeats)
        draft.steps.append("Took each gene's noise level from the spread of its replicates.")


def _scatter(draft: Draft, spread: Spread, variances: Floats, averaged: bool) -> Scatter:
    values, group_of = draft.values, draft.design.group_of()
    residuals = np.nan_to_num(values - spread.means[:, group_of])
    of_mean = variances[:, np.newaxis] / np.maximum(spread.sizes, 1)
    # The expected value has an error of its own, beside that of the repeat's value.
    squares = 2 * of_mean if averaged else of_mean[:, group_of] + variances[:, np.newaxis]
    directions, silent = residuals.copy(), ~residuals.any(axis=1)  # these get independent errors
    directions[silent] = np.random.default_rng(0).normal(size=directions[silent].shape)
    return Scatter(
        offsets=np.zeros_like(squares) if averaged else -residuals,
        deviations=np.sqrt(squares),
        residuals=directions / np.linalg.norm(directions, axis=1, keepdims=True),
        freedom=values.shape[1] - spread.means.shape[1],
    )


def _merged(design: Design, group: list[int]) -> Sample:
    first = design.samples[group[0]]
    time = "" if first.time is None else f"{first.time:g}{design.time_unit}"
    return Sample(f"{first.condition} {time}".strip() or first.name, first.condition, first.time)


def _ratio(top: Floats, bottom: Floats | Ints) -> Floats:
    with np.errstate(over="ignore"):
        ratio: Floats = top / np.where(bottom > 0, bottom, np.nan)
    return ratio
