"""Expression profiles of clusters and of single items."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.cache import memoised, memoised_on
from clustagree_core.interpret.members import is_core, members
from clustagree_core.interpret.robust_clusters import robust_clusters, robust_parents
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.prepare.prepared import Prepared
from clustagree_core.present.figures import style
from clustagree_core.present.figures.features import FeatureAxis, value_title
from clustagree_core.present.figures.style import axis, new_figure, plain
from clustagree_core.present.overviews import MAX_PANELS, evenly_spaced


def cluster_profiles(
    prepared: Prepared, clustering: Clustering, colours: dict[int, int] | None = None
) -> go.Figure:
    """A panel for each cluster: its mean, and the band that holds 80% of its items.

    `colours` gives the clusters in another order, each with the number of its colour.
    """
    colours = colours or {cluster: cluster for cluster in clustering.clusters}
    features = FeatureAxis.of(prepared, clustering)
    values = prepared.values[:, features.columns]
    clusters = list(colours)[:MAX_PANELS]
    traces, titles = [], []
    for panel, cluster in enumerate(clusters):
        own = values[clustering.labels == cluster]
        shade, axes = style.colour(colours[cluster]), _axes(panel)
        traces.append(_band(features, _spread(own), shade, **axes))
        traces.append(_line(features, own.mean(axis=0), shade, **axes))
        name = plain(style.shortened(clustering.name_of(cluster)))
        titles.append(f"<b>{name}</b> (n = {len(own):,})")
    return _panels(traces, titles, features.settings, value_title(prepared))


@memoised
def robust_profiles(analysis: Analysis) -> go.Figure:
    """Each in the colour of the reference cluster that it is named after."""
    return cluster_profiles(analysis.prepared, robust_clusters(analysis), robust_parents(analysis))


@memoised
def core_profiles(analysis: Analysis, true_size: bool = False) -> go.Figure:
    """A panel for each reference cluster: its core items in colour, over the rest in grey."""
    features, core = _feature_axis(analysis), is_core(analysis)
    values, title = (
        analysis.prepared.values.take(features.columns, axis=1),
        value_title(analysis.prepared),
    )
    if true_size:
        values, title = values * analysis.prepared.spreads[:, np.newaxis], "log2, about the mean"
    traces, titles = [], []
    for cluster, items in enumerate(members(analysis)[:MAX_PANELS]):
        shade, drawn, trusted = style.colour(cluster), evenly_spaced(items), items[core[items]]
        axes = _axes(cluster)
        for own, colour in (drawn[~core[drawn]], style.GREY), (drawn[core[drawn]], shade):
            traces.append(_threads(features, values[own], colour, **axes))
        if len(trusted):
            traces.append(_line(features, values[trusted].mean(axis=0), shade, width=4, **axes))
        name = plain(style.shortened(analysis.reference.name_of(cluster)))
        titles.append(f"<b>{name}</b> · {len(trusted):,} of {len(items):,} core")
    return _panels(traces, titles, features.settings, title)


def list_profiles(analysis: Analysis, items: Ints) -> go.Figure:
    """Some items together, in the colours of their clusters."""
    prepared, reference = analysis.prepared, analysis.reference
    features = _feature_axis(analysis)
    traces = []
    for cluster in np.unique(reference.labels[items]).tolist():
        own = items[reference.labels[items] == cluster]
        points = len(features.columns) + len(features.breaks) + 1
        threads = _threads(
            features,
            prepared.values[np.ix_(own, features.columns)],
            style.colour(cluster),
            opacity=0.9,
            name=plain(f"cluster {reference.name_of(cluster)}"),
            text=np.repeat(style.all_plain(prepared.ids[own]), points),
            hovertemplate="%{text}<extra></extra>",
        )
        traces.append(threads.update(hoverinfo=None, line={"width": 1.5}))
    y_axis = axis(value_title(prepared))
    return new_figure(traces, height=380, showlegend=True, xaxis=features.settings, yaxis=y_axis)


def item_profile(analysis: Analysis, item: int) -> go.Figure:
    """An item over its reference cluster, with the mean of the cluster each method gave it."""
    prepared, reference = analysis.prepared, analysis.reference
    features = _feature_axis(analysis)
    spread = _cluster_spread(analysis, int(reference.labels[item]))
    traces = [_band(features, spread, style.GREY)]
    for position, clustering in enumerate(analysis.clusterings):
        if (cluster := int(clustering.labels[item])) >= 0:
            shade = style.comparison_colour(position - 1) if position else style.GREY
            name = plain(f"{clustering.title}: {clustering.name_of(cluster)}")
            mean = _cluster_mean(analysis, position, cluster)[features.columns]
            traces.append(_line(features, mean, shade, name=name))
    own, name = prepared.values[item, features.columns], plain(prepared.ids[item])
    traces.append(_line(features, own, style.THRESHOLD_COLOUR, "lines+markers", name=name))
    return new_figure(
        traces, height=330, xaxis=features.settings, yaxis=axis(value_title(prepared))
    )


def item_likeness(analysis: Analysis, item: int) -> go.Figure:
    """An item's distance to each cluster's mean: clearer than a profile of thousands of genes."""
    values, traces = analysis.prepared.values, []
    clusterings = analysis.clusterings
    for row, clustering in enumerate(clusterings):
        own = np.equal(clustering.clusters, clustering.labels[item])
        distances = np.sqrt(((clustering.centres(values) - values[item]) ** 2).mean(axis=1))
        above = np.argsort(np.argsort(distances)) % 2 == 0  # in turn, so that close names show
        traces.append(
            go.Scatter(
                x=distances,
                y=[row] * len(own),
                text=style.all_plain(map(clustering.name_of, clustering.clusters)),
                mode="markers+text",
                textposition=np.where(above, "top center", "bottom center"),
                marker={
                    "size": 14,
                    "color": list(map(style.colour, clustering.clusters)),
                    "symbol": np.where(own, "circle", "circle-open"),
                    "line": {"width": 2},
                },
                hovertemplate="%{text}: %{x:.3f}<extra></extra>",
            )
        )
    titles = [style.shortened(clustering.title) for clustering in clusterings]
    return new_figure(
        traces,
        height=330,
        showlegend=False,
        xaxis=axis("Distance to the cluster's mean"),
        yaxis=style.named_axis("", titles, range=[len(titles) - 0.3, -0.7], showgrid=True),
    )


@memoised_on("scores")
def _feature_axis(analysis: Analysis) -> FeatureAxis:
    return FeatureAxis.of(analysis.prepared, analysis.reference)


@memoised_on("scores")
def _cluster_mean(analysis: Analysis, position: int, cluster: int) -> Floats:
    labels = analysis.clusterings[position].labels
    mean: Floats = analysis.prepared.values[labels == cluster].mean(axis=0)
    return mean


@memoised_on("scores")
def _cluster_spread(analysis: Analysis, cluster: int) -> Floats:
    columns = _feature_axis(analysis).columns
    return _spread(analysis.prepared.values[np.ix_(members(analysis)[cluster], columns)])


def _spread(profiles: Floats) -> Floats:
    return np.quantile(profiles, [0.1, 0.9], axis=0)


def _line(
    features: FeatureAxis,
    profile: Floats,
    shade: str,
    mode: str = "lines",
    width: float = 2.5,
    **trace: Any,
) -> go.Scatter:
    line = {"color": shade, "width": width}
    hover = "%{y:.2f}<extra></extra>"
    return go.Scatter(**features.line(profile), mode=mode, line=line, hovertemplate=hover, **trace)


def _threads(
    features: FeatureAxis, profiles: Floats, shade: str, opacity: float = 0.35, **trace: Any
) -> go.Scatter:
    """Many profiles as one trace, which is far quicker to build and to draw than one each."""
    gaps = [*features.breaks, len(features.columns)]
    return go.Scatter(
        x=np.tile(np.insert(features.positions.astype(np.float32), gaps, np.nan), len(profiles)),
        y=np.insert(profiles.astype(np.float32), gaps, np.nan, axis=1).ravel(),
        mode="lines",
        line={"color": style.translucent(shade, opacity), "width": 1},
        hoverinfo="skip",
        **trace,
    )


def _band(features: FeatureAxis, spread: Floats, shade: str, **trace: Any) -> go.Scatter:
    return go.Scatter(
        **features.band(*spread),
        mode="none",
        fill="toself",
        fillcolor=style.translucent(shade, 0.2),
        hoverinfo="skip",
        showlegend=False,
        **trace,
    )


def _axes(panel: int) -> dict[str, Any]:
    return {"xaxis": f"x{panel + 1}", "yaxis": f"y{panel + 1}"}


def _panels(
    traces: Sequence[go.Scatter], titles: Sequence[str], x_axis: dict[str, Any], y_title: str
) -> go.Figure:
    across = len(titles) if len(titles) <= 5 else 3 if len(titles) in (6, 9) else 4
    down = -(-len(titles) // across)
    layout: dict[str, Any] = {
        "grid": {"rows": down, "columns": across, "pattern": "independent", "ygap": 0.35},
        "annotations": [],
    }
    for at, title in enumerate(titles):
        suffix = str(at + 1) if at else ""
        lowest = at + across >= len(titles)
        layout[f"xaxis{suffix}"] = x_axis | (
            {} if lowest else {"title": None, "showticklabels": False}
        )
        middle = at == (down - 1) // 2 * across
        layout[f"yaxis{suffix}"] = axis(
            y_title if middle else "", matches="y" if at else None, showticklabels=at % across == 0
        )
        layout["annotations"].append(
            {
                "text": title,
                "showarrow": False,
                "xref": f"x{suffix} domain",
                "yref": f"y{suffix} domain",
                "x": 0.5,
                "y": 1,
                "yanchor": "bottom",
            }
        )
    return new_figure(traces, height=90 + 180 * down, showlegend=False, **layout)
