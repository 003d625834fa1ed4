"""From an analysis of samples and a new table to each new sample's cluster or class."""

from dataclasses import dataclass, replace

import numpy as np

from clustagree_core._support.arrays import Ints, Mask
from clustagree_core._support.cache import memoised
from clustagree_core._support.wording import listed, quoted
from clustagree_core.agreement.matching import UNLABELLED
from clustagree_core.errors import InputError
from clustagree_core.interpret.subtypes.classifier import Classifier, Placement, deal_folds
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.clustering import Clustering, from_outside, outside_labels
from clustagree_core.prepare.comparable import check_genes, check_samples
from clustagree_core.prepare.recipe import Recipe
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.table import Labelling, Table

MOST_CLASSES = 100


@dataclass(frozen=True, kw_only=True, eq=False)
class Placed:
    grouping: Clustering  # of the old samples: the reference, or known classes
    classifier: Classifier
    placements: list[Placement]  # for each new sample; their groups are the grouping's clusters
    found: Mask  # which analysed genes the new table has


def place_samples(analysis: Analysis, table: Table, classes: str | Labelling | None) -> Placed:
    if analysis.prepared.items != "samples":
        raise InputError(
            "This is an analysis of genes, so it has no clusters of samples to place new ones in. "
            "Cluster the samples first."
        )
    if table.doubt:
        raise InputError(table.doubt)
    recipe, (grouping, classifier) = _recipe(analysis), _trained(analysis, classes)
    measured = recipe.measured(table)
    found, logs = check_genes(recipe, table, measured), recipe.logs(measured)
    placements = []
    for own, fault in zip(logs, check_samples(recipe, table, measured, logs), strict=True):
        placement = Placement(note=fault) if fault else classifier.place(recipe.profile(own))
        if placement.group != UNLABELLED:
            gaps = int(np.isnan(own).sum())
            note = f"{gaps:,} of {len(own):,} genes missing" if gaps else ""
            placement = placement._replace(group=grouping.clusters[placement.group], note=note)
        placements.append(placement)
    return Placed(grouping=grouping, classifier=classifier, placements=placements, found=found)


def class_names(analysis: Analysis) -> list[str]:
    """The label sets, and the sheet's columns that group the samples."""
    labels = [name for name, other in analysis.compared.items() if other.outside]
    most = min(MOST_CLASSES, analysis.n_items // 2)
    columns = (str(n) for n, c in analysis.annotations.items() if 1 < c[c != ""].nunique() <= most)
    return list(dict.fromkeys([*labels, *columns]))


@memoised
def _recipe(analysis: Analysis) -> Recipe:
    return Recipe.of(analysis.inputs, analysis.settings)


@memoised
def _trained(analysis: Analysis, classes: str | Labelling | None) -> tuple[Clustering, Classifier]:
    grouping = analysis.reference if classes is None else _known_classes(analysis, classes)
    recipe, known, seed = _recipe(analysis), grouping.labels != UNLABELLED, analysis.settings.seed
    columns = analysis.prepared.kept[known]
    labels = np.searchsorted(grouping.clusters, grouping.labels[known])
    donors = _donors(analysis.inputs)[columns]
    folds = deal_folds(labels, donors, seed)
    learnable = all(len(np.unique(labels[folds != fold])) > 1 for fold in np.unique(folds))
    if not learnable or len(grouping.clusters) > min(MOST_CLASSES, len(labels) / 2):
        kind = "classes" if grouping.outside else "clusters"
        raise InputError(
            f"The {kind} of {quoted(grouping.title)} are too few or too small to learn from. At "
            f"least two {kind} are needed, each with samples from several individuals."
        )
    values = recipe.old_profiles[recipe.columns.searchsorted(columns)]
    return grouping, Classifier.train(values, labels, donors, seed)


def _known_classes(analysis: Analysis, classes: str | Labelling) -> Clustering:
    if isinstance(classes, str):
        if (given := analysis.compared.get(classes)) and given.outside:
            return given
        if classes.casefold() not in map(str.casefold, analysis.annotations):
            names = listed(class_names(analysis), most=12)
            raise InputError(
                f"The analysis has no classes called {quoted(classes)}. "
                + (f"Choose one of {names}, or give" if names else "Give")
                + " a label file."
            )
    inputs = replace(analysis.inputs, labels=(classes,))
    [labels] = outside_labels(inputs, analysis.prepared, analysis.settings.unassigned)
    return from_outside(*labels, analysis.reference)


def _donors(inputs: Inputs) -> Ints:
    """The sheet's conditions do not count: they may be the very classes."""
    by_donor = not np.array_equal(inputs.sources, inputs.design.group_of())
    return inputs.sources if by_donor else np.arange(len(inputs.sources))
