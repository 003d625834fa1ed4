"""The strips of clusters, classes and status beside the heat map, and their legends."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from clustagree_core._support.arrays import Ints
from clustagree_core.interpret.members import STATUS_ORDER, status_ranks
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.figures import heatmaps, style
from clustagree_core.present.figures.labels import LETTER, fitted, pixels_of

MOST_CLASSES = 12  # in one legend
COLOURS = (*style.PALETTE, *style.SPARE_COLOURS, style.GREY)
_OTHERS = len(COLOURS) - 1
_KEY, _ROW, _WIDTH = 42, 20, 680  # pixels: of a legend's symbol, of a row, and across
_SQUARE = {"symbol": "square", "size": 10}


def strips(analysis: Analysis, order: Ints) -> list[Any]:
    """Those of the clusterings, that of the status, and the legend of the status."""
    edges = np.append(heatmaps.row_bins(len(order)), len(order))
    drawn, classes = order[(edges[:-1] + edges[1:]) // 2], _class_colours(analysis)
    codes, hints = [], []
    for at, each in enumerate(analysis.clusterings):
        labels = each.labels[drawn].tolist()
        own = classes.get(at) or {c: c % len(style.PALETTE) for c in each.clusters}
        codes.append([own.get(c, -1) for c in labels])
        hints.append(
            [style.plain(f"{each.title}: {each.name_of(c) or 'no label'}") for c in labels]
        )
    ranks, shades = status_ranks(analysis)[drawn], [style.STATUS_COLOURS[s] for s in STATUS_ORDER]
    return [
        _strip(np.transpose(codes), edges, COLOURS, hints, "x2"),
        _strip(ranks[:, None], edges, shades, [[STATUS_ORDER[r] for r in ranks]], "x3"),
        *(_key(name, shade, "legend") for name, shade in zip(STATUS_ORDER, shades, strict=True)),
    ]


def class_legends(
    analysis: Analysis, height: int, depth: int
) -> tuple[list[go.Scatter], dict[str, Any], int]:
    """A legend for each strip of classes, from `depth` pixels below a map of this height.

    Gives their entries, their layout, and the depth at which they end.
    """
    keys, layout = [], {}
    for number, (at, codes) in enumerate(_class_colours(analysis).items(), start=2):
        each, legend = analysis.clusterings[at], f"legend{number}"
        named = sorted((c for c in codes if codes[c] != _OTHERS), key=each.name_of)
        names = fitted(map(each.name_of, named), 30)
        shades = [COLOURS[codes[c]] for c in named]
        if rest := len(codes) - len(named):
            names, shades = [*names, f"{rest:,} more"], [*shades, style.GREY]
        keys += [_key(name, shade, legend) for name, shade in zip(names, shades, strict=True)]
        title = style.legend_title(style.plain(style.shortened(each.title)))
        place = {"orientation": "h", "x": 0, "y": -depth / height, "yanchor": "top"}
        layout[legend] = place | {"title": title}
        in_one_row = sum(_KEY + LETTER * len(name) for name in names) <= _WIDTH
        rows = 1 if in_one_row else -(-len(names) // (_WIDTH // (_KEY + pixels_of(names))))
        depth += _ROW * (1 + rows) + 8
    return keys, layout, depth


def _class_colours(analysis: Analysis) -> dict[int, dict[int, int]]:
    """For each strip of the user's classes, their places in `COLOURS`. No two share one.

    The first strip's take the colours of their clusters. The smallest of many are grey.
    """
    spare = iter(range(len(style.PALETTE), _OTHERS))
    found: dict[int, dict[int, int]] = {}
    for at, each in enumerate(analysis.clusterings):
        if each.outside:
            sizes = np.bincount(each.labels[each.labels >= 0])
            codes = dict.fromkeys(each.clusters, _OTHERS)
            for c in sorted(each.clusters, key=lambda c: -sizes[c])[:MOST_CLASSES]:
                codes[c] = c if not found and c < len(style.PALETTE) else next(spare, _OTHERS)
            found[at] = codes
    return found


def _key(name: str, shade: str, legend: str) -> go.Scatter:
    marker = _SQUARE | {"color": shade}
    return go.Scatter(
        x=[None], mode="markers", name=style.plain(name), marker=marker, legend=legend
    )


def _strip(
    codes: Ints, edges: Ints, colours: Sequence[str], hints: list[list[str]], x_axis: str
) -> go.Heatmap:
    """Rows x strips of whole numbers, each with its own colour. Negative ones are left empty."""
    count = len(colours)
    return go.Heatmap(
        z=np.where(codes < 0, np.nan, codes).astype(np.float32),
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
