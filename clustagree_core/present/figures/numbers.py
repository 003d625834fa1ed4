"""The numbers that each figure draws, as tables."""

import numpy as np
import pandas as pd

from clustagree_core.interpret.consensus import consensus_matrix
from clustagree_core.interpret.informative_features import drawn_columns
from clustagree_core.interpret.members import members
from clustagree_core.interpret.pictures import Points
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.prepare.standardize import standardize
from clustagree_core.present.figures.column_groups import by_condition
from clustagree_core.present.figures.heatmaps import drawn_cells
from clustagree_core.present.markers import leading_markers
from clustagree_core.present.overviews import heatmap_order, highlighted, spread
from clustagree_core.read.names import made_unique


def of_agreement(analysis: Analysis, names: list[str]) -> pd.DataFrame:
    verdicts = {analysis.titles[name]: analysis.verdicts[name] for name in names}
    first = next(iter(verdicts.values()), None)
    runs = (first.comparison.baseline if first else analysis.baseline).overall
    rows = [
        ("threshold", (first or analysis).threshold),
        *((title, verdict.comparison.agreement.overall) for title, verdict in verdicts.items()),
        *((f"run {number}", value) for number, value in enumerate(runs, start=1)),
    ]
    return pd.DataFrame(rows, columns=["what", "agreement"])


def of_profiles(analysis: Analysis) -> pd.DataFrame:
    """A row for each cluster and column, and then for each highlighted item and column."""
    prepared, labels = analysis.prepared, analysis.reference.labels
    columns = by_condition(prepared, drawn_columns(analysis))
    features = prepared.features.take(columns.tolist())
    where: dict[str, object] = {"column": features.names}
    conditions = [sample.condition for sample in features.samples]
    if prepared.features.ordered:
        where |= {"condition": conditions, "time": features.times}
    elif conditions != features.names:
        where |= {"condition": conditions}
    parts = []
    singles = ((name, np.array([item])) for item, name in highlighted(analysis).items())
    for name, items in [*(("", items) for items in members(analysis)), *singles]:
        own = prepared.values[np.ix_(items, columns)]
        low, high = spread(own)
        whose = {"cluster": labels[items[0]] + 1, "highlighted": name, "n": len(items)}
        if named := analysis.reference.cluster_names:
            whose["cluster_name"] = named.get(labels[items[0]], "")
        sizes = {"mean": own.mean(axis=0), "percentile_10": low, "percentile_90": high}
        parts.append(pd.DataFrame(whose | where | sizes))
    return pd.concat(parts, ignore_index=True)


def of_heatmap(analysis: Analysis) -> pd.DataFrame:
    """From the top row down."""
    prepared, order = analysis.prepared, heatmap_order(analysis)
    columns, cells = drawn_cells(analysis)
    strips = [f"{name}.cluster" for name in analysis.compared]
    about = _about(analysis, *strips, "status", "stability").iloc[order]
    names = [prepared.features.names[column] for column in columns]
    return _joined(about, pd.DataFrame(cells[order], columns=names))


def of_local_agreement(analysis: Analysis) -> pd.DataFrame:
    table = _about(analysis, "status", "mean_agreement")
    return table.sort_values(["cluster", "mean_agreement"], ascending=[True, False])


def of_consensus(analysis: Analysis) -> pd.DataFrame:
    """Each row and column is a group of items, named after its first."""
    shown = consensus_matrix(analysis)
    about = _about(analysis).iloc[[group[0] for group in shown.groups]]
    together = pd.DataFrame(shown.together.round(4), columns=about["id"].tolist())
    return _joined(about.assign(n=list(map(len, shown.groups))), together)


def of_markers(analysis: Analysis) -> pd.DataFrame:
    prepared, markers, order = analysis.prepared, leading_markers(analysis), heatmap_order(analysis)
    scores = standardize(prepared.values[:, markers.index].T)[:, order]
    return _joined(markers[["id", "cluster"]], pd.DataFrame(scores, columns=prepared.ids[order]))


def of_points(analysis: Analysis, points: Points) -> pd.DataFrame:
    about = _about(analysis).iloc[points.items]
    return _joined(about, pd.DataFrame(points.places, columns=["x", "y"]))


def _about(analysis: Analysis, *columns: str) -> pd.DataFrame:
    """With the clusters' whole names, which a figure may have cut."""
    named = ["cluster_name"] if analysis.reference.cluster_names else []
    return analysis.analysed_items[["id", "cluster", *named, *columns]]


def _joined(about: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
    table = pd.concat([about.reset_index(drop=True), values], axis=1)
    return table.set_axis(made_unique(list(table.columns)), axis=1)
