"""How often items share a cluster in the runs."""

import numpy as np
import plotly.graph_objects as go

from clustagree_core._support.cache import memoised
from clustagree_core.interpret.consensus import Consensus, consensus_matrix
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.figures import style
from clustagree_core.present.figures.heatmaps import NAMED_ROWS, cluster_ticks, item_ticks
from clustagree_core.present.figures.style import new_figure

_SHADES = ((0, "#F7F7F7"), (0.25, "#A9CCE3"), (1, "#08407A"))


@memoised
def consensus_map(analysis: Analysis) -> go.Figure:
    return together_map(analysis, consensus_matrix(analysis), height=600)


def together_map(analysis: Analysis, shown: Consensus, *, height: int) -> go.Figure:
    """The groups must be in order of cluster."""
    order = np.concatenate(shown.groups)
    edges = np.cumsum([0, *map(len, shown.groups)]) - 0.5
    named = len(shown.groups) == len(order) <= min(NAMED_ROWS, height // 14)
    ids = style.all_plain(analysis.prepared.ids[order]) if named else []
    cells = go.Heatmap(
        z=shown.together.astype(np.float32),
        x=edges,
        y=edges,
        text=[[f"{a} and {b}: " for b in ids] for a in ids] or None,
        colorscale=_SHADES,
        zmin=0,
        zmax=1,
        colorbar={
            "thickness": 12,
            "tickformat": ".0%",
            "title": {"text": "Together", "side": "right"},
        },
        hovertemplate=("%{text}" if named else "") + "%{z:.0%} of runs<extra></extra>",
    )
    clusters = cluster_ticks(analysis.reference, order, across=200) | {"constrain": "domain"}
    rows = (
        item_ticks(analysis.prepared, order, "")
        if named
        else cluster_ticks(analysis.reference, order)
    )
    return new_figure(
        [cells],
        height=height,
        xaxis=clusters | {"constraintoward": "right"},
        yaxis=rows | {"autorange": "reversed", "scaleanchor": "x", "constrain": "domain"},
    )
