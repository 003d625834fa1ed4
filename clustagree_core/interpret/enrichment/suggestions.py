"""Guilt by association: a core gene of unknown function may do what its cluster does."""

import numpy as np
import pandas as pd

from clustagree_core.interpret.enrichment.catalogue import Catalogue
from clustagree_core.interpret.enrichment.hit_rates import PASSED
from clustagree_core.interpret.enrichment.set_kinds import LOCATION
from clustagree_core.judge.verdict import CORE
from clustagree_core.pipeline.analysis import Analysis

_DESCRIBING_COLUMNS = 3


def unknown_core_genes(analysis: Analysis, catalogue: Catalogue) -> pd.DataFrame:
    """Those in no set that names a function, the most stable of each cluster first."""
    gene = catalogue.gene_of_row[analysis.prepared.kept]
    at = np.flatnonzero(~catalogue.has_function[gene] & (analysis.status == CORE))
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


def suggest(unknown: pd.DataFrame, checked: pd.DataFrame) -> pd.DataFrame:
    """A row for each unknown gene and each function of its cluster that passed the checks."""
    passed = checked[checked["outcome"] == PASSED].rename(columns={"set": "hypothesis"})
    offered = passed.assign(rank=passed.groupby("cluster").cumcount() + 1)
    what = ["id", "cluster", "cluster_name", "hypothesis", "rank"]
    record = ["hit_rate", "hits", "hidden_genes", "chance_rate"]
    return unknown.merge(offered)[[*what, *record, "description", "known_location", "stability"]]
