"""Replicates: their means, their spread, and whether a gene varies by more than that."""

from dataclasses import replace

import numpy as np

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.errors import InputError
from clustagree_core.prepare.draft import Draft
from clustagree_core.prepare.gene_tests import GeneModels
from clustagree_core.prepare.linear_model import extra_variances, indicators
from clustagree_core.prepare.scatter import Scatter
from clustagree_core.read.design.design import Design, Sample

FEW_GENES = 20


def can_estimate_noise(groups: list[list[int]]) -> bool:
    """Whether there are enough replicates to estimate each gene's noise."""
    replicated = sum(len(group) > 1 for group in groups)
    return len(groups) > 1 and replicated >= max(2, len(groups) / 2)


def drop_flat_genes(draft: Draft, rates: Floats, fdr: float) -> None:
    """Standardising would blow a flat gene's noise up into a profile."""
    flat = ~(rates <= fdr)
    if (~flat).sum() < min(FEW_GENES, len(flat) / 2):
        raise InputError(
            f"Only {(~flat).sum()} of {len(flat):,} genes vary more between groups than between "
            f"replicates (F-test, FDR {fdr:g}). Check the sample sheet, and name any batches or "
            "donors in it (--block). To keep every gene, set the FDR to 1 (--fdr 1)."
        )
    reason = f"no more variation between groups than between replicates (F-test, FDR {fdr:g})"
    draft.set_aside(flat, reason, "To keep every gene, set the FDR to 1 (--fdr 1).")


def average_replicates(draft: Draft, min_columns: int) -> bool:
    """Unless that would leave fewer than `min_columns`. Returns whether they were averaged."""
    groups, n_columns = draft.design.groups(), draft.values.shape[1]
    if len(groups) < min_columns:
        if len(groups) > 1:
            draft.steps.append(
                f"Kept replicates apart: {len(groups)} averages have too little shape. They tell "
                "up from down, so more than two clusters rest on how the replicates differ."
            )
        return False
    draft.values = _means(draft.values, draft.design.group_of())
    draft.design = replace(draft.design, samples=tuple(_merged(draft.design, g) for g in groups))
    draft.steps.append(f"Averaged replicates: {n_columns} columns became {len(groups)}.")
    return True


def set_noise(draft: Draft, models: GeneModels, rows: Ints, *, averaged: bool) -> None:
    """`rows` are the draft's genes among those of `models`."""
    fit, groups, crossed = models.fit, models.blocking.groups, models.blocking.crossed
    residuals, variances = fit.residuals[rows], models.variances[rows, np.newaxis]
    # The variance of each group's mean, as a share of that of one value.
    shares = 1 / np.maximum(np.isfinite(models.values[rows]) @ indicators(groups), 1)
    shares += extra_variances(groups, *crossed) if crossed else 0
    own = np.where(fit.freedom, fit.squares / np.maximum(fit.freedom, 1), models.variances)[rows]
    draft.noise = np.sqrt(own[:, np.newaxis] * (shares if averaged else np.ones(len(groups))))

    size = np.abs(np.nan_to_num(models.values[rows])).max(axis=1)
    silent = np.abs(residuals).max(axis=1) <= 1e-12 * size  # these get independent errors
    residuals[silent] = np.random.default_rng(0).normal(size=residuals[silent].shape)
    expected = draft.values if averaged else _means(draft.values, groups)[:, groups]
    draft.scatter = Scatter(
        offsets=np.nan_to_num(expected - draft.values),
        # The expected value has an error of its own, beside that of the repeat's value.
        deviations=np.sqrt(variances * (2 * shares if averaged else shares[:, groups] + 1)),
        residuals=residuals / np.linalg.norm(residuals, axis=1, keepdims=True),
        freedom=max(1, int(fit.freedom.max())),
    )
    draft.steps.append("Took each gene's noise level from the spread of its replicates.")


def _means(values: Floats, groups: Ints) -> Floats:
    members = indicators(groups)
    sizes = np.isfinite(values) @ members
    return np.asarray(np.nan_to_num(values) @ members / np.where(sizes, sizes, np.nan))


def _merged(design: Design, group: list[int]) -> Sample:
    first = design.samples[group[0]]
    time = "" if first.time is None else f"{first.time:g}{design.time_unit}"
    return Sample(f"{first.condition} {time}".strip() or first.name, first.condition, first.time)
