"""The enriched gene sets that the figures name."""

import pandas as pd

from clustagree_core._support.cache import memoised
from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.interpret.enrichment.overlaps import only_significant
from clustagree_core.interpret.enrichment.set_kinds import PLACEHOLDER
from clustagree_core.interpret.subtypes.markers import marker_functions
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.enrichment import describe_functions
from clustagree_core.present.markers import ENRICHMENT_LEGEND

MAX_TERMS, MOST_OF_A_CLUSTER = 36, 6
_COLUMNS = ["cluster", "set", "overlap", "cluster_size", "fold", "p_value", "adjusted_p"]
_GO_ID = r"(?<=\S) \(GO:\d+\)$"


@memoised
def enriched_terms(analysis: Analysis) -> pd.DataFrame:
    """By cluster and then by p, without sets such as "unknown". `term` is the name to draw."""
    functions = find_functions(analysis) or marker_functions(analysis)
    if functions is None:
        return pd.DataFrame(columns=[*_COLUMNS, "term"])
    table = only_significant(functions.enrichment)
    table = table.loc[table["kind"] != PLACEHOLDER, _COLUMNS].reset_index(drop=True)
    return table.assign(term=table["set"].str.replace(_GO_ID, "", regex=True))


def leading_terms(analysis: Analysis) -> pd.DataFrame:
    """Each cluster's best sets, in every cluster where they are significant. `row` orders them."""
    table = enriched_terms(analysis)
    ranked = table.assign(rank=table.groupby("cluster").cumcount())
    # Every cluster's best comes before any cluster's second.
    best = ranked[ranked["rank"] < MOST_OF_A_CLUSTER].sort_values(["rank", "p_value"])
    sets = best.drop_duplicates("set").head(MAX_TERMS).sort_index()["set"]
    shown = table[table["set"].isin(sets)]
    return shown.assign(row=pd.Index(sets).get_indexer(shown["set"]) + 1)


def enrichment_legend(analysis: Analysis) -> str:
    if (shown := leading_terms(analysis)).empty:
        return ""
    functions = find_functions(analysis)
    return (
        f"The most significant gene sets of each cluster ({shown['set'].nunique():,} of "
        f"{enriched_terms(analysis)['set'].nunique():,}). A dot marks a significant enrichment. "
        "Its area is the share of the cluster's tested genes that are in the set. "
        + (describe_functions(analysis, functions).method if functions else ENRICHMENT_LEGEND)
    )
