"""How the samples relate to each other, so that a failed one can be seen and left out."""

from dataclasses import dataclass

import numpy as np

from clustagree_core._support.arrays import Floats, Texts
from clustagree_core._support.projections import principal_components
from clustagree_core._support.wording import listed
from clustagree_core.errors import InputError
from clustagree_core.prepare.blocking import Blocking, cohort_groups
from clustagree_core.prepare.preparation import Preparation
from clustagree_core.prepare.prepared import log_values
from clustagree_core.read.design.design import Design
from clustagree_core.read.inputs import Inputs

MAX_SAMPLES = 2000
MAX_GENES = 5000
ODD_DISTANCE = 3  # times the typical distance between replicates


@dataclass(frozen=True, kw_only=True, eq=False)
class SampleQuality:
    design: Design  # of the included samples, replicates side by side
    correlations: Floats
    components: Floats  # samples x 2
    shares: Floats  # of the variation, for each component
    blocks: dict[str, Texts]  # each sample's level of each
    adjusted: Floats | None  # the components once the blocks are removed

    @property
    def odd_samples(self) -> list[str]:
        """Outlying samples: unusually far from their closest replicate."""
        distances = {}
        for group in self.design.groups():
            for sample in group if len(group) > 1 else ():
                others = [other for other in group if other != sample]
                distances[self.design.names[sample]] = 1 - self.correlations[sample, others].max()
        usual = np.median(list(distances.values())) if distances else 0
        return [name for name, far in distances.items() if far > max(ODD_DISTANCE * usual, 0.01)]

    @property
    def sentence(self) -> str:
        n_samples, n_groups = len(self.design.samples), len(self.design.groups())
        if n_groups == n_samples:
            return f"{n_samples:,} samples, with no replicates."
        found = f"{n_samples:,} samples in {n_groups:,} groups of replicates."
        if odd := self.odd_samples:
            return f"{found} Check {listed(odd)}: further from their replicates than is usual here."
        return f"{found} Every sample resembles its replicates."


def sample_quality(inputs: Inputs, options: Preparation) -> SampleQuality:
    """Computed on the log values of all genes, or of an evenly spaced subset."""
    table, design = inputs.table, inputs.design
    included = design.included()
    if len(included) > MAX_SAMPLES:
        raise InputError(f"The samples are compared only when there are at most {MAX_SAMPLES:,}.")
    columns = [included[at] for group in design.take(included).groups() for at in group]
    draft = log_values(table, design, columns, options)[0]
    values = draft.values[:: -(-len(draft.values) // MAX_GENES)]
    known = ~np.isnan(values)
    means = np.nansum(values, axis=1) / np.maximum(known.sum(axis=1), 1)
    samples = np.where(known, values, means[:, np.newaxis]).T
    centred = samples - samples.mean(axis=1, keepdims=True)
    directions = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-300)
    components = principal_components(samples, 2)
    blocking = Blocking.of(cohort_groups(draft.design), inputs.blocks, columns)
    blocking = blocking.blinded() if options.items == "samples" else blocking
    adjusted = blocking.adjusted(samples.T).T if blocking.blocks else None
    return SampleQuality(
        blocks={
            block.name: inputs.facts[block.name].to_numpy()[columns] for block in inputs.blocks
        },
        adjusted=None if adjusted is None else principal_components(adjusted, 2),
        design=draft.design,
        correlations=directions @ directions.T,
        components=components,
        shares=components.var(axis=0) / (samples.var(axis=0).sum() or 1),
    )
