"""Enrichment and suggestions in a biologist's words, as plain text."""

from dataclasses import dataclass

import pandas as pd

from clustagree_core._support.wording import counted, joined, listed, quoted
from clustagree_core.interpret.enrichment import hit_rates
from clustagree_core.interpret.enrichment.functions import Functions
from clustagree_core.interpret.enrichment.significance import FDR
from clustagree_core.judge.verdict import CORE
from clustagree_core.pipeline.analysis import Analysis

BACKGROUNDS = {
    "analysed": "analysed genes",
    "table": "genes of the whole table",
    "annotated": "analysed genes with an annotation",
}
FEW_MATCHED = 0.25
HIT_RATE_LEGEND = (
    "The hit rate is how often the hypothesis was right for known core genes of the same cluster, "
    "hidden while it was chosen. The chance rate is the share of all known genes that have the "
    "function. Unstudied genes may be right less often than known ones."
)
_WHY_NOT = {
    hit_rates.NOT_ENRICHED: "no function is enriched",
    hit_rates.TOO_FEW: (
        f"no enriched function could be tried on {hit_rates.FEWEST_HIDDEN} hidden known core genes"
    ),
    hit_rates.MOSTLY_WRONG: (
        f"the leading functions were right for under {hit_rates.LOWEST_HIT_RATE:.0%} of the hidden "
        "known genes"
    ),
    hit_rates.BORDERLINE: (
        f"the best hit rate reached {hit_rates.LOWEST_HIT_RATE:.0%}, but by so little that it may "
        "be luck"
    ),
    hit_rates.LIKE_CHANCE: (
        "the function that fits is so common among known genes that it did not clearly beat chance"
    ),
}


@dataclass(frozen=True)
class FunctionSentences:
    matching: str  # how many ids matched, or why none did
    finding: str = ""  # this and the rest are empty when none did
    suggesting: str = ""
    method: str = ""  # for a paper's methods section

    @property
    def results(self) -> list[str]:
        return list(filter(None, (self.matching, self.finding, self.suggesting)))


def describe_functions(analysis: Analysis, functions: Functions) -> FunctionSentences:
    if not functions.n_matched:
        return FunctionSentences(_why_none_match(analysis, functions))
    return FunctionSentences(
        matching=_matching(analysis, functions),
        finding=_finding(analysis, functions.significant, functions.n_tests),
        suggesting=_suggesting(analysis, functions.unknown, functions.checked),
        method=_method(analysis, functions.n_background, functions.n_tests),
    )


def _matching(analysis: Analysis, functions: Functions) -> str:
    n_genes, n_matched = functions.n_genes, functions.n_matched
    text = (
        f"The gene sets cover {n_matched:,} of the {n_genes:,} analysed genes "
        f"({n_matched / n_genes:.0%}), in {functions.n_matched_sets:,} of "
        f"{counted(functions.n_sets, 'set')}."
    )
    if functions.gene_column is not None:
        text += (
            f" Genes were matched by the column {quoted(functions.gene_column)}, which fits the "
            "sets better than the ids do."
        )
    if n_genes < (n_rows := len(analysis.prepared.kept)):
        text += f" A gene on several of the {n_rows:,} rows counts once."
    if n_matched < FEW_MATCHED * n_genes:
        text += " That is few: check that the sets are for this organism and this kind of id."
    return text


def _why_none_match(analysis: Analysis, functions: Functions) -> str:
    if functions.any_in_table:
        return (
            "No analysed gene is in a gene set: the sets' genes were all set aside before "
            "clustering. Filter fewer genes, or use other sets."
        )
    sets = analysis.inputs.gene_sets
    theirs = next(iter(sets.members.values())) if sets else ()
    return (
        f"No id matches the gene sets: they have names such as {listed(theirs[:2])} where the "
        f"table has {listed(analysis.prepared.ids[:2])}. Use sets for this organism with the "
        "table's kind of id, or add gene descriptions with a column of the sets' kind."
    )


def _finding(analysis: Analysis, significant: pd.DataFrame, n_tests: int) -> str:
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


def _suggesting(analysis: Analysis, unknown: pd.DataFrame, checked: pd.DataFrame) -> str:
    if not (analysis.status == CORE).any():
        return "Functions are suggested only for core genes, and no gene is core."
    if unknown.empty:
        return "No core gene lacks a function in these sets, so there is nothing to suggest."
    text = f"These sets give no function for {counted(len(unknown), 'core gene')}"
    if located := int((unknown["known_location"] != "").sum()):
        text += f" (only a location for {located:,})"
    furthest = checked.groupby("cluster")["outcome"].max()
    outcome = unknown["cluster"].map(furthest).fillna(hit_rates.NOT_ENRICHED)
    if n_suggested := int((outcome == hit_rates.PASSED).sum()):
        text += (
            f". For {n_suggested:,} of them the cluster suggests one that was right for over "
            f"{hit_rates.LOWEST_HIT_RATE:.0%} of its known core genes when they were hidden: a "
            "hypothesis to test, not an annotation."
        )
    else:
        text += ", and none can be suggested."
    for failure, reason in _WHY_NOT.items():
        if numbers := list(map(str, unknown["cluster"][outcome == failure].unique())):
            where = f"cluster{'s' * (len(numbers) > 1)} {joined(numbers)}"
            text += f" There is no suggestion in {where}, where {reason}."
    return text


def _method(analysis: Analysis, n_background: int, n_tests: int) -> str:
    settings = analysis.settings
    return (
        f"The {'core ' * (settings.enrich == 'core')}genes of each cluster were tested for "
        "over-representation in each gene set by the one-sided hypergeometric test, against the "
        f"{n_background:,} {BACKGROUNDS[settings.background]}. P-values were adjusted over all "
        f"{counted(n_tests, 'test')} by the Benjamini-Hochberg method, and called significant at "
        f"a false discovery rate of {FDR:.0%}."
    )
