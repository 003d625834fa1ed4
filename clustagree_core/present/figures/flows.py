"""Where the items of each reference cluster go in another clustering."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.interpret.differences import crossings
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.present.figures import style
from clustagree_core.present.figures.labels import cluster_labels, fitted
from clustagree_core.present.figures.style import axis, new_figure, plain

MAX_RIBBONS = 400
MAX_NAMED = 40
GAPS = 0.25  # of the height
BAR = 0.03  # of the width

_ALONG = np.linspace(0, 1, 17)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)


def flow_diagram(analysis: Analysis, name: str) -> go.Figure:
    """Drawn from plain shapes, because Plotly's Sankey would reorder the clusters."""
    reference, other = analysis.reference, analysis.compared[name]
    table = crossings(analysis, name)
    sources, targets = np.flatnonzero(table.sum(axis=1)), np.flatnonzero(table.sum(axis=0))
    # Each target lies at the mean height of its sources, so that few ribbons cross.
    heights = np.arange(len(table)) @ table[:, targets] / table[:, targets].sum(axis=0)
    targets = targets[np.argsort(heights, kind="stable")]
    counts = table[np.ix_(sources, targets)]
    widths = counts / counts.sum() * (1 - GAPS)
    left, right = _tops(widths.sum(axis=1)), _tops(widths.sum(axis=0))
    starts = left[:, np.newaxis] + widths.cumsum(axis=1) - widths
    ends = right + widths.cumsum(axis=0) - widths
    widest = np.argsort(-counts, axis=None, kind="stable")[: min(MAX_RIBBONS, (counts > 0).sum())]
    rows, columns = np.unravel_index(widest, counts.shape)

    traces: list[Any] = []
    for row in np.unique(rows):
        own = row, columns[rows == row]
        traces.append(_ribbons(starts[own], ends[own], widths[own], style.colour(sources[row])))
    hints = [
        plain(f"{reference.name_of(sources[r])} → {other.name_of(targets[c])}: {counts[r, c]:,}")
        for r, c in zip(rows, columns, strict=True)
    ]
    traces.append(
        go.Scatter(
            x=np.repeat([0.05, 0.5, 0.95], len(hints)),
            y=np.linspace(starts + widths / 2, ends + widths / 2, 3)[:, rows, columns].ravel(),
            text=hints * 3,
            mode="markers",
            marker={"opacity": 0, "color": style.GREY},
            hovertemplate="%{text}<extra></extra>",
        )
    )
    left_bars, left_axis = _side(reference, sources, counts.sum(axis=1), left, base=-BAR)
    right_bars, right_axis = _side(other, targets, counts.sum(axis=0), right, base=1)
    titles = style.all_plain(fitted([reference.title, other.title]))
    return new_figure(
        [*traces, left_bars, right_bars.update(yaxis="y2")],
        height=int(np.clip(140 + 42 * max(counts.shape), 300, 900)),
        showlegend=False,
        hovermode="closest",
        margin={"l": 10, "r": 10, "t": 30, "b": 10},
        xaxis=axis(
            tickvals=[0, 1], ticktext=titles, range=[-BAR, 1 + BAR], side="top", showgrid=False
        ),
        yaxis=left_axis,
        yaxis2=right_axis | {"overlaying": "y", "side": "right", "matches": "y"},
    )


def _tops(heights: Floats) -> Floats:
    tops: Floats = (
        heights.cumsum() - heights + GAPS * (np.arange(len(heights)) + 0.5) / len(heights)
    )
    return tops


def _ribbons(starts: Floats, ends: Floats, widths: Floats, shade: str) -> go.Scatter:
    upper = starts[:, np.newaxis] + np.outer(ends - starts, _EASED)
    lower, gap = upper[:, ::-1] + widths[:, np.newaxis], np.full((len(upper), 1), np.nan)
    return go.Scatter(
        x=np.tile(np.r_[_ALONG, _ALONG[::-1], np.nan], len(upper)).astype(np.float32),
        y=np.hstack([upper, lower, gap]).ravel().astype(np.float32),
        mode="none",
        fill="toself",
        fillcolor=style.translucent(shade, 0.5),
        hoverinfo="skip",
    )


def _side(
    clustering: Clustering, clusters: Ints, sizes: Ints, tops: Floats, *, base: float
) -> tuple[go.Bar, dict[str, Any]]:
    """A bar for each cluster, and the axis that names them."""
    heights = sizes / sizes.sum() * (1 - GAPS)
    middles, named = tops + heights / 2, np.sort(np.argsort(-sizes, kind="stable")[:MAX_NAMED])
    bars = go.Bar(
        x=np.full(len(sizes), BAR),
        y=middles,
        base=base,
        width=heights,
        orientation="h",
        marker={"color": list(map(style.colour, clusters)), "line": {"width": 0}},
        hoverinfo="skip",
    )
    every = cluster_labels(clustering, 16)
    labels = [every[cluster] for cluster in clusters[named].tolist()]
    names = [
        f"<b>{plain(label)}</b>{'<br>' if len(label) > 6 else ' '}(n = {size:,})"
        for label, size in zip(labels, sizes[named], strict=True)
    ]
    ticks = axis(tickvals=middles[named], ticktext=names, range=[1, 0], showgrid=False)
    return bars, ticks | {"title": None, "ticklabelstandoff": 3}
