"""Enrichment and suggestions in a biologist's words, as plain text."""

import numpy as np
import pandas as pd

from clustagree_core.arrays import Mask
from clustagree_core.function.catalogue import Catalogue
from clustagree_core.function.significance import FDR
from clustagree_core.result import Analysis
from clustagree_core.wording import counted, listed, quoted

BACKGROUNDS = {
    "analysed": "analysed genes",
    "table": "genes of the whole table",
    "annotated": "analysed genes with an annotation",
}
FEW_MATCHED = 0.25


def matching(analysis: Analysis, catalogue: Catalogue, analysed: Mask, matched: Mask) -> str:
    n_genes, n_matched = int(analysed.sum()), int(matched.sum())
    if not n_matched:
        return _why_none_match(analysis, catalogue)
    n_sets = np.count_nonzero(analysed.astype(int) @ catalogue.members)
    text = (
        f"The gene sets cover {n_matched:,} of the {n_genes:,} analysed genes "
        f"({n_matched / n_genes:.0%}), in {n_sets:,} of {counted(len(catalogue.sets), 'set')}."
    )
    if catalogue.column is not None:
        text += (
            f" Genes were matched by the column {quoted(catalogue.column)}, which fits the sets "
            "better than the ids do."
        )
    if n_genes < (n_rows := len(analysis.prepared.kept)):
        text += f" A gene on several of the {n_rows:,} rows counts once."
    if n_matched < FEW_MATCHED * n_genes:
        text += " That is few: check that the sets are for this organism and this kind of id."
    return text


def _why_none_match(analysis: Analysis, catalogue: Catalogue) -> str:
    if catalogue.members.nnz:
        return (
            "No analysed gene is in a gene set: the sets' genes were all set aside before "
            "clustering. Filter fewer genes, or use other sets."
        )
    theirs = next(iter((analysis.inputs.gene_sets or {}).values()))
    return (
        f"No id matches the gene sets: they have names such as {listed(theirs[:2])} where the "
        f"table has {listed(analysis.prepared.ids[:2])}. Use sets for this organism with the "
        "table's kind of id, or add gene descriptions with a column of the sets' kind."
    )


def finding(analysis: Analysis, significant: pd.DataFrame, n_tests: int) -> str:
    rate = f"at a false discovery rate of {FDR:.0%}"
    if not n_tests and analysis.settings.enrich == "core":
        return "No cluster has core genes to test. Test all their genes instead."
    if significant.empty:
        return f"No cluster is enriched for any gene set {rate} ({counted(n_tests, 'test')})."
    best = significant.nsmallest(1, "p_value").iloc[0]
    n_enriched, reference = significant["cluster"].nunique(), analysis.reference
    return (
        f"{n_enriched} of {counted(len(reference.clusters), 'cluster')} "
        f"{'is' if n_enriched == 1 else 'are'} enriched for a gene set {rate}. The clearest is "
        f"cluster {reference.name_of(int(best['cluster']) - 1)}, for {best['set']}: "
        f"{best['overlap']:,} of its {best['cluster_size']:,} tested genes, "
        f"{best['fold']:.1f} times the background's share."
    )


def suggesting(unknown: pd.DataFrame, suggestions: pd.DataFrame) -> str:
    if unknown.empty:
        return "No core gene lacks a function in these sets, so there is nothing to suggest."
    text = f"These sets give no function for {counted(len(unknown), 'core gene')}"
    if located := int((unknown["known_location"] != "").sum()):
        text += f" (only a location for {located:,})"
    if suggestions.empty:
        return f"{text}, but no enriched function can be suggested for them."
    return (
        f"{text}. For {(suggestions['rank'] == 1).sum():,} of them the cluster suggests one: a "
        "hypothesis to test, not an annotation."
    )


def method(analysis: Analysis, n_background: int, n_tests: int) -> str:
    settings = analysis.settings
    return (
        f"The {'core ' * (settings.enrich == 'core')}genes of each cluster were tested for "
        "over-representation in each gene set by the one-sided hypergeometric test, against the "
        f"{n_background:,} {BACKGROUNDS[settings.background]}. P-values were adjusted over all "
        f"{counted(n_tests, 'test')} by the Benjamini-Hochberg method, and called significant at "
        f"a false discovery rate of {FDR:.0%}."
    )
