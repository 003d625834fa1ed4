"""Headings for people, in place of the column names of the files."""

import pandas as pd

_HEADINGS = {
    "adjusted_p": "Adjusted p",
    "background_size": "Background genes",
    "cluster_size": "Genes in cluster",
    "fold": "Fold enrichment",
    "log2_fold": "Log2 fold change",
    "overlap": "Genes in both",
    "p_value": "p",
    "set": "Gene set",
    "set_size": "Genes in set",
    "condition_fdr": "Condition FDR",
    "interaction_fdr": "Interaction FDR",
} | {
    name: name.replace("_", " ").capitalize()
    for name in (
        *("id", "cluster", "cluster_name", "kind", "rank", "effect", "genes", "stability"),
        *("hypothesis", "hit_rate", "hits", "hidden_genes", "chance_rate", "known_location"),
        *("description", "switch"),
    )
}


def with_headings(table: pd.DataFrame) -> pd.DataFrame:
    """The user's own columns keep their names. Clusters' names are left out if there are none."""
    if "cluster_name" in table and (table["cluster_name"] == "").all():
        table = table.drop(columns="cluster_name")
    return table.rename(columns=_HEADINGS)
