"""Items as points: principal components, the neighbour graph and its eigenvector; modularity."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from clustagree_core._support.arrays import Mask, Texts
from clustagree_core.interpret.pictures import Eigenvector, Modularity, Network, Points, Projection
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.present.figures import style
from clustagree_core.present.figures.labels import LETTER, cluster_labels
from clustagree_core.present.figures.style import all_plain, axis, new_figure, plain

MAX_LEGEND, LEGEND_ROWS = 24, 4
_LEGEND_WIDTH, _KEY = 360, 42  # pixels in one column of a journal, and for each symbol
_SYMBOLS = ("circle", "diamond", "square", "triangle-up")  # for when the colours run out


def projection_figure(
    projection: Projection, clustering: Clustering, ids: Texts, ambiguous: Mask | None = None
) -> go.Figure:
    x_axis, y_axis = (
        axis(f"Component {number} ({share:.0%} of the variation)")
        for number, share in enumerate(projection.shares, start=1)
    )
    traces = _points(projection, clustering, ids, ambiguous)
    return new_figure(traces, height=440, xaxis=x_axis, yaxis=y_axis | {"scaleanchor": "x"})


def network_figure(
    network: Network, clustering: Clustering, ids: Texts, ambiguous: Mask | None = None
) -> go.Figure:
    broken = np.insert(network.lines, 2, np.nan, axis=1).astype(np.float32)
    x, y = broken.reshape(-1, 2).T
    line = {"color": style.FAINT, "width": 1 if len(network.lines) < 1000 else 0.4}
    edges = go.Scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)
    return new_figure(
        [edges, *_points(network, clustering, ids, ambiguous)],
        height=420,
        xaxis={"visible": False},
        yaxis={"visible": False},
        # Room for a long legend, so that two graphs side by side are drawn alike.
        margin={"l": 0, "r": 0, "t": 70, "b": 0},
    )


def eigenvector_figure(
    vector: Eigenvector, clustering: Clustering, ids: Texts, ambiguous: Mask | None = None
) -> go.Figure:
    return new_figure(
        _points(vector, clustering, ids, ambiguous),
        height=460,
        xaxis=axis("Rank", showgrid=False),
        yaxis=axis("Second eigenvector", zeroline=True),
    )


def modularity_figure(curve: Modularity) -> go.Figure:
    line = go.Scatter(
        x=curve.n_clusters,
        y=curve.scores,
        mode="lines+markers",
        line={"color": style.comparison_colour(0)},
        hovertemplate="K = %{x}: %{y:.3f}<extra></extra>",
    )
    peak = go.Scatter(
        x=[curve.best],
        y=[curve.scores.max()],
        mode="markers+text",
        marker={"color": style.THRESHOLD_COLOUR, "size": 13},
        text=[f"K = {curve.best}"],
        textposition="top center",
        cliponaxis=False,
        hoverinfo="skip",
    )
    last = min(curve.n_clusters[-1], max(30, 3 * curve.best))  # the rest is a long, slow fall
    return new_figure(
        [line, peak],
        height=420,
        showlegend=False,
        xaxis=axis("Number of clusters", range=[0, last + 0.5]),
        yaxis=axis("Modularity"),
    )


def _points(
    points: Points, clustering: Clustering, ids: Texts, ambiguous: Mask | None
) -> list[Any]:
    """A trace for each cluster, which the legend can hide, and rings round the ambiguous."""
    labels, n = clustering.labels[points.items], len(points.items)
    clusters = np.unique(labels).tolist()
    size = 11 if n <= 100 else 7 if n <= 1000 else 5
    columns = -(-len(clusters) // LEGEND_ROWS)
    keys = cluster_labels(clustering, min(24, (_LEGEND_WIDTH // columns - _KEY) // LETTER))
    traces = []
    for cluster in clusters:
        x, y = points.places[labels == cluster].astype(np.float32).T
        name = plain(clustering.name_of(cluster) or "no label")
        symbol = _SYMBOLS[max(cluster, 0) // len(style.PALETTE) % len(_SYMBOLS)]
        traces.append(
            go.Scatter(
                x=x,
                y=y,
                mode="markers",
                marker={"color": style.colour(cluster), "size": size, "symbol": symbol},
                name=plain(keys.get(cluster, "no label")),
                showlegend=len(clusters) <= MAX_LEGEND,
                text=all_plain(ids[points.items[labels == cluster]]),
                hovertemplate=f"%{{text}}<br>{name}<extra></extra>",
            )
        )
    if ambiguous is not None and (ringed := ambiguous[points.items]).any():
        x, y = points.places[ringed].astype(np.float32).T
        ring = {
            "symbol": "circle-open",
            "size": size + 9,
            "color": style.STATUS_COLOURS["unstable"],
            "line": {"width": 2},
        }
        traces.append(
            go.Scatter(x=x, y=y, mode="markers", marker=ring, name="ambiguous", hoverinfo="skip")
        )
    return traces
