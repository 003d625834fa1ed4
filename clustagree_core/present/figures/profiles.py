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
from clustagree_core.present.figures.labels import (
    LETTER,
    LINE,
    cluster_label,
    cluster_labels,
    fitted,
    pixels_of,
)
from clustagree_core.present.figures.panels import Panel, band, condition_keys, kept_apart, line
from clustagree_core.present.figures.style import axis, new_figure, plain
from clustagree_core.present.overviews import MAX_PANELS, highlighted, spread

_ABOVE_LEFT = {"xanchor": "left", "yanchor": "bottom", "align": "left"}
WIDTH, NARROWEST, GAP, LEADER = 818, 120, 36, 16  # pixels: of all panels, of one, and beside one
MOST_ROWS = 6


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
            name=plain(f"cluster {cluster_label(reference, cluster, 30)}"),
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
            label = cluster_labels(clustering)[cluster]
            name = plain(f"{style.shortened(clustering.title, 22)}: {label}")
            mean = _cluster_mean(analysis, position, cluster)[features.columns]
            traces.append(line(features, mean, shade, name=name))
    own, name = prepared.values[item, features.columns], plain(style.shortened(prepared.ids[item]))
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
                text=style.all_plain(cluster_labels(clustering).values()),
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
    titles = fitted(clustering.title for clustering in clusterings)
    return new_figure(
        traces,
        height=330,
        showlegend=False,
        xaxis=axis("Distance to the cluster's mean"),
        yaxis=style.named_axis("", titles, range=[len(titles) - 0.3, -0.7], showgrid=True),
    )


@memoised_on("scores")
def _feature_axis(analysis: Analysis) -> FeatureAxis:
    return FeatureAxis.of(analysis.prepared, analysis.reference, pixels=320)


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
    names = dict(zip(labelled, fitted(labelled.values(), 18), strict=True))
    gutter = LEADER + pixels_of(names.values()) if names else 0
    across = _across(prepared, clustering, len(clusters), gutter)
    down, width = -(-len(clusters) // across), _width(across, gutter)
    features = FeatureAxis.of(prepared, clustering, overlaid=True, pixels=width)
    values, title = prepared.values[:, features.columns], value_title(prepared)
    if true_size:
        values, title = values * prepared.spreads[:, np.newaxis], "log2, about the mean"
    traces, layout = condition_keys(features), {}
    notes = [_side_title(title)]
    most = np.bincount(clustering.labels[list(names)]).max(initial=0)
    height = max(200, int(most * LINE / 0.64))
    x_range: dict[str, Any] = {}
    y_range: dict[str, Any] = {}
    if names:  # Plotly would stretch the axes over the names, and squeeze the data
        drawn = [values[list(names)], *(spread(values[clustering.labels == c]) for c in clusters)]
        x_range, y_range = _range(features.positions), _range(np.concatenate(drawn))
    for at, cluster in enumerate(clusters):
        panel, suffix = Panel(features, at + 1), at + 1 if at else ""
        traces += panel.cluster(
            values[clustering.labels == cluster], style.colour(colours[cluster])
        )
        own = [item for item in names if clustering.labels[item] == cluster]
        for item in own:
            traces += panel.item(values[item], plain(labelled[item]))
        if own:
            texts = [plain(names[item]) for item in own]
            notes += _line_names(panel, texts, values[own], y_range["range"], 0.64 * height)
        name = style.wrapped(
            f"Cluster {clustering.name_of(cluster)}", (width + gutter) // LETTER + 2
        )
        notes.append(panel.note(f"<b>{name}</b><br>{sizes[cluster]}", 0, 1, **_ABOVE_LEFT))
        lowest = at + across >= len(clusters)
        layout[f"xaxis{suffix}"] = (
            features.settings | style.FRAME | x_range | ({} if lowest else {"title": None})
        )
        layout[f"yaxis{suffix}"] = axis(
            matches="y" if at else None, nticks=6, **style.FRAME | y_range
        )
        if features.depth and not lowest:
            layout[f"xaxis{suffix}"]["showticklabels"] = False
    gap = (GAP + gutter) / (GAP + gutter + width)
    grid = {"rows": down, "columns": across, "pattern": "independent", "xgap": gap, "ygap": 0.36}
    top = 75 if features.conditions else 55
    return new_figure(
        traces,
        height=top + 30 + height * down + max(0, features.depth - 30),
        margin={"l": 62, "r": 20 + gutter, "t": top, "b": 50},
        legend=style.LEGEND | {"x": 1, "xanchor": "right"},
        showlegend=bool(features.conditions),
        grid=grid,
        annotations=notes,
        **layout,
    )


def _width(across: int, gutter: int) -> int:
    return (WIDTH + GAP) // across - GAP - gutter


def _across(prepared: Prepared, clustering: Clustering, panels: int, gutter: int) -> int:
    """Fewer panels in a row where the names beside or below them need the room."""
    across = panels if panels <= 4 else 3 if panels in (5, 6, 9) else 4
    ticks = FeatureAxis.of(prepared, clustering, overlaid=True, pixels=_width(2, gutter))
    needed = LINE * len(ticks.settings["tickvals"]) if ticks.depth else 0
    for least, rows in ((NARROWEST, MOST_ROWS), (needed, MOST_ROWS // 2)):
        while across > max(2, -(-panels // rows)) and _width(across, gutter) < least:
            across -= 1
    down = -(-panels // across)
    return -(-panels // down)  # in rows as even as can be


def _range(values: Floats) -> dict[str, Any]:
    margin = 0.05 * float(np.ptp(values)) or 0.5
    return {"range": [values.min() - margin, values.max() + margin]}


def _side_title(text: str) -> dict[str, Any]:
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": 0.5, "xanchor": "right", "xshift": -32}
    return {"text": text, "textangle": -90, "showarrow": False, "font": {"size": 13}} | place


def _line_names(
    panel: Panel, names: list[str], profiles: Floats, limits: list[float], pixels: float
) -> list[dict[str, Any]]:
    """Beside the panel, where they cover no curve, each tied to the end of its line."""
    _, columns, part = max(panel.features.overlays(), key=lambda each: each[2].positions[-1])
    ends, (low, high) = profiles[:, columns][:, -1], limits
    heights = kept_apart(ends, LINE / pixels * (high - low), low, high)
    x_axis, y_axis = panel.axes.values()
    place = {"x": part.positions[-1], "xref": x_axis, "yref": y_axis, "ax": LEADER, "ayref": y_axis}
    look = {"arrowhead": 0, "arrowwidth": 0.6, "arrowcolor": style.GREY, "xanchor": "left"}
    return [
        {"text": name, "y": end, "ay": height, "font": {"size": 11}} | place | look
        for name, end, height in zip(names, ends, heights, strict=True)
    ]
