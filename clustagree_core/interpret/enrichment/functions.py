"""From an analysis and its gene sets to the functions of its clusters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Mask
from clustagree_core._support.cache import memoised
from clustagree_core.interpret.enrichment.catalogue import Catalogue, build_catalogue
from clustagree_core.interpret.enrichment.hit_rates import check_functions, leading_functions
from clustagree_core.interpret.enrichment.overlaps import only_significant, overlap_table
from clustagree_core.interpret.enrichment.set_kinds import PLACEHOLDER
from clustagree_core.interpret.enrichment.suggestions import suggest, unknown_core_genes
from clustagree_core.judge.verdict import CORE
from clustagree_core.pipeline.analysis import Analysis


@dataclass(frozen=True, kw_only=True, eq=False)
class Functions:
    """Clusters are numbered from 1 in these tables."""

    enrichment: pd.DataFrame  # each cluster's significant sets, and its best others
    significant: pd.DataFrame
    suggestions: pd.DataFrame  # a row for each unknown core gene and function suggested for it
    unknown: pd.DataFrame  # the core genes with no known function
    checked: pd.DataFrame  # the functions tried for them, with their hit rates and outcomes
    gene_column: str | None  # the annotation that was matched to the sets; None for the ids
    any_in_table: bool  # whether a set has any gene of the table, analysed or not
    n_genes: int  # distinct analysed genes
    n_matched: int  # analysed genes that are in a set
    n_sets: int
    n_matched_sets: int  # sets that have an analysed gene
    n_background: int
    n_tests: int
    n_unlisted: int  # overlaps too weak for `enrichment`


@memoised
def find_functions(analysis: Analysis) -> Functions | None:
    """None without gene sets, or when samples are clustered."""
    inputs, reference = analysis.inputs, analysis.reference
    if not inputs.gene_sets or analysis.prepared.items != "genes":
        return None
    catalogue = build_catalogue(inputs.table.ids, inputs.annotations("genes"), inputs.gene_sets)
    analysed = catalogue.genes_in(analysis.prepared.kept)
    background = _background(analysis.settings.background, catalogue, analysed)
    is_core = analysis.status == CORE
    clusters = _by_cluster(analysis, catalogue, is_core | (analysis.settings.enrich == "all"))
    enrichment, n_tests, n_unlisted = overlap_table(catalogue, clusters, background)
    names = {
        cluster + 1: reference.cluster_names.get(cluster, "") for cluster in reference.clusters
    }
    enrichment.insert(1, "cluster_name", enrichment["cluster"].map(names).astype("str"))
    significant = only_significant(enrichment)

    unknown = unknown_core_genes(analysis, catalogue)
    checked = check_functions(
        leading_functions(significant[significant["cluster"].isin(unknown["cluster"])]),
        catalogue,
        tested=clusters,
        core=_by_cluster(analysis, catalogue, is_core),
        background=background,
        seed=analysis.settings.seed,
    )
    matched = catalogue.in_any(np.ones(len(catalogue.sets), bool)) & analysed
    return Functions(
        enrichment=enrichment.reset_index(drop=True),
        significant=significant.reset_index(drop=True),
        suggestions=suggest(unknown, checked),
        unknown=unknown,
        checked=checked,
        gene_column=catalogue.column,
        any_in_table=bool(catalogue.members.nnz),
        n_genes=int(analysed.sum()),
        n_matched=int(matched.sum()),
        n_sets=len(catalogue.sets),
        n_matched_sets=int(np.count_nonzero(analysed.astype(int) @ catalogue.members)),
        n_background=int(background.sum()),
        n_tests=n_tests,
        n_unlisted=n_unlisted,
    )


def _by_cluster(analysis: Analysis, catalogue: Catalogue, items: Mask) -> dict[int, Mask]:
    """A gene whose rows fall in several clusters counts once in each."""
    reference, rows = analysis.reference, analysis.prepared.kept
    return {
        cluster + 1: catalogue.genes_in(rows[items & (reference.labels == cluster)])
        for cluster in reference.clusters
    }


def _background(choice: str, catalogue: Catalogue, analysed: Mask) -> Mask:
    if choice == "annotated":
        return analysed & catalogue.in_any(catalogue.kinds != PLACEHOLDER)
    return np.ones_like(analysed) if choice == "table" else analysed
