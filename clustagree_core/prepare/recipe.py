"""Preparing new samples as the clustered ones were, each without regard to the others."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from clustagree_core._support.arrays import Floats, Ints, Texts
from clustagree_core.prepare import scale, selection
from clustagree_core.prepare.draft import Draft
from clustagree_core.prepare.preparation import Preparation
from clustagree_core.prepare.prepared import samples_and_genes
from clustagree_core.prepare.standardize import standardize
from clustagree_core.read.design.design import Design
from clustagree_core.read.gene_rows import values_of_genes
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.table import Table


@dataclass(frozen=True, kw_only=True, eq=False)
class Recipe:
    """Blocks are left in: a new sample's batch cannot be estimated from that sample."""

    options: Preparation
    scaling: scale.Scaling
    ids: Texts  # of all the old table's genes, since depth is judged on all
    old: Floats  # those genes x the usable old samples, as measured
    columns: Ints  # of the old table: those samples
    analysed: Ints  # positions among `ids`

    @classmethod
    def of(cls, inputs: Inputs, options: Preparation) -> Self:
        samples, genes, scaling = samples_and_genes(inputs, options)
        ids = np.array(inputs.table.ids, object)
        old = _draft(inputs.table.values[:, samples.kept])
        scale.blank_missing_codes(old)
        if options.merge_repeats:
            selection.merge_repeats(old, ids, add=scaling.kind == "counts")
        return cls(
            options=options,
            scaling=scaling,
            ids=ids[old.kept],
            old=old.values,
            columns=samples.kept,
            analysed=old.kept.searchsorted(genes.kept),
        )

    @cached_property
    def old_logs(self) -> Floats:
        return self.logs(self.old)

    @cached_property
    def old_profiles(self) -> Floats:
        """Samples x analysed genes. A gap takes its gene's mean."""
        logs = self.old_logs
        filled = np.where(np.isnan(logs), np.nanmean(logs, axis=0), logs)
        return standardize(filled) if self.options.standardize else filled

    def measured(self, table: Table) -> Floats:
        """The table's values in the order of `ids`."""
        columns = [_draft(column[:, np.newaxis]) for column in table.values.T]
        for column in columns:
            scale.blank_missing_codes(column)
        values, add = np.hstack([c.values for c in columns]), self.scaling.kind == "counts"
        return values_of_genes(self.ids.tolist(), table.ids, values, add=add)

    def logs(self, measured: Floats) -> Floats:
        """Samples x analysed genes, in log2, with NaN for a gap."""
        draft, scaling = _draft(measured[self.analysed]), self.scaling
        with np.errstate(divide="ignore", invalid="ignore"):
            if scaling.size_factors:
                present = ~np.isnan(measured).all(axis=1)
                factors = scale.loadings(measured[present], scaling.kind, self.old[present])
                scale.unload(draft, scaling.kind, factors)
            selection.clip(draft, scaling.floor, self.options.ceiling)
            if scaling.offset is not None:
                # The old samples needed no floor for their logs, but a new one may.
                draft.values = np.where(
                    draft.values + scaling.offset <= 0, self._least, draft.values
                )
                scale.take_log(draft, scaling.offset)
        return np.ascontiguousarray(np.where(np.isfinite(draft.values), draft.values, np.nan).T)

    def profile(self, logs: Floats) -> Floats:
        """One sample's row of `logs`, as it would have been clustered."""
        if not self.options.standardize:
            return logs
        seen, profile = ~np.isnan(logs), logs.copy()
        profile[seen] = standardize(logs[np.newaxis, seen])[0]
        if seen.all():
            return profile
        # The genes that are left need not have mean 0 and deviation 1.
        old = self.old_profiles[:, seen]
        return np.asarray(profile * old.std(axis=1, ddof=1).mean() + old.mean())

    @cached_property
    def _least(self) -> float:
        return float(self.old[self.old + (self.scaling.offset or 0) > 0].min())


def _draft(values: Floats) -> Draft:
    return Draft.of("genes", values, Design(()), [])
