"""Results as tables for reading."""

import pandas as pd

from clustagree_core.arrays import Ints
from clustagree_core.io.names import made_unique
from clustagree_core.result import Analysis

_HEADINGS = {
    "verdict": "Verdict",
    "agreement": "Agreement",
    "threshold": "Threshold",
    "p_value": "p",
    "n_compared": "Compared",
    "misclassified": "Placed differently",
    "n_flagged": "Flagged",
    "n_moved": "Moved",
    "ari": "Adjusted Rand",
    "rand": "Rand",
    "jaccard": "Jaccard",
    "kappa": "Kappa",
}


def comparison_table(analysis: Analysis) -> pd.DataFrame:
    rows = pd.DataFrame(analysis.summary["comparisons"].values(), columns=list(_HEADINGS))
    rows.insert(0, "Comparison", [clustering.title for clustering in analysis.compared.values()])
    return rows.rename(columns=_HEADINGS)


def item_table(analysis: Analysis, items: Ints) -> pd.DataFrame:
    """These analysed items, with one column for each comparison: its cluster, and any flag."""
    rows = analysis.analysed_items.iloc[items]
    columns = [
        ("Id", rows["id"].to_numpy()),
        ("Cluster", analysis.reference.item_names()[items]),
        ("Status", rows["status"].to_numpy()),
        ("Stability", rows["stability"].to_numpy()),
        ("Mean agreement", rows["mean_agreement"].to_numpy()),
    ]
    for name, clustering in analysis.compared.items():
        pairs = zip(clustering.item_names()[items], rows[f"{name}.flag"], strict=True)
        cells = [f"{flag}: {cluster}" if flag else cluster for cluster, flag in pairs]
        columns.append((clustering.title, cells))
    annotations = analysis.annotations.iloc[items]
    columns += [
        (n, cells.to_numpy()) for n, cells in annotations.items() if n not in analysis.compared
    ]
    names = made_unique([name for name, _ in columns])
    return pd.DataFrame({name: cells for name, (_, cells) in zip(names, columns, strict=True)})


def cross_table(analysis: Analysis, name: str) -> pd.DataFrame:
    """Items in each reference cluster (rows) and each of the comparison's clusters (columns)."""
    reference, other = analysis.reference, analysis.compared[name]
    table = analysis.verdicts[name].comparison.agreement.table
    counts = pd.DataFrame(table[:, other.clusters])
    counts.insert(0, "reference", [reference.name_of(cluster) for cluster in range(len(table))])
    headings = [f"{reference.title} cluster", *map(other.name_of, other.clusters)]
    return counts.set_axis(made_unique(headings), axis=1)
