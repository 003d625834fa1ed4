"""The heat map of the markers of clusters of samples."""

import numpy as np
import plotly.graph_objects as go

from clustagree_core._support.cache import memoised
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.prepare.standardize import standardize
from clustagree_core.present.figures import style
from clustagree_core.present.figures.heatmaps import cluster_ticks, row_bins
from clustagree_core.present.figures.labels import fitted
from clustagree_core.present.markers import leading_markers
from clustagree_core.present.overviews import heatmap_order

LIMIT = 2.5


@memoised
def marker_heatmap(analysis: Analysis) -> go.Figure:
    prepared, markers, order = analysis.prepared, leading_markers(analysis), heatmap_order(analysis)
    scores = standardize(prepared.values[:, markers.index].T)[:, order]
    starts = row_bins(len(order))
    edges = np.append(starts, len(order))
    samples = style.all_plain(prepared.ids[order]) if len(starts) == len(order) else None
    genes = style.all_plain(markers["id"])
    cells = go.Heatmap(
        z=(np.add.reduceat(scores, starts, axis=1) / np.diff(edges)).astype(np.float32),
        x=edges - 0.5,
        text=[[f"{gene}, {sample}" for sample in samples] for gene in genes] if samples else None,
        colorscale=style.DIVERGING,
        zmin=-LIMIT,
        zmax=LIMIT,
        colorbar={"thickness": 12, "title": {"text": "Standard deviations", "side": "right"}},
        hovertemplate=("%{text}: " if samples else "") + "%{z:.2f}<extra></extra>",
    )
    columns = np.flatnonzero(np.diff(analysis.reference.labels[order])) + 0.5
    rows = np.flatnonzero(np.diff(markers["cluster"])) + 0.5
    across, down = {"xref": "paper", "x0": 0, "x1": 1}, {"yref": "paper", "y0": 0, "y1": 1}
    borders = [down | {"x0": x, "x1": x} for x in columns]
    borders += [across | {"y0": y, "y1": y} for y in rows]
    names = fitted(markers["id"], 30)
    return style.new_figure(
        [cells],
        height=max(320, 90 + 12 * len(markers)),
        xaxis=cluster_ticks(analysis.reference, order, "Samples, by cluster", across=600),
        yaxis=style.named_axis("", names, autorange="reversed", tickfont={"size": 10}),
        shapes=[{"type": "line", "line": {"color": "#333", "width": 1}} | b for b in borders],
    )
