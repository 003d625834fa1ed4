"""Results as tables for reading."""

from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from clustagree_core._support.arrays import Ints
from clustagree_core.interpret.differences import crossings, flags
from clustagree_core.judge.verdict import MOVED, STABILITY_LIMITS
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.present.item import symbol_column
from clustagree_core.present.phrases import percent, verdict_numbers
from clustagree_core.read.names import made_unique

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
}


def comparison_table(analysis: Analysis) -> pd.DataFrame:
    rows = pd.DataFrame(analysis.summary["comparisons"].values(), columns=list(_HEADINGS))
    rows.insert(0, "Comparison", [clustering.title for clustering in analysis.compared.values()])
    return rows.rename(columns=_HEADINGS)


def written_verdicts(table: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """Any table of verdicts, with the numbers behind each as its sentence writes them."""
    columns = [c if c in table else _HEADINGS[c] for c in ("agreement", "threshold", "p_value")]
    numbers = table.reindex(columns=columns).to_numpy()
    texts = [verdict_numbers(agreement, limit, p, alpha) for agreement, limit, p in numbers]
    written = pd.DataFrame(texts, table.index, columns)
    return table.assign(**{column: written[column] for column in columns if column in table})


def written_stability(table: pd.DataFrame) -> pd.DataFrame:
    """An item table whose stabilities are text, on the side of each limit that the status is."""
    return table.assign(Stability=[percent(s, STABILITY_LIMITS) for s in table["Stability"]])


def rounded_stability(table: pd.DataFrame) -> pd.DataFrame:
    """The same as whole percentages that can be sorted."""
    shares = table["Stability"].round(2)
    for limit in STABILITY_LIMITS:
        shares = shares.mask((table["Stability"] < limit) & (shares >= limit), limit - 0.01)
    return table.assign(Stability=shares)


def item_table(analysis: Analysis, items: Ints) -> pd.DataFrame:
    """These analysed items, with one column for each comparison: its cluster, and any flag."""
    columns = _leading_columns(analysis, items)
    if analysis.prepared.items == "genes":
        columns.append(("Amplitude", analysis.prepared.amplitudes[items]))
    if analysis.compared:
        votes = zip(analysis.methods_agreeing[items], analysis.methods_judging[items], strict=True)
        columns.append(("Agreeing", [f"{agreeing} of {judging}" for agreeing, judging in votes]))
    for name, clustering in analysis.compared.items():
        pairs = zip(_cluster_names(clustering, items), flags(analysis, name)[items], strict=True)
        cells = [f"{flag}: {cluster}" if flag else cluster for cluster, flag in pairs]
        columns.append((clustering.title, cells))
    columns.append(("Mean agreement", analysis.baseline.mean_local[items]))
    shown = {symbol_column(analysis), *analysis.compared}
    annotations = analysis.annotations.iloc[items]
    columns += [(n, cells.to_numpy()) for n, cells in annotations.items() if n not in shown]
    return _table_of(columns)


def brief_item_table(analysis: Analysis, items: Ints) -> pd.DataFrame:
    """The first columns of `item_table`, and one for all the comparisons."""
    columns = _leading_columns(analysis, items)
    if analysis.compared:
        titles = list(analysis.titles.values())
        moved = ((flags(analysis, name)[items] == MOVED).tolist() for name in analysis.compared)
        rows = zip(*moved, strict=True)
        columns.append(("Moved by", [", ".join(compress(titles, row)) for row in rows]))
    return _table_of(columns)


def _leading_columns(analysis: Analysis, items: Ints) -> list[tuple[str, Any]]:
    symbols = symbol_column(analysis)
    return [
        ("Id", analysis.prepared.ids[items]),
        *([(symbols, analysis.annotations[symbols].to_numpy()[items])] if symbols else []),
        ("Cluster", _cluster_names(analysis.reference, items)),
        ("Status", analysis.status[items]),
        ("Stability", analysis.baseline.stability[items]),
    ]


def _table_of(columns: list[tuple[str, Any]]) -> pd.DataFrame:
    names = made_unique([name for name, _ in columns])
    return pd.DataFrame({name: cells for name, (_, cells) in zip(names, columns, strict=True)})


def cross_table(analysis: Analysis, name: str) -> pd.DataFrame:
    """Items in each reference cluster (rows) and each of the comparison's clusters (columns)."""
    reference, other, table = analysis.reference, analysis.compared[name], crossings(analysis, name)
    counts = pd.DataFrame(table[:, other.clusters])
    counts.insert(0, "reference", list(map(reference.name_of, reference.clusters)))
    headings = [f"{reference.title} cluster", *map(other.name_of, other.clusters)]
    if (unlabelled := np.bincount(reference.labels) - table.sum(axis=1)).any():
        counts["unlabelled"] = unlabelled
        headings.append("No label")
    return counts.set_axis(made_unique(headings), axis=1)


def _cluster_names(clustering: Clustering, items: Ints) -> list[str]:
    return list(map(clustering.name_of, clustering.labels[items].tolist()))
