"""The genes that mark each cluster of samples.

They get no p-values: the clusters were chosen to differ in these very genes.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Ints
from clustagree_core._support.cache import memoised
from clustagree_core.interpret.enrichment.catalogue import build_catalogue
from clustagree_core.interpret.enrichment.overlaps import overlap_table
from clustagree_core.interpret.subtypes.effects import differences, effect_sizes, strongest
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.read.formats.annotated_data import EMBEDDING
from clustagree_core.read.names import made_unique

MOST_MARKERS = 100
LEAST_EFFECT = 0.8  # Cohen's "large"


@dataclass(frozen=True, eq=False)
class MarkerFunctions:
    enrichment: pd.DataFrame  # each cluster's significant sets, and its best others
    n_genes: int  # distinct analysed genes: the background
    n_matched: int  # those that are in a set
    n_unlisted: int  # overlaps too weak for `enrichment`


def has_markers(analysis: Analysis) -> bool:
    of_genes = analysis.prepared.items == "samples" and analysis.inputs.table.format != EMBEDDING
    return of_genes and len(analysis.reference.clusters) > 1


@memoised
def find_markers(analysis: Analysis) -> pd.DataFrame:
    """The contents of markers.csv, indexed by each gene's column in the prepared values."""
    prepared, reference = analysis.prepared, analysis.reference
    effects = effect_sizes(prepared.values, reference.labels)
    folds = differences(prepared.values * prepared.spreads[:, np.newaxis], reference.labels)
    best = [strongest(row, MOST_MARKERS, LEAST_EFFECT) for row in effects]
    groups, genes = np.repeat(np.arange(len(best)), list(map(len, best))), np.concatenate(best)
    table = pd.DataFrame(
        {
            "cluster": np.array(reference.clusters)[groups] + 1,
            "rank": np.concatenate([np.arange(len(own)) + 1 for own in best]),
            "id": pd.array(prepared.features.names, "str")[genes],
            "effect": effects[groups, genes],
            "log2_fold": folds[groups, genes],
        }
    )
    if reference.cluster_names:
        table.insert(1, "cluster_name", _names(analysis, table))
    described = analysis.inputs.annotations("genes").reindex(_table_rows(analysis)[genes])
    table = pd.concat([table, described.reset_index(drop=True)], axis=1)
    return table.set_axis(made_unique(list(table.columns)), axis=1).set_axis(genes)


@memoised
def marker_functions(analysis: Analysis) -> MarkerFunctions | None:
    """None without gene sets."""
    inputs = analysis.inputs
    if not inputs.gene_sets or not has_markers(analysis):
        return None
    catalogue = build_catalogue(inputs.table.ids, inputs.annotations("genes"), inputs.gene_sets)
    markers, rows = find_markers(analysis), _table_rows(analysis)
    clusters = {
        cluster + 1: catalogue.genes_in(rows[markers.index[markers["cluster"] == cluster + 1]])
        for cluster in analysis.reference.clusters
    }
    analysed = catalogue.genes_in(rows)
    table, _, n_unlisted = overlap_table(catalogue, clusters, analysed)
    table = table.reset_index(drop=True)
    table.insert(1, "cluster_name", _names(analysis, table))
    matched = catalogue.in_any(np.ones(len(catalogue.sets), bool)) & analysed
    return MarkerFunctions(table, int(analysed.sum()), int(matched.sum()), n_unlisted)


def _names(analysis: Analysis, table: pd.DataFrame) -> pd.Series:
    names = analysis.reference.cluster_names
    return table["cluster"].map(lambda number: names.get(number - 1, "")).astype("str")


def _table_rows(analysis: Analysis) -> Ints:
    """For each analysed gene, the first row of the table that has its id."""
    first = {name: row for row, name in reversed(list(enumerate(analysis.inputs.table.ids)))}
    return np.array([first[name] for name in analysis.prepared.features.names])
