"""Choosing the genes that are worth clustering."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Floats, Mask, Texts
from clustagree_core._support.wording import counted, listed
from clustagree_core.errors import InputError
from clustagree_core.prepare.draft import Draft
from clustagree_core.prepare.scatter import Scatter
from clustagree_core.prepare.standardize import extremes
from clustagree_core.read.ids import spoiled_ids
from clustagree_core.read.name_lists import look_up, name_index
from clustagree_core.read.names import match_names


def clip(draft: Draft, floor: float | None, ceiling: float | None) -> None:
    if floor is not None and ceiling is not None and floor >= ceiling:
        raise InputError(f"The floor ({floor:g}) must be below the ceiling ({ceiling:g}).")
    if floor is not None:
        draft.values = np.maximum(draft.values, floor)
        draft.steps.append(f"Raised values below {floor:g} to that floor.")
    if ceiling is not None:
        draft.values = np.minimum(draft.values, ceiling)
        draft.steps.append(f"Lowered values above {ceiling:g} to that ceiling.")


def filter_by_variation(
    draft: Draft, min_fold: float | None, min_range: float | None, *, offset: float | None
) -> None:
    """`offset` is what will be added before taking logs, or None for values that are log2."""
    if min_fold is not None:
        low, high = extremes(draft.values)
        varies = (
            high - low > np.log2(min_fold)
            if offset is None
            else (high + offset) / (low + offset) > min_fold
        )
        draft.set_aside(
            ~varies, f"no more than a {min_fold:g}-fold change", "Lower the minimum fold."
        )
    if min_range is not None:
        low, high = extremes(draft.values)
        reason = f"a range of no more than {min_range:g}"
        draft.set_aside(~(high - low > min_range), reason, "Lower the minimum range.")


def keep_most_variable(draft: Draft, count: int) -> None:
    rank = np.argsort(np.argsort(-np.nanvar(draft.values, axis=1), kind="stable"))
    draft.set_aside(rank >= count, f"less variance than the top {count:,}")


def keep_listed(draft: Draft, ids: Texts, wanted: Sequence[str]) -> None:
    """`ids` are those of every row of the input."""
    spelling, index = match_names(wanted, ids.tolist()), name_index(ids)
    found = {name: rows for name in wanted if (rows := _rows_named(name, spelling, ids, index))}
    if not found:
        raise InputError(
            f"None of the listed genes is in the table: the list has {listed(wanted[:1])} where "
            f"the table has {listed(ids[:1])}. Use the same kind of name in both."
        )
    step = f"Found {len(found):,} of the {counted(len(set(wanted)), 'listed gene')}."
    if missing := [name for name in dict.fromkeys(wanted) if name not in found]:
        step += f" Not in the table: {listed(missing, most=50)}."
    draft.steps.append(step)
    unlisted = ~np.isin(draft.kept, np.concatenate(list(found.values())))
    draft.set_aside(unlisted, "no place on the gene list", "List more genes.")


def _rows_named(
    name: str, spelling: dict[str, str], ids: Texts, index: dict[str, list[int]]
) -> list[int]:
    """In the fly, `Dl` and `dl` are two genes: case is ignored only where that finds more."""
    name = spelling.get(name, name)
    rows = look_up(name, index)
    return [row for row in rows if name in ids[row]] or rows


def merge_repeats(draft: Draft, ids: Texts, *, add: bool) -> None:
    """Rows that share an id become their first: counts by adding, other values by averaging."""
    names = ids[draft.kept]
    # Two rows called 1-Mar are MARC1 and MARCH1.
    own = pd.Index(np.where(spoiled_ids(names.tolist()), -1 - draft.kept, pd.factorize(names)[0]))
    groups = pd.DataFrame(draft.values, index=own).groupby(level=0, sort=False)
    draft.values = (groups.sum(min_count=1) if add else groups.mean()).loc[own].to_numpy()
    how = "added" if add else "averaged"
    draft.set_aside(own.duplicated(), f"a repeated id, {how} into its first row")


def amplitudes(values: Floats, scatter: Scatter | None) -> Floats:
    """Each row's range. Of replicates that were kept apart, their means count."""
    return np.asarray(np.ptp(values + scatter.offsets if scatter else values, axis=1))


def limit_amplitude(draft: Draft, least: float | None) -> None:
    if least is not None:
        small = amplitudes(draft.values, draft.scatter) < least
        draft.set_aside(small, f"an amplitude below {least:g} log2", "Lower the minimum amplitude.")


def has_many_gaps(values: Floats, max_missing: float) -> Mask:
    return np.asarray(np.isnan(values).mean(axis=1) > max_missing + 1e-9)


def limit_gaps(draft: Draft, max_missing: float) -> None:
    draft.set_aside(
        has_many_gaps(draft.values, max_missing),
        f"more than {max_missing:.0%} of values missing",
        "Leave out the samples with most gaps, or allow more gaps (--max-missing).",
    )
