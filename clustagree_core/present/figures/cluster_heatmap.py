"""The heat map by cluster, with each cluster's profile, stability and top terms beside it."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from clustagree_core._support.arrays import Ints
from clustagree_core._support.cache import memoised
from clustagree_core.interpret.members import members
from clustagree_core.interpret.subtypes.markers import find_markers, has_markers
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.clusters import cluster_table
from clustagree_core.present.figures import heatmaps, style
from clustagree_core.present.figures.features import FeatureAxis, value_title
from clustagree_core.present.figures.labels import LETTER, fitted, pixels_of
from clustagree_core.present.figures.panels import Panel, condition_keys, kept_apart
from clustagree_core.present.figures.strips import class_legends, strips
from clustagree_core.present.overviews import MAX_BESIDE, TOP_TERMS, heatmap_order, highlighted
from clustagree_core.present.terms import enriched_terms

TOP, BOTTOM, LINE = 80, 60, 14  # pixels
STRIP, GAP, LINK = 0.018, 0.006, 0.035  # shares of the width
_FIRST_PANEL = 4  # after the axes of the cells, the clusterings and the status

Layout = dict[str, Any]


@memoised
def cluster_heatmap(analysis: Analysis) -> go.Figure:
    prepared, reference, order = analysis.prepared, analysis.reference, heatmap_order(analysis)
    features = FeatureAxis.of(prepared, reference, overlaid=True, pixels=140)
    k = len(reference.clusters)
    beside, named = k <= MAX_BESIDE, len(order) <= heatmaps.NAMED_ROWS
    profiled, terms = beside and prepared.items == "genes", _terms(analysis)
    height = max(440, min(100 * k, 1060) * beside, 15 * len(order) * named)
    start = min(0.25, STRIP * len(analysis.clusterings)) + GAP
    row_names = _row_names(analysis, order if named else None)
    left = 28 + pixels_of(row_names.values()) * 8 // LETTER if row_names else 10
    text = 270 if profiled and any(terms) else 145  # pixels
    words = text / (style.FULL_WIDTH - left - 10)
    end = 1 - STRIP - GAP - beside * (LINK + words) - profiled * 0.22

    names = [prepared.features.names[column] for column in features.columns]
    values = heatmaps.drawn_cells(analysis)[1].take(order, axis=0)
    ids = prepared.ids[order[: heatmaps.NAMED_ROWS]].tolist()
    cells = heatmaps.expression_trace(values, ids, names)
    traces = [cells.update(colorbar=_colour_bar(analysis, height)), *strips(analysis, order)]
    titles = fitted(clustering.title for clustering in analysis.clusterings)
    rows = heatmaps.item_ticks(prepared, order, "") | {"anchor": "x2"}
    if named:
        texts = {item: style.plain(name) for item, name in row_names.items()}
        bold = {item: f"<b>{texts[item]}</b>" for item in highlighted(analysis)}
        rows["ticktext"] = list((texts | bold).values())
    elif not beside:  # on the right, clear of the highlighted items' names
        rows = heatmaps.cluster_ticks(reference, order, "") | {"anchor": "x3", "side": "right"}
    pixels = (end - start) * (style.FULL_WIDTH - left - 10)
    upright = [*titles, *([] if prepared.features.ordered else fitted(names))]
    depth = max(BOTTOM, features.depth * profiled + 15, pixels_of(upright) + 15)
    keys, legends, bottom = class_legends(analysis, height, depth)
    ends = np.cumsum(np.bincount(reference.labels))
    layout: Layout = {
        "xaxis": _column_axis(analysis, names, pixels) | {"domain": [start, end]},
        "xaxis2": style.named_axis("", titles, domain=[0, start - GAP], tickangle=-90),
        "xaxis3": style.named_axis(
            "", ["status"], domain=[end + GAP, end + GAP + STRIP], tickangle=-90
        ),
        "yaxis": rows | {"autorange": False, "range": [len(order) - 0.5, -0.5]},
        "shapes": [
            _gap(xref="paper", x0=0, x1=end + GAP + STRIP, y0=row - 0.5, y1=row - 0.5)
            for row in (ends[:-1] if beside else [])
        ],
        "annotations": [],
    }
    _mark_groups(layout, features, pixels)
    if not named:
        _label_rows(layout, row_names, order, height)
    if beside:
        _describe_clusters(layout, analysis, terms, end + GAP + STRIP, 1 - words, text // 6)
    if profiled:
        domain = [end + GAP + STRIP + LINK + 0.028, 1 - words - 0.012]
        traces += [*_profiles(layout, analysis, features, domain), *condition_keys(features)]
    return style.new_figure(
        [*traces, *keys],
        height=height + TOP + bottom,
        margin={"l": left, "r": 10, "t": TOP, "b": bottom},
        legend={
            "orientation": "h",
            "x": 1,
            "xanchor": "right",
            "y": 1 + 30 / height,
            "yanchor": "bottom",
        },
        **legends,
        **layout,
    )


def _colour_bar(analysis: Analysis, height: int) -> Layout:
    prepared = analysis.prepared
    title = "Standard deviations" if prepared.items == "samples" else value_title(prepared)
    return {
        "orientation": "h",
        "title": {"text": title, "side": "top", "font": {"size": 12}},
        "thickness": 8,
        "len": 0.18,
        "outlinewidth": 0,
        "nticks": 5,
        "x": 0,
        "xanchor": "left",
        "xpad": 0,
        "y": 1 + 24 / height,
        "yanchor": "bottom",
        "ypad": 0,
    }


def _column_axis(analysis: Analysis, names: list[str], pixels: float) -> Layout:
    design, room = analysis.prepared.features, max(3, int(pixels / 11.5))
    if not design.ordered or any(c.stop - c.start < 2 for c in design.courses()):
        return heatmaps.feature_ticks(names, room) | {"tickangle": -90, "tickfont": {"size": 11}}
    step = -(-3 * len(names) // (2 * room - 4))
    columns = [c for course in design.courses() for c in range(course.start, course.stop, step)]
    return style.axis(
        style.time_title(design.time_unit),
        tickvals=columns,
        ticktext=[f"{design.times[column]:g}" for column in columns],
        tickangle=0,
        showgrid=False,
    )


def _mark_groups(layout: Layout, features: FeatureAxis, pixels: float) -> None:
    """Name the conditions above their columns, and part them."""
    groups = features.groups or features.conditions
    if not groups:
        return
    middles = np.array([(part.start + part.stop - 1) / 2 for _, part in groups])
    room = int(np.diff(middles).min() * pixels / len(features.columns) / (LETTER - 1))
    names = fitted((name for name, _ in groups), max(4, room))
    for name, middle, (_, part) in zip(names, middles, groups, strict=True):
        place = {"x": middle, "y": 1, "yref": "paper", "yanchor": "bottom"}
        if len(name) <= room:
            layout["annotations"].append({"text": style.plain(name), "showarrow": False} | place)
        if part.start:
            border = part.start - 0.5
            layout["shapes"].append(_gap(x0=border, x1=border, yref="paper", y0=0, y1=1))


def _row_names(analysis: Analysis, every: Ints | None) -> dict[int, str]:
    """By item: of the highlighted ones, or of `every` one in that order."""
    ids = {} if every is None else {item: analysis.prepared.ids[item] for item in every.tolist()}
    names = ids | highlighted(analysis)
    return dict(zip(names, fitted(names.values()), strict=True))


def _label_rows(layout: Layout, labels: dict[int, str], order: Ints, height: int) -> None:
    """Name the highlighted items on the left."""
    rows = np.argsort(order)[list(labels)].astype(float)
    places = kept_apart(rows, LINE / height * len(order), 0, len(order) - 1)
    for name, row, place in zip(labels.values(), rows, places, strict=True):
        leader = {"arrowhead": 0, "arrowwidth": 0.8, "ax": -16, "ay": place, "ayref": "y"}
        point = {"x": 0, "xref": "paper", "y": row, "xanchor": "right"}
        layout["annotations"].append(
            {"text": style.plain(name), "font": {"size": 11}} | point | leader
        )


def _slot(cluster: int, k: int) -> tuple[float, float]:
    """The bottom and top of a cluster's panel. All are equally high, whatever their size."""
    height = 0.88 / k
    top = 1 - cluster * (1 - height) / max(1, k - 1)
    return top - height, top


def _describe_clusters(
    layout: Layout, analysis: Analysis, terms: list[list[str]], edge: float, x: float, letters: int
) -> None:
    """Each cluster's words, and the wedge that ties them to its rows."""
    table = cluster_table(analysis)
    edges = 1 - np.cumsum([0, *table["Size"]]) / analysis.n_items
    for cluster, row in enumerate(table.to_dict("records")):
        low, high = _slot(cluster, len(table))
        far, shade = edge + LINK, style.colour(cluster)
        layout["shapes"].append(
            {
                "type": "path",
                "path": f"M{edge},{edges[cluster]}L{far},{high}L{far},{low}"
                f"L{edge},{edges[cluster + 1]}Z",
                "xref": "paper",
                "yref": "paper",
                "fillcolor": style.translucent(shade, 0.35),
                "line": {"width": 0},
            }
        )
        title = style.wrapped(f"Cluster {row['Cluster']}", letters)
        size = f"n = {row['Size']:,}, {row['Core']:,} core"
        trust = f"stability {row['Stability']:.2f}, {row['Separation']}"
        lines = [f"<b>{title}</b>", *([size, trust] if letters < 40 else [f"{size}; {trust}"])]
        lines += [
            f"<i>{style.wrapped(term, letters, 1)}</i>" for term in terms[cluster][:TOP_TERMS]
        ]
        place = {"xref": "paper", "yref": "paper", "x": x, "y": (low + high) / 2}
        look = {
            "xanchor": "left",
            "yanchor": "middle",
            "xshift": 3,
            "align": "left",
            "font": {"size": 11},
        }
        layout["annotations"].append(
            {"text": "<br>".join(lines), "showarrow": False} | place | look
        )


def _profiles(
    layout: Layout, analysis: Analysis, features: FeatureAxis, domain: list[float]
) -> list[go.Scatter]:
    clusters, traces = members(analysis), []
    for cluster, items in enumerate(clusters):
        at, last = _FIRST_PANEL + cluster, cluster == len(clusters) - 1
        own = analysis.prepared.values[np.ix_(items, features.columns)]
        traces += Panel(features, at).cluster(own, style.colour(cluster))
        across = features.settings | style.FRAME | {"domain": domain, "anchor": f"y{at}"}
        layout[f"xaxis{at}"] = across | ({} if last else {"title": None, "showticklabels": False})
        layout[f"yaxis{at}"] = style.axis(
            domain=np.clip(_slot(cluster, len(clusters)), 0, 1),
            anchor=f"x{at}",
            matches=f"y{_FIRST_PANEL}" if cluster else None,
            nticks=4,
            tickfont={"size": 11},
            **style.FRAME,
        )
    return traces


def _terms(analysis: Analysis) -> list[list[str]]:
    """For each cluster, best first: its enriched gene sets, or for samples its markers."""
    if has_markers(analysis):
        table, column = find_markers(analysis), "id"
    else:
        table, column = enriched_terms(analysis), "term"
    return [table[column][table["cluster"] == c + 1].tolist() for c in analysis.reference.clusters]


def _gap(**place: Any) -> Layout:
    return {"type": "line", "line": {"color": "white", "width": 2.5}} | place
