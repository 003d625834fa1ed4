"""Guilt by association: a core gene of unknown function may do what its cluster does."""

import numpy as np
import pandas as pd

from clustagree_core.function.catalogue import Catalogue
from clustagree_core.function.set_kinds import FUNCTION, LOCATION
from clustagree_core.judge.verdict import CORE
from clustagree_core.result import Analysis

MOST_SUGGESTED = 3
_DESCRIBING_COLUMNS = 3


def leading_functions(significant: pd.DataFrame) -> pd.DataFrame:
    """What each cluster suggests: its most significant functions, with their `rank`."""
    functions = significant[significant["kind"] == FUNCTION]
    ranked = functions.assign(rank=functions.groupby("cluster").cumcount() + 1)
    return ranked[ranked["rank"] <= MOST_SUGGESTED]


def unknown_core_genes(analysis: Analysis, catalogue: Catalogue) -> pd.DataFrame:
    """Those in no set that names a function, the most stable of each cluster first."""
    gene = catalogue.gene_of_row[analysis.prepared.kept]
    unknown = ~catalogue.in_any(catalogue.kinds == FUNCTION)
    at = np.flatnonzero(unknown[gene] & (analysis.status == CORE))
    descriptions = analysis.inputs.descriptions
    about = analysis.inputs.table.row_annotations if descriptions is None else descriptions
    texts = about.iloc[:, :_DESCRIBING_COLUMNS].reindex(analysis.prepared.kept[at]).to_numpy()
    places = [sets[catalogue.kinds[sets] == LOCATION] for sets in map(catalogue.sets_of, gene[at])]
    columns = {
        "gene": gene[at],
        "id": pd.array(analysis.prepared.ids[at], "str"),
        "description": pd.array(["; ".join(filter(None, row)) for row in texts], "str"),
        "known_location": pd.array(["; ".join(catalogue.sets[sets]) for sets in places], "str"),
        "stability": analysis.baseline.stability[at],
        "cluster": analysis.reference.labels[at].astype(int) + 1,
    }
    table = pd.DataFrame(columns).sort_values(["cluster", "stability"], ascending=[True, False])
    return table.drop_duplicates(["gene", "cluster"]).drop(columns="gene")


def suggest(unknown: pd.DataFrame, significant: pd.DataFrame) -> pd.DataFrame:
    leading = leading_functions(significant)
    evidence = [
        f"{row['overlap']:,} of {row['cluster_size']:,} genes, {row['fold']:.1f}-fold enriched"
        for row in leading.to_dict("records")
    ]
    offered = leading.assign(hypothesis=leading["set"], evidence=pd.array(evidence, "str"))
    columns = ["id", "cluster", "cluster_name", "hypothesis", "rank", "evidence", "adjusted_p"]
    return unknown.merge(offered)[[*columns, "description", "known_location", "stability"]]
