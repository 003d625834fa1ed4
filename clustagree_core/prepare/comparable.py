"""Whether new samples were measured on the same genes and scale as the old ones."""

from collections import Counter

import numpy as np

from clustagree_core._support.arrays import Floats, Mask
from clustagree_core._support.rounding import rounded
from clustagree_core._support.wording import listed
from clustagree_core.errors import InputError
from clustagree_core.prepare.recipe import Recipe
from clustagree_core.prepare.scale import SCALES, detect_scale
from clustagree_core.prepare.standardize import is_constant
from clustagree_core.read.table import Table

FEWEST_GENES = 0.5  # a share of those analysed
SPREAD_FACTOR = 2  # beyond the old samples' extremes; log10 for log2 is a factor of 3.3
LEVEL_SPREADS = 2
_OLD_JUDGED = 100


def check_genes(recipe: Recipe, table: Table, measured: Floats) -> Mask:
    """Which analysed genes the table has."""
    found: Mask = np.asarray(~np.isnan(measured[recipe.analysed]).all(axis=1))
    if found.mean() < FEWEST_GENES:
        lacking = recipe.ids[recipe.analysed][~found]
        raise InputError(
            f"{table.name} has too few of the genes: {found.sum():,} of the {len(found):,} that "
            f"were analysed, and at least {FEWEST_GENES:.0%} are needed. It has ids such as "
            f"{listed(table.ids[:2])}, and lacks {listed(lacking[:2])}. "
            "Give the unfiltered table, with the same kind of id and with genes in rows "
            "(--transpose)."
        )
    return found


def check_samples(recipe: Recipe, table: Table, measured: Floats, logs: Floats) -> list[str]:
    """For each sample, why it cannot be placed, or "". If most are on another scale, it raises."""
    present = np.asarray(~np.isnan(measured).all(axis=1))
    old = recipe.old[present, :: -(-recipe.old.shape[1] // _OLD_JUDGED)]
    # One sample shows its scale less clearly than a table, so the old are judged singly too.
    kinds = {recipe.scaling.kind, *map(detect_scale, old.T)}
    usual = _levels_and_spreads(recipe.old_logs[:, present[recipe.analysed]])

    notes, scales = [], Counter[str]()
    for raw, own in zip(measured.T, logs, strict=True):
        analysed = raw[recipe.analysed]
        if (share := np.isfinite(analysed).mean()) < FEWEST_GENES:
            [shown] = rounded(share, like=".0%", limits=[FEWEST_GENES])
            notes.append(f"only {shown} of the genes were measured")
        elif is_constant(analysed[np.newaxis])[0]:
            notes.append("all its values are equal")
        elif reason := _other_kind(recipe, raw, kinds) or _other_size(own, *usual):
            notes.append(f"on another scale: {reason}")
            scales[reason] += 1
        else:
            notes.append("")
    if scales.total() > len(notes) / 2:
        raise InputError(
            f"{table.name} is on another scale: {scales.most_common(1)[0][0]}. Give values "
            "that were processed in the same way as those that were analysed."
        )
    return notes


def _other_kind(recipe: Recipe, raw: Floats, kinds: set[str]) -> str:
    old, floor, new = recipe.scaling.kind, recipe.scaling.floor, detect_scale(raw)
    if old == "counts" and new == old and (raw < 0).any():
        return "it has negative values, and the analysed samples had read counts"
    already_floored = (old, new) == ("linear", "counts") and 0 < (floor or 0) <= np.nanmin(raw)
    if new in kinds or already_floored:
        return ""
    return f"it seems to hold {SCALES[new]}, and the analysed samples had {SCALES[old]}"


def _other_size(logs: Floats, levels: Floats, spreads: Floats) -> str:
    """Catches what is of the same kind, such as another unit or another base of logarithm."""
    logs = logs[np.isfinite(logs)]
    margin = max(LEVEL_SPREADS * np.median(spreads), np.ptp(levels))
    if not len(logs) or not levels.min() - margin <= logs.mean() <= levels.max() + margin:
        higher = len(logs) and logs.mean() > levels.max()
        return f"its values are far {'higher' if higher else 'lower'} than the analysed samples'"
    if not spreads.min() / SPREAD_FACTOR <= logs.std() <= spreads.max() * SPREAD_FACTOR:
        more = "more" if logs.std() > spreads.max() else "less"
        return f"its values vary far {more} than the analysed samples', as with another log base"
    return ""


def _levels_and_spreads(logs: Floats) -> tuple[Floats, Floats]:
    logs = logs[np.isfinite(logs).any(axis=1)]
    return np.nanmean(logs, axis=1), np.nanstd(logs, axis=1)
