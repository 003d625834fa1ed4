"""Sentences and legends on the markers of clusters of samples."""

import pandas as pd

from clustagree_core._support.wording import joined
from clustagree_core.interpret.enrichment.overlaps import only_significant
from clustagree_core.interpret.enrichment.significance import FDR
from clustagree_core.interpret.subtypes.markers import (
    LEAST_EFFECT,
    MOST_MARKERS,
    find_markers,
    marker_functions,
)
from clustagree_core.judge.separation import NOT_SEPARATE
from clustagree_core.pipeline.analysis import Analysis

NAMED_CLUSTERS, NAMED_MARKERS, DRAWN_MARKERS = 6, 3, 40
TABLE_LEGEND = (
    f"Up to {MOST_MARKERS} genes that are higher in each cluster than in the other samples, by "
    f"effect: the difference in standard deviations, above {LEAST_EFFECT}. There are no p-values, "
    "because the clusters came from the same data; for that reason the effects are overstated too."
)
HEATMAP_LEGEND = (
    "Each cluster's leading markers, with the samples across. Red is above the gene's mean, and "
    "blue is below."
)
ENRICHMENT_LEGEND = (
    "Gene sets that are over-represented among a cluster's markers, against the analysed genes. "
    "The test takes genes to be independent, so read it as a description."
)


def leading_markers(analysis: Analysis, total: int = DRAWN_MARKERS) -> pd.DataFrame:
    markers = find_markers(analysis)
    return markers[markers["rank"] <= max(1, total // len(analysis.reference.clusters))]


def markers_sentence(analysis: Analysis) -> str:
    markers, reference, told = find_markers(analysis), analysis.reference, []
    for cluster in reference.clusters[:NAMED_CLUSTERS]:
        ids = markers["id"][markers["cluster"] == cluster + 1].tolist()[:NAMED_MARKERS]
        found = f"is marked best by {joined(ids)}" if ids else "has no clear marker"
        told.append(f"Cluster {reference.name_of(cluster)} {found}.")
    if NOT_SEPARATE in analysis.separation.words:
        told.append("A cut through one cloud has markers too: they do not show a subtype.")
    return " ".join(told)


def enriched_sets(analysis: Analysis) -> pd.DataFrame:
    if (functions := marker_functions(analysis)) is None:
        return pd.DataFrame()
    columns = ["cluster", "set", "overlap", "set_size", "fold", "adjusted_p", "genes"]
    return only_significant(functions.enrichment)[columns]


def enrichment_sentence(analysis: Analysis) -> str:
    if (functions := marker_functions(analysis)) is None:
        return ""
    if not functions.n_matched:
        return "No analysed gene is in a gene set. Use sets with the table's kind of id."
    text = f"The gene sets cover {functions.n_matched:,} of {functions.n_genes:,} analysed genes."
    best = enriched_sets(analysis).drop_duplicates("cluster").head(NAMED_CLUSTERS)
    if best.empty:
        return f"{text} None is enriched among markers at a false discovery rate of {FDR:.0%}."
    for cluster, name in zip(best["cluster"], best["set"], strict=True):
        text += f" Cluster {analysis.reference.name_of(cluster - 1)} is most enriched for {name}."
    return text
