"""Heat maps of expression."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.interpret.informative_features import drawn_columns, shown_columns
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.prepare.prepared import Prepared
from clustagree_core.prepare.standardize import standardize
from clustagree_core.present.figures import style
from clustagree_core.present.figures.column_groups import by_condition
from clustagree_core.present.figures.labels import LETTER, LETTERS, cluster_label, fitted
from clustagree_core.present.figures.style import all_plain, axis, new_figure
from clustagree_core.present.overviews import MAX_ROWS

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


def items_heatmap(analysis: Analysis, items: Ints) -> go.Figure:
    prepared, (columns, cells) = analysis.prepared, drawn_cells(analysis)
    names = [prepared.features.names[column] for column in columns]
    return new_figure(
        [expression_trace(cells[items], prepared.ids[items].tolist(), names)],
        height=heatmap_height(len(items)),
        xaxis=feature_ticks(names, most=30),
        yaxis=item_ticks(prepared, items, ""),
    )


def drawn_cells(analysis: Analysis) -> tuple[Ints, Floats]:
    """The columns that are drawn, and every item's values in them."""
    prepared = analysis.prepared
    columns = by_condition(prepared, drawn_columns(analysis))
    values = prepared.values.take(columns, axis=1)
    # A gene's own level would hide how it differs between samples.
    return columns, standardize(values.T).T if prepared.items == "samples" else values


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
    shown = all_plain(fitted(names)[::step])
    return axis(tickvals=np.arange(0, len(names), step), ticktext=shown, showgrid=False)


def item_ticks(prepared: Prepared, order: Ints, title: str) -> dict[str, object]:
    if len(order) > NAMED_ROWS:
        return axis(title, autorange="reversed", showticklabels=False, ticks="", showgrid=False)
    ticks = {
        "tickvals": np.arange(len(order)),
        "ticktext": all_plain(fitted(prepared.ids[order])),
    }
    return axis(title, autorange="reversed", showgrid=False, tickfont={"size": 9}, **ticks)


def cluster_ticks(
    clustering: Clustering, order: Ints, title: str = "Cluster", *, across: int | None = None
) -> dict[str, Any]:
    """A name in the middle of each cluster's stretch of `order`, and a mark at its ends.

    On a horizontal axis of `across` pixels, a name has no more room than its stretch.
    """
    sizes = np.bincount(clustering.labels[order])
    clusters = np.flatnonzero(sizes)
    ends = np.cumsum(sizes[clusters]) - 0.5
    room = (
        np.full(len(sizes), LETTERS - 6)
        if across is None
        else sizes * across // len(order) // LETTER
    )
    return axis(
        title,
        tickvals=ends - sizes[clusters] / 2,
        ticktext=all_plain(cluster_label(clustering, c, room[c]) for c in clusters.tolist()),
        showgrid=False,
        minor={"tickvals": ends[:-1], "ticks": "outside", "ticklen": 8, "tickcolor": style.GREY},
    )
