"""The gene sets that each cluster is enriched for, as a dot plot."""

import numpy as np
import plotly.graph_objects as go

from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.figures import style
from clustagree_core.present.figures.labels import cluster_label, pixels_of
from clustagree_core.present.terms import leading_terms

SMALLEST_P = 1e-300  # below this a p-value may round to 0, which has no logarithm
LARGEST_DOT = 16  # pixels; a legend draws none larger
LETTERS = 60
_KEYS = (0.2, 1), (0.5, 1), (1, 2)  # parts of the largest share, and their digits


def enrichment_figure(analysis: Analysis) -> go.Figure | None:
    """None when nothing is significant."""
    if (shown := leading_terms(analysis)).empty:
        return None
    reference, shares = analysis.reference, shown["overlap"] / shown["cluster_size"]
    terms = shown.drop_duplicates("row").sort_values("row")["term"]
    scale = {"sizemode": "area", "sizeref": 2 * shares.max() / LARGEST_DOT**2, "sizemin": 2}
    height = max(300, 22 * len(terms))
    bar = {
        "title": {"text": "−log10 adjusted p", "font": {"size": 12}},
        "thickness": 10,
        "outlinewidth": 0,
    }
    dots = go.Scatter(
        x=shown["cluster"] - 1,
        y=shown["row"] - 1,
        mode="markers",
        marker=scale
        | {
            "size": shares,
            "color": -np.log10(shown["adjusted_p"].clip(lower=SMALLEST_P)),
            "colorscale": "Viridis_r",
            "opacity": 1,
            "line": {"color": style.INK, "width": 0.5},
            "colorbar": bar | {"lenmode": "pixels", "len": 160, "y": 1, "yanchor": "top"},
        },
        hovertext=[
            f"{style.plain(r['set'])}<br>{r['overlap']:,} of {r['cluster_size']:,} in cluster "
            f"{style.plain(reference.name_of(r['cluster'] - 1))}: {r['fold']:.1f} times the "
            f"background's share<br>adjusted p = {r['adjusted_p']:.2g}"
            for r in shown.to_dict("records")
        ],
        hoverinfo="text",
        showlegend=False,
    )
    keys = [
        go.Scatter(
            x=[None],
            mode="markers",
            name=f"{100 * share:g}%",
            marker={"color": style.GREY, "size": LARGEST_DOT * np.sqrt(share / shares.max())},
        )
        for share in (float(f"{shares.max() * part:.{digits}g}") for part, digits in _KEYS)
    ]
    names = [cluster_label(reference, cluster, 40) for cluster in reference.clusters]
    # Long names stand on end, in room of their own.
    depth = pixels_of(names) if pixels_of(names) * len(names) > 400 else 0
    frame = style.FRAME | {"mirror": True, "showgrid": True}
    rows = style.named_axis("", terms.tolist(), range=[len(terms) - 0.3, -0.7], **frame)
    return style.new_figure(
        [dots, *keys],
        height=height + 70 + depth,
        margin={"l": 60, "r": 20, "t": 10, "b": 50},
        legend={
            "title": {"text": "Share of genes", "font": {"size": 12}},
            "x": 1.02,
            "y": 1 - 175 / height,
            "yanchor": "top",
        },
        xaxis=style.named_axis(
            "Cluster", names, range=[-0.6, len(names) - 0.4], tickangle=-90 if depth else 0, **frame
        ),
        yaxis=rows | {"ticktext": [style.wrapped(term, LETTERS) for term in terms]},
    )
