"""Expression profiles of clusters and of single items."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from clustagree_core.arrays import Floats
from clustagree_core.clusterings import Clustering
from clustagree_core.figures import style
from clustagree_core.figures.features import FeatureAxis, value_title
from clustagree_core.figures.style import axis, new_figure, plain
from clustagree_core.prepare.pipeline import Prepared
from clustagree_core.result import Analysis

MAX_PANELS = 24


def cluster_profiles(prepared: Prepared, clustering: Clustering) -> go.Figure:
    """A panel for each cluster: its mean, and the band that holds 80% of its items."""
    features = FeatureAxis.of(prepared, clustering)
    values = prepared.values[:, features.columns]
    clusters = clustering.clusters[:MAX_PANELS]
    traces, titles = [], []
    for panel, cluster in enumerate(clusters, start=1):
        members = values[clustering.labels == cluster]
        shade, axes = style.colour(cluster), {"xaxis": f"x{panel}", "yaxis": f"y{panel}"}
        traces.append(_band(features, members, shade, **axes))
        traces.append(_line(features, members.mean(axis=0), shade, **axes))
        titles.append(f"<b>{plain(clustering.name_of(cluster))}</b> (n = {len(members):,})")
    return _panels(traces, titles, features.settings, value_title(prepared))


def item_profile(analysis: Analysis, item: int) -> go.Figure:
    """An item over its reference cluster, with the mean of the cluster each method gave it."""
    prepared, reference = analysis.prepared, analysis.reference
    features = FeatureAxis.of(prepared, reference)
    values = prepared.values[:, features.columns]
    own = values[reference.labels == reference.labels[item]]
    traces = [_band(features, own, style.GREY)]
    shades = [style.GREY, *map(style.comparison_colour, range(len(analysis.compared)))]
    for clustering, shade in zip([reference, *analysis.compared.values()], shades, strict=True):
        if (cluster := int(clustering.labels[item])) >= 0:
            name = plain(f"{clustering.title}: {clustering.name_of(cluster)}")
            mean = values[clustering.labels == cluster].mean(axis=0)
            traces.append(_line(features, mean, shade, name=name))
    name = plain(prepared.ids[item])
    traces.append(_line(features, values[item], style.THRESHOLD_COLOUR, "lines+markers", name=name))
    return new_figure(
        traces, height=330, xaxis=features.settings, yaxis=axis(value_title(prepared))
    )


def item_likeness(analysis: Analysis, item: int) -> go.Figure:
    """An item's distance to each cluster's mean: clearer than a profile of thousands of genes."""
    values, traces = analysis.prepared.values, []
    clusterings = [analysis.reference, *analysis.compared.values()]
    for row, clustering in enumerate(clusterings):
        own = np.equal(clustering.clusters, clustering.labels[item])
        traces.append(
            go.Scatter(
                x=np.sqrt(((clustering.centres(values) - values[item]) ** 2).mean(axis=1)),
                y=[row] * len(own),
                text=style.all_plain(map(clustering.name_of, clustering.clusters)),
                mode="markers+text",
                textposition="top center",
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
        yaxis=style.named_axis("", titles, range=[len(titles) - 0.5, -0.8], showgrid=True),
    )


def _line(
    features: FeatureAxis, profile: Floats, shade: str, mode: str = "lines", **trace: Any
) -> go.Scatter:
    line = {"color": shade, "width": 2.5}
    hover = "%{y:.2f}<extra></extra>"
    return go.Scatter(**features.line(profile), mode=mode, line=line, hovertemplate=hover, **trace)


def _band(features: FeatureAxis, members: Floats, shade: str, **trace: Any) -> go.Scatter:
    return go.Scatter(
        **features.band(*np.quantile(members, [0.1, 0.9], axis=0)),
        mode="none",
        fill="toself",
        fillcolor=style.translucent(shade, 0.2),
        hoverinfo="skip",
        showlegend=False,
        **trace,
    )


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
        layout[f"xaxis{suffix}"] = x_axis | ({} if lowest else {"title": None})
        middle = at == (down - 1) // 2 * across
        layout[f"yaxis{suffix}"] = axis(y_title if middle else "", matches="y" if at else None)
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
