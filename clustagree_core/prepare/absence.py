"""Genes that a whole condition lacks. That is biology, and no gap to be filled from neighbours."""

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Mask
from clustagree_core._support.wording import counted
from clustagree_core.prepare.draft import Draft
from clustagree_core.prepare.linear_model import indicators
from clustagree_core.read.design.design import Design

_LIMIT = 0.01  # the quantile of a sample's values that stands for its limit of detection


def fill_absent(draft: Draft, max_missing: float, *, ratios: bool) -> None:
    """On log values, before any gene is judged by its gaps. Ratios have no limit of detection."""
    gaps = np.isnan(draft.values)
    if not gaps.any():
        return
    absent = _absent(gaps, draft.design, whole_courses=not ratios)
    elsewhere = (gaps & ~absent).sum(axis=1) / np.maximum((~absent).sum(axis=1), 1)
    genes = absent.any(axis=1) & ~gaps.all(axis=1) & (elsewhere <= max_missing + 1e-9)
    if not genes.any():
        return
    if ratios:
        draft.set_aside(genes, "no value in a whole condition")
        return
    values = draft.values.copy()
    limits = np.nanquantile(np.where(gaps.all(axis=0), np.nanmin(values), values), _LIMIT, axis=0)
    low = np.minimum(limits, np.nanmin(values[genes], axis=1, keepdims=True))
    values[genes] = np.where(absent[genes], low, values[genes])
    draft.values = values
    draft.notes[draft.kept[genes]] = "absent from a whole condition"
    draft.steps.append(
        f"Set {counted(int(genes.sum()), 'gene')} to the limit of detection where a whole "
        "condition has no value."
    )


def _absent(gaps: Mask, design: Design, *, whole_courses: bool) -> Mask:
    conditions = pd.factorize(np.array([sample.condition for sample in design.samples], object))[0]
    members = indicators(design.group_of(), *[conditions] * whole_courses)
    members = members[:, members.sum(axis=0) > 1]
    return np.asarray((~gaps @ members == 0) @ members.T > 0)
