"""The gene sets that each cluster is enriched for."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.enrichment import describe_functions
from clustagree_core.present.figures import style

MAX_BARS = 30
SMALLEST_P = 1e-300  # below this a p-value may round to 0, which has no logarithm


def enrichment_figure(analysis: Analysis) -> go.Figure | None:
    """None when nothing is significant."""
    if (shown := _shown(analysis)) is None:
        return None
    shown = shown.assign(length=-np.log10(shown["adjusted_p"].clip(lower=SMALLEST_P)))
    names = [style.shortened(name, 64) for name in shown["set"]]
    return style.new_figure(
        [_bars(analysis, rows) for _, rows in shown.groupby("cluster")],
        height=130 + 22 * len(shown),
        showlegend=True,
        barmode="overlay",
        # The room on the right is for the counts.
        xaxis=style.axis("−log10 adjusted p", range=[0, 1.25 * shown["length"].max()]),
        yaxis=style.named_axis("", names, range=[len(shown) - 0.4, -0.6]),
    )


def enrichment_legend(analysis: Analysis) -> str:
    functions, shown = find_functions(analysis), _shown(analysis)
    if functions is None or shown is None:
        return ""
    return (
        f"The most significant gene sets of each cluster ({len(shown):,} of "
        f"{len(functions.significant):,}). Beside each bar: how many of the cluster's tested genes "
        f"are in the set. {describe_functions(analysis, functions).method}"
    )


def _shown(analysis: Analysis) -> pd.DataFrame | None:
    functions = find_functions(analysis)
    if functions is None or functions.significant.empty:
        return None
    significant = functions.significant
    ranked = significant.assign(rank=significant.groupby("cluster").cumcount())
    # Every cluster's best comes before any cluster's second.
    leading = ranked.nsmallest(MAX_BARS, ["rank", "p_value"])
    return leading.sort_index().reset_index(drop=True)


def _bars(analysis: Analysis, rows: pd.DataFrame) -> go.Bar:
    cluster, records = int(rows["cluster"].iloc[0]) - 1, rows.to_dict("records")
    name = style.plain(f"Cluster {analysis.reference.name_of(cluster)}")
    return go.Bar(
        x=rows["length"],
        y=rows.index,
        orientation="h",
        name=name,
        marker={"color": style.colour(cluster)},
        text=[
            f"{r['overlap']:,} of {r['cluster_size']:,} in cluster {cluster + 1}" for r in records
        ],
        textposition="outside",
        cliponaxis=False,
        hovertext=[
            f"{style.plain(r['set'])}<br>{name}: {r['fold']:.1f} times the background's share"
            f"<br>adjusted p = {r['adjusted_p']:.2g}"
            for r in records
        ],
        hoverinfo="text",
    )
