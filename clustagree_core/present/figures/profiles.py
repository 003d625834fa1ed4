"""Expression profiles of clusters and of single items."""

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
from clustagree_core.present.figures.panels import Panel, band, condition_keys, kept_apart, line
from clustagree_core.present.figures.style import axis, new_figure, plain
from clustagree_core.present.overviews import MAX_PANELS, highlighted, spread

_ABOVE_LEFT = {"xanchor": "left", "yanchor": "bottom", "align": "left"}


def cluster_profiles(
    prepared: Prepared, clustering: Clustering, colours: dict[int, int] | None = None
) -> go.Figure:
    """A panel for each cluster: its mean, and the band that holds 80% of its items.

    `colours` gives the clusters in another order, each with the number of its colour.
    """
    colours = colours or {cluster: cluster for cluster in clustering.clusters}
    sizes = {c: f"n = {np.count_nonzero(clustering.labels == c):,}" for c in colours}
    return _panels(prepared, clustering, colours, sizes, {})


@memoised
def robust_profiles(analysis: Analysis) -> go.Figure:
    """Each in the colour of the reference cluster that it is named after."""
    return cluster_profiles(analysis.prepared, robust_clusters(analysis), robust_parents(analysis))


@memoised
def reference_profiles(analysis: Analysis, true_size: bool = False) -> go.Figure:
    """With each cluster's count of core items, and the highlighted items."""
    core, reference = is_core(analysis), analysis.reference
    sizes = {
        cluster: f"n = {len(items):,}, {core[items].sum():,} core"
        for cluster, items in enumerate(members(analysis))
    }
    colours = {cluster: cluster for cluster in reference.clusters}
    return _panels(analysis.prepared, reference, colours, sizes, highlighted(analysis), true_size)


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
    traces = [band(features, _cluster_spread(analysis, int(reference.labels[item])), style.GREY)]
    for position, clustering in enumerate(analysis.clusterings):
        if (cluster := int(clustering.labels[item])) >= 0:
            shade = style.comparison_colour(position - 1) if position else style.GREY
            name = plain(f"{clustering.title}: {clustering.name_of(cluster)}")
            mean = _cluster_mean(analysis, position, cluster)[features.columns]
            traces.append(line(features, mean, shade, name=name))
    own, name = prepared.values[item, features.columns], plain(prepared.ids[item])
    traces.append(line(features, own, style.THRESHOLD_COLOUR, "lines+markers", name=name))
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
    titles = [style.shortened(clustering.title, 22) for clustering in clusterings]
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
    return spread(analysis.prepared.values[np.ix_(members(analysis)[cluster], columns)])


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


def _panels(
    prepared: Prepared,
    clustering: Clustering,
    colours: dict[int, int],
    sizes: dict[int, str],
    labelled: dict[int, str],
    true_size: bool = False,
) -> go.Figure:
    clusters = list(colours)[:MAX_PANELS]
    across = len(clusters) if len(clusters) <= 4 else 3 if len(clusters) in (5, 6, 9) else 4
    down = -(-len(clusters) // across)
    features = FeatureAxis.of(prepared, clustering, overlaid=True, pixels=690 // across)
    values, title = prepared.values[:, features.columns], value_title(prepared)
    if true_size:
        values, title = values * prepared.spreads[:, np.newaxis], "log2, about the mean"
    traces, layout = condition_keys(features), {}
    notes = [_side_title(title)]
    for at, cluster in enumerate(clusters):
        panel, suffix = Panel(features, at + 1), at + 1 if at else ""
        traces += panel.cluster(
            values[clustering.labels == cluster], style.colour(colours[cluster])
        )
        own = {plain(n): values[i] for i, n in labelled.items() if clustering.labels[i] == cluster}
        for name, profile in own.items():
            traces += panel.item(profile, name)
        notes += _line_names(panel, own, float(np.ptp(spread(values)))) if own else []
        name = style.wrapped(f"Cluster {clustering.name_of(cluster)}", 110 // across)
        notes.append(panel.note(f"<b>{name}</b><br>{sizes[cluster]}", 0, 1, **_ABOVE_LEFT))
        lowest = at + across >= len(clusters)
        layout[f"xaxis{suffix}"] = (
            features.settings | style.FRAME | ({} if lowest else {"title": None})
        )
        layout[f"yaxis{suffix}"] = axis(matches="y" if at else None, nticks=6, **style.FRAME)
        if not prepared.features.ordered and not lowest:
            layout[f"xaxis{suffix}"]["showticklabels"] = False
    grid = {"rows": down, "columns": across, "pattern": "independent", "xgap": 0.16, "ygap": 0.36}
    top = 75 if features.conditions else 55
    return new_figure(
        traces,
        height=top + 30 + 200 * down,
        margin={"l": 62, "r": 20, "t": top, "b": 50},
        legend=style.LEGEND | {"x": 1, "xanchor": "right"},
        showlegend=bool(features.conditions),
        grid=grid,
        annotations=notes,
        **layout,
    )


def _side_title(text: str) -> dict[str, Any]:
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": 0.5, "xanchor": "right", "xshift": -32}
    return {"text": text, "textangle": -90, "showarrow": False, "font": {"size": 13}} | place


def _line_names(panel: Panel, profiles: dict[str, Floats], span: float) -> list[dict[str, Any]]:
    """Each name points at its line's peak, from the side that has more room."""
    positions, notes = panel.features.positions, []
    peaks = np.array([profile.max() for profile in profiles.values()])
    heights = kept_apart(peaks, 0.15 * span, peaks.min(), peaks.max() + 0.5 * span)
    x_axis, y_axis = panel.axes.values()
    for (name, profile), height in zip(profiles.items(), heights, strict=True):
        x = positions[profile.argmax()]
        side, shift = (
            ("left", 34) if x < (positions.min() + positions.max()) / 2 else ("right", -34)
        )
        point = {"x": x, "y": profile.max(), "xref": x_axis, "yref": y_axis}
        leader = {"ax": shift, "ay": height, "ayref": y_axis, "arrowhead": 0, "arrowwidth": 0.6}
        look = {"xanchor": side, "font": {"size": 11}, "bgcolor": "rgba(255,255,255,0.75)"}
        notes.append(
            {"text": name, "arrowcolor": style.GREY, "borderpad": 0} | point | leader | look
        )
    return notes
