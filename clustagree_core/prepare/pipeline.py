"""The steps of preparation, in their order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustagree_core.arrays import Floats, Ints, Texts
from clustagree_core.errors import InputError
from clustagree_core.hashing import fingerprint
from clustagree_core.io.table import Table
from clustagree_core.io.wording import counted
from clustagree_core.prepare.column_names import guess_design
from clustagree_core.prepare.design import Design
from clustagree_core.prepare.draft import Draft
from clustagree_core.prepare.gaps import fill_gaps
from clustagree_core.prepare.standardize import (
    MIN_FEATURES,
    distinct_rows,
    is_constant,
    standardize,
)
from clustagree_core.settings import Preparation


@dataclass(frozen=True, kw_only=True, eq=False)
class Prepared:
    """The matrix that is clustered, and how it came from the table."""

    items: str  # "genes" or "samples"
    values: Floats  # analysed items x features
    features: Design
    standardized: bool
    input_ids: Texts  # every item of the input, analysed or not
    notes: Texts  # for each of those: why it was set aside, or what was done to it
    kept: Ints  # each analysed item's position among them
    steps: tuple[str, ...]

    def __post_init__(self) -> None:
        self.values.setflags(write=False)

    @cached_property
    def key(self) -> str:
        """Changes exactly when clustering or perturbing could give another result."""
        return fingerprint(self.values, self.features, self.standardized)

    @cached_property
    def ids(self) -> Texts:
        return self.input_ids[self.kept]

    @cached_property
    def n_distinct(self) -> int:
        return len(distinct_rows(self.values))


def prepare(table: Table, options: Preparation) -> Prepared:
    draft = Draft.of(table, guess_design(table.columns))
    _order_columns(draft, options.ordered)
    _limit_gaps(draft, options.max_missing)
    if options.standardize:  # before filling, which would give a flat gene its neighbours' shape
        draft.set_aside(is_constant(draft.values), "no variation")
    _fill_gaps(draft)
    if options.standardize:
        _standardize(draft)
    return Prepared(
        items=draft.items,
        values=np.array(draft.values, order="C"),
        features=draft.design,
        standardized=options.standardize,
        input_ids=np.array(table.ids, object),
        notes=draft.notes,
        kept=draft.kept,
        steps=tuple(draft.steps),
    )


def _order_columns(draft: Draft, ordered: bool | None) -> None:
    if len(draft.design.samples) < 2:
        raise InputError("Clustering needs at least 2 sample columns, and there is only one.")
    if ordered is False:
        draft.design = Design.unordered(draft.design.names)
    by_time = [column for group in draft.design.groups() for column in group]
    if ordered and not draft.design.take(by_time).ordered:
        draft.design = draft.design.as_one_course()
    else:
        draft.take_columns(by_time)
    courses = sum(course.stop - course.start > 1 for course in draft.design.courses())
    draft.steps.append(
        f"Treated the columns as {counted(courses, 'time course')}, in order of time."
        if draft.design.ordered
        else "Treated the columns as having no order."
    )


def _limit_gaps(draft: Draft, max_missing: float) -> None:
    missing = np.isnan(draft.values).mean(axis=1)
    draft.set_aside(
        missing > max_missing + 1e-9,
        f"more than {max_missing:.0%} of values missing",
        "Leave out the columns with most gaps, or allow more gaps (max_missing).",
    )


def _fill_gaps(draft: Draft) -> None:
    gaps = np.isnan(draft.values).sum(axis=1)
    if not gaps.any():
        return
    draft.values = fill_gaps(draft.values, draft.design)
    draft.notes[draft.kept[gaps > 0]] = [f"{counted(n, 'gap')} filled" for n in gaps[gaps > 0]]
    how = "by interpolation in time" if draft.design.ordered else "from the most similar genes"
    where = counted(int((gaps > 0).sum()), "gene")
    draft.steps.append(f"Filled {counted(int(gaps.sum()), 'gap')} in {where} {how}.")


def _standardize(draft: Draft) -> None:
    n_features = draft.values.shape[1]
    if n_features < MIN_FEATURES:
        raise InputError(
            f"Standardising needs at least {MIN_FEATURES} values for each of the {draft.items}, "
            f"and there are {n_features}. Add more, or turn standardising off (--no-standardize)."
        )
    draft.values = standardize(draft.values)
    draft.steps.append(f"Standardised each of the {draft.items} to mean 0 and deviation 1.")
