"""The heat map by cluster, with each cluster's profile, stability and top terms beside it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from clustagree_core._support.arrays import Ints
from clustagree_core._support.cache import memoised
from clustagree_core.interpret.members import STATUS_ORDER, members, status_ranks
from clustagree_core.interpret.subtypes.markers import find_markers, has_markers
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.clusters import cluster_table
from clustagree_core.present.figures import heatmaps, style
from clustagree_core.present.figures.features import FeatureAxis, value_title
from clustagree_core.present.figures.panels import Panel, condition_keys, kept_apart
from clustagree_core.present.overviews import MAX_BESIDE, TOP_TERMS, heatmap_order, highlighted
from clustagree_core.present.terms import enriched_terms

MOST_CLASSES = 8
TOP, BOTTOM, LINE = 80, 60, 14  # pixels
STRIP, GAP, LINK = 0.018, 0.006, 0.035  # shares of the width
_FIRST_PANEL = 4  # after the axes of the cells, the clusterings and the status
_SQUARE = {"symbol": "square", "size": 10}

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
    left = _left_margin(analysis, named)
    text = 270 if profiled and any(terms) else 145  # pixels
    words = text / (style.FULL_WIDTH - left - 10)
    end = 1 - STRIP - GAP - beside * (LINK + words) - profiled * 0.22

    names = [prepared.features.names[column] for column in features.columns]
    values = prepared.values.take(features.columns, axis=1).take(order, axis=0)
    ids = prepared.ids[order[: heatmaps.NAMED_ROWS]].tolist()
    cells = heatmaps.expression_trace(values, ids, names)
    traces = [cells.update(colorbar=_colour_bar(analysis, height)), *_strips(analysis, order)]
    titles = [style.shortened(clustering.title, 22) for clustering in analysis.clusterings]
    rows = heatmaps.item_ticks(prepared, order, "")
    rows = rows if beside or named else heatmaps.cluster_ticks(reference, order, "")
    ends = np.cumsum(np.bincount(reference.labels))
    layout: Layout = {
        "xaxis": _column_axis(analysis, names, end - start) | {"domain": [start, end]},
        "xaxis2": style.named_axis("", titles, domain=[0, start - GAP], tickangle=-90),
        "xaxis3": style.named_axis(
            "", ["status"], domain=[end + GAP, end + GAP + STRIP], tickangle=-90
        ),
        "yaxis": rows | {"anchor": "x2", "autorange": False, "range": [len(order) - 0.5, -0.5]},
        "shapes": [
            _gap(xref="paper", x0=0, x1=end + GAP + STRIP, y0=row - 0.5, y1=row - 0.5)
            for row in (ends[:-1] if beside else [])
        ],
        "annotations": [],
    }
    _mark_courses(layout, analysis, features)
    if not named:
        _label_rows(layout, analysis, order, height)
    if beside:
        _describe_clusters(layout, analysis, terms, end + GAP + STRIP, 1 - words, text // 6)
    if profiled:
        domain = [end + GAP + STRIP + LINK + 0.028, 1 - words - 0.012]
        traces += [*_profiles(layout, analysis, features, domain), *condition_keys(features)]
    return style.new_figure(
        [*traces, *_class_keys(analysis)],
        height=height + TOP + BOTTOM,
        margin={"l": left, "r": 10, "t": TOP, "b": BOTTOM},
        legend={
            "orientation": "h",
            "x": 1,
            "xanchor": "right",
            "y": 1 + 30 / height,
            "yanchor": "bottom",
        },
        legend2=style.LEGEND | {"y": 0, "yanchor": "bottom"},
        **layout,
    )


def _colour_bar(analysis: Analysis, height: int) -> Layout:
    return {
        "orientation": "h",
        "title": {"text": value_title(analysis.prepared), "side": "top", "font": {"size": 12}},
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


def _column_axis(analysis: Analysis, names: list[str], width: float) -> Layout:
    design, room = analysis.prepared.features, int(width * style.FULL_WIDTH / 12.5)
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


def _mark_courses(layout: Layout, analysis: Analysis, features: FeatureAxis) -> None:
    design = analysis.prepared.features
    courses = [c for c in design.courses() if c.stop - c.start > 1] if design.ordered else []
    for course in courses if len(courses) > 1 else []:
        room = 45 * (course.stop - course.start) // len(features.columns)
        name = style.plain(style.shortened(design.samples[course.start].condition, max(5, room)))
        middle, border = (course.start + course.stop - 1) / 2, course.start - 0.5
        place = {"x": middle, "y": 1, "yref": "paper", "yanchor": "bottom"}
        layout["annotations"].append({"text": name, "showarrow": False} | place)
        if course.start:
            layout["shapes"].append(_gap(x0=border, x1=border, yref="paper", y0=0, y1=1))


def _left_margin(analysis: Analysis, named: bool) -> int:
    """The pixels that the names of rows take."""
    names = analysis.prepared.ids if named else highlighted(analysis).values()
    return max((28 + 8 * min(len(name), 22) for name in names), default=10)


def _label_rows(layout: Layout, analysis: Analysis, order: Ints, height: int) -> None:
    """Name the highlighted items on the left."""
    labels = highlighted(analysis)
    rows = np.argsort(order)[list(labels)].astype(float)
    places = kept_apart(rows, LINE / height * len(order), 0, len(order) - 1)
    for name, row, place in zip(labels.values(), rows, places, strict=True):
        leader = {"arrowhead": 0, "arrowwidth": 0.8, "ax": -16, "ay": place, "ayref": "y"}
        point = {"x": 0, "xref": "paper", "y": row, "xanchor": "right"}
        layout["annotations"].append(
            {"text": style.plain(style.shortened(name, 22)), "font": {"size": 11}} | point | leader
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


def _strips(analysis: Analysis, order: Ints) -> list[Any]:
    """Those of the clusterings, that of the status, and the legend of the status."""
    edges = np.append(heatmaps.row_bins(len(order)), len(order))
    drawn, clusterings = order[(edges[:-1] + edges[1:]) // 2], analysis.clusterings
    labels = np.column_stack([clustering.labels[drawn] for clustering in clusterings])
    hints = [
        [style.plain(f"{each.title}: {each.name_of(c) or 'no label'}") for c in column.tolist()]
        for each, column in zip(clusterings, labels.T, strict=True)
    ]
    ranks, shades = status_ranks(analysis)[drawn], [style.STATUS_COLOURS[s] for s in STATUS_ORDER]
    return [
        _strip(labels, edges, style.PALETTE, hints, "x2"),
        _strip(ranks[:, None], edges, shades, [[STATUS_ORDER[r] for r in ranks]], "x3"),
        *(
            go.Scatter(x=[None], mode="markers", name=name, marker=_SQUARE | {"color": shade})
            for name, shade in zip(STATUS_ORDER, shades, strict=True)
        ),
    ]


def _class_keys(analysis: Analysis) -> list[go.Scatter]:
    """The legend of the user's own classes, which take the colours of their clusters."""
    return [
        go.Scatter(
            x=[None],
            mode="markers",
            legend="legend2",
            name=style.plain(f"{style.shortened(other.title, 22)}: {style.shortened(name)}"),
            marker=_SQUARE | {"color": style.colour(cluster)},
        )
        for other in analysis.compared.values()
        if len(other.cluster_names) <= MOST_CLASSES
        for cluster, name in other.cluster_names.items()
    ]


def _strip(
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
