"""Heat maps of expression."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core._support.cache import memoised
from clustagree_core.interpret.informative_features import drawn_columns, shown_columns
from clustagree_core.interpret.members import STATUS_ORDER, status_ranks
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.prepare.prepared import Prepared
from clustagree_core.present.figures import style
from clustagree_core.present.figures.features import value_title
from clustagree_core.present.figures.style import all_plain, axis, new_figure
from clustagree_core.present.overviews import MAX_ROWS, heatmap_order

NAMED_ROWS = 50


def data_heatmap(prepared: Prepared) -> go.Figure:
    """The prepared data before any clustering, with items ordered by where they peak."""
    columns = shown_columns(prepared, None)
    values = prepared.values[:, columns]
    order = np.lexsort([values.argmin(axis=1), values.argmax(axis=1)])
    names = [prepared.features.names[column] for column in columns]
    return new_figure(
        [expression_trace(values[order], prepared.ids[order].tolist(), names)],
        height=heatmap_height(len(order)),
        xaxis=feature_ticks(names),
        yaxis=item_ticks(prepared, order, f"{prepared.items.capitalize()}, by where they peak"),
    )


@memoised
def cluster_heatmap(analysis: Analysis) -> go.Figure:
    """Every item by cluster, between a strip for each clustering and one for status."""
    prepared, order, columns = analysis.prepared, heatmap_order(analysis), drawn_columns(analysis)
    names = [prepared.features.names[column] for column in columns]
    values = prepared.values.take(columns, axis=1).take(order, axis=0)
    cells = expression_trace(values, prepared.ids[order[:NAMED_ROWS]].tolist(), names)
    edges = np.append(row_bins(len(order)), len(order))
    drawn = order[(edges[:-1] + edges[1:]) // 2]
    clusterings = analysis.clusterings
    labels = np.column_stack([clustering.labels[drawn] for clustering in clusterings])
    hints = [
        [style.plain(f"{each.title}: {each.name_of(c) or 'no label'}") for c in column.tolist()]
        for each, column in zip(clusterings, labels.T, strict=True)
    ]
    ranks, shades = status_ranks(analysis)[drawn], [style.STATUS_COLOURS[s] for s in STATUS_ORDER]
    keys = [
        go.Scatter(x=[None], mode="markers", name=name, marker={"color": shade, "symbol": "square"})
        for name, shade in zip(STATUS_ORDER, shades, strict=True)
    ]
    strips = min(0.4, 0.035 * len(clusterings))
    titles = [style.shortened(clustering.title) for clustering in clusterings]
    named = len(order) <= NAMED_ROWS
    rows = item_ticks(prepared, order, "") if named else cluster_ticks(analysis.reference, order)
    return new_figure(
        [
            cells.update(colorbar={"title": {"text": value_title(prepared), "side": "right"}}),
            _strips(labels, edges, style.PALETTE, hints, "x2"),
            _strips(ranks[:, None], edges, shades, [[STATUS_ORDER[r] for r in ranks]], "x3"),
            *keys,
        ],
        height=max(heatmap_height(len(order)), 0 if named else 620),
        legend=style.LEGEND | {"x": 1, "xanchor": "right"},
        xaxis=feature_ticks(names) | {"domain": [strips + 0.01, 0.96], "tickangle": -45},
        xaxis2=style.named_axis("", titles, domain=[0, strips], tickangle=-45),
        xaxis3=style.named_axis("", ["status"], domain=[0.97, 1], tickangle=-45),
        yaxis=rows | {"anchor": "x2", "autorange": False, "range": [len(order) - 0.5, -0.5]},
    )


def items_heatmap(analysis: Analysis, items: Ints) -> go.Figure:
    prepared, columns = analysis.prepared, drawn_columns(analysis)
    names = [prepared.features.names[column] for column in columns]
    values = prepared.values[np.ix_(items, columns)]
    return new_figure(
        [expression_trace(values, prepared.ids[items].tolist(), names)],
        height=heatmap_height(len(items)),
        xaxis=feature_ticks(names, most=30),
        yaxis=item_ticks(prepared, items, ""),
    )


def row_bins(n_rows: int) -> Ints:
    """The first row of each stretch of neighbours that is drawn as one."""
    return np.unique(np.linspace(0, n_rows, min(n_rows, MAX_ROWS), endpoint=False).astype(int))


def expression_trace(
    values: Floats, ids: Sequence[str], names: Sequence[str], limit: float | None = None
) -> go.Heatmap:
    starts = row_bins(len(values))
    edges = np.append(starts, len(values))
    binned = np.add.reduceat(values, starts) / np.diff(edges)[:, np.newaxis]
    middle = 0.0 if values.min() < 0 < values.max() else float(np.median(binned))
    limit = limit or float(np.quantile(np.abs(binned - middle), 0.98)) or 1.0
    named = len(values) <= NAMED_ROWS
    return go.Heatmap(
        z=binned.astype(np.float32),
        y=edges - 0.5,
        text=[[f"{i}, {n}" for n in all_plain(names)] for i in all_plain(ids)] if named else None,
        colorscale=style.DIVERGING,
        zmin=middle - limit,
        zmax=middle + limit,
        colorbar={"thickness": 12},
        hovertemplate=("%{text}: " if named else "") + "%{z:.2f}<extra></extra>",
    )


def heatmap_height(n_rows: int) -> int:
    return max(320, 170 + 12 * n_rows) if n_rows <= NAMED_ROWS else 480


def feature_ticks(names: Sequence[str], most: int = 60) -> dict[str, object]:
    step = -(-len(names) // most)
    shown = all_plain(map(style.shortened, names[::step]))
    return axis(tickvals=np.arange(0, len(names), step), ticktext=shown, showgrid=False)


def item_ticks(prepared: Prepared, order: Ints, title: str) -> dict[str, object]:
    if len(order) > NAMED_ROWS:
        return axis(title, autorange="reversed", showticklabels=False, showgrid=False)
    ticks = {
        "tickvals": np.arange(len(order)),
        "ticktext": all_plain(map(style.shortened, prepared.ids[order])),
    }
    return axis(title, autorange="reversed", showgrid=False, tickfont={"size": 9}, **ticks)


def cluster_ticks(clustering: Clustering, order: Ints, title: str = "Cluster") -> dict[str, Any]:
    """A name in the middle of each cluster's stretch of `order`, and a mark at its ends."""
    sizes = np.bincount(clustering.labels[order])
    clusters = np.flatnonzero(sizes)
    ends = np.cumsum(sizes[clusters]) - 0.5
    return axis(
        title,
        tickvals=ends - sizes[clusters] / 2,
        ticktext=all_plain(style.shortened(clustering.name_of(c)) for c in clusters.tolist()),
        showgrid=False,
        minor={"tickvals": ends[:-1], "ticks": "outside", "ticklen": 8, "tickcolor": style.GREY},
    )


def _strips(
    codes: Ints, edges: Ints, colours: Sequence[str], hints: list[list[str]], x_axis: str
) -> go.Heatmap:
    """Rows x strips of whole numbers, each with its own colour. Negative ones are left empty."""
    count = len(colours)
    return go.Heatmap(
        z=np.where(codes < 0, np.nan, codes % count).astype(np.float32),
        y=edges - 0.5,
        xaxis=x_axis,
        text=list(zip(*hints, strict=True)),
        colorscale=[((at + end) / count, c) for at, c in enumerate(colours) for end in (0, 1)],
        zmin=-0.5,
        zmax=count - 0.5,
        showscale=False,
        xgap=2,
        hovertemplate="%{text}<extra></extra>",
    )
