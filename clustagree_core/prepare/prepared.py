"""The steps of preparation, in their order."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Texts
from clustagree_core._support.hashing import fingerprint
from clustagree_core._support.wording import Caution, counted, listed
from clustagree_core.errors import InputError
from clustagree_core.prepare import magnitude, replicates, scale, selection
from clustagree_core.prepare.absence import fill_absent
from clustagree_core.prepare.blocking import Blocking, cohort_groups, overlooked_blocks
from clustagree_core.prepare.draft import Draft
from clustagree_core.prepare.gaps import fill_gaps
from clustagree_core.prepare.gene_tests import CHANGE, GeneModels, false_discovery_rates
from clustagree_core.prepare.preparation import Preparation
from clustagree_core.prepare.scatter import Scatter
from clustagree_core.prepare.standardize import (
    MIN_FEATURES,
    deviations,
    distinct_rows,
    is_constant,
)
from clustagree_core.read.design.blocks import NONE
from clustagree_core.read.design.design import Design
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.table import Table

MAX_VALUE = 1e12  # its square, summed, must fit float32


@dataclass(frozen=True, kw_only=True, eq=False)
class Prepared:
    """The matrix that is clustered, and how it came from the table."""

    items: str  # "genes" or "samples"
    values: Floats  # analysed items x features
    noise: Floats | None = None  # the standard deviation of each value, from replicates
    scatter: Scatter | None = None  # also only with replicates
    spreads: Floats  # what each item was divided by
    features: Design
    standardized: bool
    input_ids: Texts  # every item of the input, analysed or not
    notes: Texts  # for each of those: why it was set aside, or what was done to it
    kept: Ints  # each analysed item's position among them
    steps: tuple[str, ...]
    scale: str
    size_factors: dict[str, float] = field(default_factory=dict)
    tests: dict[str, Floats] = field(default_factory=dict)  # FDRs, for every gene of the input

    def __post_init__(self) -> None:
        self.values.setflags(write=False)

    @cached_property
    def key(self) -> str:
        """Changes exactly when clustering or perturbing could give another result."""
        scatter = vars(self.scatter).values() if self.scatter else ()
        arrays = self.values, self.spreads, self.noise, *scatter
        return fingerprint(self.items, self.features, self.standardized, *arrays)

    @property
    def item(self) -> str:
        return self.items.removesuffix("s")

    @cached_property
    def ids(self) -> Texts:
        return self.input_ids[self.kept]

    @cached_property
    def amplitudes(self) -> Floats:
        """Each item's range before standardising: of a gene's means, in log2."""
        return selection.amplitudes(self.values, self.scatter) * self.spreads

    @cached_property
    def n_distinct(self) -> int:
        return len(distinct_rows(self.values))

    def only(self, rows: Ints, reason: str = "") -> Self:
        """These analysed items. The others are set aside for the reason given."""
        notes = self.notes.copy()
        notes[np.delete(self.kept, rows)] = reason
        lost = counted(len(self.kept) - len(rows), self.item)
        return replace(
            self,
            values=self.values[rows],
            noise=None if self.noise is None else self.noise[rows],
            scatter=self.scatter and self.scatter.of_genes(rows),
            spreads=self.spreads[rows],
            notes=notes,
            kept=self.kept[rows],
            steps=(*self.steps, f"Set aside {lost} with {reason}: {len(rows):,} left."),
        )


def prepare(inputs: Inputs, options: Preparation) -> Prepared:
    table, tests = inputs.table, {}
    if options.items == "samples":
        draft, scaling = _samples(inputs, options)
    else:
        draft, scaling = log_values(table, inputs.design, inputs.design.included(), options)
        tests = _genes(draft, inputs, options)
    ids = np.array(table.ids if options.items == "genes" else table.columns, object)
    if options.standardize:
        spreads = deviations(draft.values)
        _standardize(draft, spreads)
    else:
        if stray := magnitude.stray_value(draft.values, ids[draft.kept], draft.design.names):
            draft.steps.append(Caution(stray))
        spreads = np.full(len(draft.values), magnitude.bring_into_range(draft))
    return Prepared(
        items=draft.items,
        values=np.array(draft.values, order="C"),
        noise=draft.noise,
        scatter=draft.scatter,
        spreads=spreads,
        features=draft.design,
        standardized=options.standardize,
        input_ids=ids,
        notes=draft.notes,
        kept=draft.kept,
        steps=tuple(draft.steps),
        scale=scaling.kind,
        size_factors=scaling.size_factors,
        tests=tests,
    )


def log_values(
    table: Table, design: Design, columns: list[int], options: Preparation
) -> tuple[Draft, scale.Scaling]:
    """Genes x these columns, filtered and on a log scale, and how they were brought to it."""
    if table.doubt:
        raise InputError(table.doubt)
    if len(columns) < 2:
        raise InputError(
            f"Clustering needs at least 2 samples, and there is {len(columns) or 'none'}. "
            "Choose more sample columns."
        )
    draft, factors = Draft.of("genes", table.values, design, []), {}
    draft.take_columns(columns)
    if options.items == "genes" and (omitted := [s.name for s in design.samples if not s.include]):
        draft.steps.append(f"Left out {counted(len(omitted), 'sample')}: {listed(omitted)}.")
    scale.blank_missing_codes(draft)
    kind: str = options.scale
    if kind == "auto":
        kind = scale.detect_scale(draft.values, intensities=table.intensities)
    draft.steps.append(f"Took the values to be {scale.SCALES[kind]}.")
    if options.merge_repeats:
        selection.merge_repeats(draft, np.array(table.ids, object), add=kind == "counts")
    if kind == "counts":
        group_size = int(np.median([len(group) for group in draft.design.groups()]))
        factors = scale.normalise_counts(draft, min_samples=max(2, min(group_size, 10)))
    elif table.intensities and options.loading:
        factors = scale.correct_loading(draft, kind)

    floor = options.floor
    if kind == "linear" and floor is None:
        floor = scale.background_floor(draft.values)
    elif kind != "log" and min(floor or 0, options.ceiling or 0) < 0:
        raise InputError(
            "These values will be logged, so their floor and ceiling cannot be negative."
        )
    selection.clip(draft, floor, options.ceiling)
    has_zeros = kind == "counts" or bool((draft.values <= 0).any())
    offset = None if kind == "log" else float(has_zeros)
    selection.filter_by_variation(draft, options.min_fold, options.min_range, offset=offset)
    if offset is not None:
        scale.take_log(draft, offset)
    if (np.abs(draft.values) > MAX_VALUE).any():
        raise InputError(f"Values beyond {MAX_VALUE:g} cannot be clustered. Are they really logs?")
    ratios = bool(np.fmin.reduce(draft.values, axis=None) < 0) and (draft.values < 0).mean() > 0.2
    fill_absent(draft, options.max_missing, ratios=bool(ratios))
    return draft, scale.Scaling(kind, factors, floor, offset)


def _usable_samples(table: Table, design: Design, options: Preparation) -> Draft:
    # Genes missing in most samples do not count against a sample; they are dropped later.
    measured = table.values[np.isnan(table.values).mean(axis=1) <= 0.5]
    draft = Draft.of("samples", (measured if len(measured) else table.values).T, Design(()), [])
    omitted = np.array([not sample.include for sample in design.samples])
    draft.set_aside(omitted, "no tick in the sample sheet", "Include more samples.")
    selection.limit_gaps(draft, options.max_missing)
    return draft


def samples_and_genes(inputs: Inputs, options: Preparation) -> tuple[Draft, Draft, scale.Scaling]:
    """When samples are clustered: the usable samples, and the genes that describe them."""
    draft = _usable_samples(inputs.table, inputs.design, options)
    columns = draft.kept.tolist()
    genes, scaling = log_values(inputs.table, inputs.design, columns, options)
    genes.steps[:0] = draft.steps
    _keep_wanted(genes, inputs, options)
    # Only on request: a batch may be the very thing that the clusters are to be checked against.
    if asked := [block for block in inputs.blocks if block.asked]:
        _remove_blocks(genes, Blocking.of(cohort_groups(genes.design), asked, columns).blinded())
    if options.top:
        selection.keep_most_variable(genes, options.top)
    _fill_gaps(genes)
    selection.limit_amplitude(genes, options.min_amplitude)
    return draft, genes, scaling


def _samples(inputs: Inputs, options: Preparation) -> tuple[Draft, scale.Scaling]:
    draft, genes, scaling = samples_and_genes(inputs, options)
    draft.values, draft.steps = genes.values.T, genes.steps
    draft.design = Design.unordered([inputs.table.ids[row] for row in genes.kept])
    if options.standardize:
        _drop_constant(draft)
    return draft, scaling


def _genes(draft: Draft, inputs: Inputs, options: Preparation) -> dict[str, Floats]:
    """Returns the tests' false discovery rates, for every gene of the input."""
    design, tests, models, modelled = draft.design, {}, None, draft.kept
    groups = design.groups()
    blocking = Blocking.of(design.group_of(), inputs.blocks, inputs.design.included())
    if options.replicates and replicates.can_estimate_noise(groups):
        models = GeneModels(draft.values, blocking)  # before any filter, which would bias it
        if NONE not in inputs.block:
            facts = inputs.facts.iloc[inputs.design.included()]
            draft.steps += overlooked_blocks(draft.values, blocking, facts)
        testable = ~selection.has_many_gaps(draft.values, options.max_missing)
        for name, p_values in models.tests(design).items():
            tests[name] = np.full(len(draft.notes), np.nan)
            tests[name][modelled[testable]] = false_discovery_rates(p_values[testable])
    _keep_wanted(draft, inputs, options)
    _remove_blocks(draft, blocking)
    if models and not inputs.genes and options.fdr < 1:
        replicates.drop_flat_genes(draft, tests[CHANGE][draft.kept], options.fdr)
    if options.top:
        selection.keep_most_variable(draft, options.top)
    if options.replicates and len(groups) < len(design.samples):
        averaged = replicates.average_replicates(draft, MIN_FEATURES if options.standardize else 2)
        if models:
            replicates.set_noise(
                draft, models, modelled.searchsorted(draft.kept), averaged=averaged
            )
    _order_columns(draft, options.ordered)
    if options.standardize:  # before filling, which would give a flat gene a shape
        _drop_constant(draft)
    _fill_gaps(draft)
    selection.limit_amplitude(draft, options.min_amplitude)
    return {name: rates for name, rates in tests.items() if np.isfinite(rates).any()}


def _keep_wanted(draft: Draft, inputs: Inputs, options: Preparation) -> None:
    if inputs.genes:
        selection.keep_listed(draft, np.array(inputs.table.ids, object), inputs.genes.ids)
    selection.limit_gaps(draft, options.max_missing)


def _remove_blocks(draft: Draft, blocking: Blocking) -> None:
    draft.values = blocking.adjusted(draft.values)
    draft.steps += blocking.notes


def _order_columns(draft: Draft, ordered: bool | None) -> None:
    by_time = [column for group in draft.design.groups() for column in group]
    if ordered is False:
        draft.design = Design.unordered(draft.design.names)
    elif ordered and not draft.design.take(by_time).ordered:
        draft.design = draft.design.as_one_course()
    else:
        draft.take_columns(by_time)
    courses = sum(course.stop - course.start > 1 for course in draft.design.courses())
    draft.steps.append(
        f"Treated the columns as {counted(courses, 'time course')}, in order of time."
        if draft.design.ordered
        else "Treated the columns as having no order."
    )


def _fill_gaps(draft: Draft) -> None:
    gaps = np.isnan(draft.values).sum(axis=1)
    if not gaps.any():
        return
    draft.values = fill_gaps(draft.values, draft.design)
    for row, count in zip(draft.kept[gaps > 0], gaps[gaps > 0], strict=True):
        draft.notes[row] = f"{draft.notes[row]}; {counted(count, 'gap')} filled".removeprefix("; ")
    how = "by interpolation in time" if draft.design.ordered else "from the most similar genes"
    where = counted(int((gaps > 0).sum()), "gene")
    draft.steps.append(f"Filled {counted(int(gaps.sum()), 'gap')} in {where} {how}.")


def _drop_constant(draft: Draft) -> None:
    n_features = draft.values.shape[1]
    if n_features < MIN_FEATURES:
        raise InputError(
            f"Standardising needs at least {MIN_FEATURES} values for each of the {draft.items}, "
            f"and there are {n_features}. Add more, or turn standardising off (--no-standardize)."
        )
    draft.set_aside(is_constant(draft.values), "no variation")


def _standardize(draft: Draft, spreads: Floats) -> None:
    draft.values = draft.values - draft.values.mean(axis=1, keepdims=True)
    draft.divide(spreads)
    draft.steps.append(f"Standardised each of the {draft.items} to mean 0 and deviation 1.")
