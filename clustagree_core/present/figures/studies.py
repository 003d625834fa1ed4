"""Figures of the robustness checks and of the simulation study."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from clustagree_core._support.rounding import rounded
from clustagree_core.judge.verdict import AGREE, DISAGREE
from clustagree_core.pipeline.study import Study
from clustagree_core.present.figures import style
from clustagree_core.present.figures.heatmaps import expression_trace, feature_ticks
from clustagree_core.present.figures.style import axis, new_figure, plain

_SHADES = ("#0072B2", "#6B727A", "#B84E00")  # agree, cannot tell, disagree


def verdict_matrix(table: pd.DataFrame) -> go.Figure:
    references = list(dict.fromkeys(table["reference"]))
    compared = list(dict.fromkeys([*references, *table["compared"]]))
    shade = np.full((len(references), len(compared)), np.nan)
    text = np.full(shade.shape, "", object)
    for row in table.itertuples():
        cell = references.index(row.reference), compared.index(row.compared)
        shade[cell] = 1 if row.close_call else {AGREE: 0, DISAGREE: 2}.get(row.verdict, 1)
        agreement, threshold = rounded(row.agreement, row.threshold)
        sign = "&lt;" if row.agreement < row.threshold else "≥"
        text[cell] = f"<b>{row.verdict}</b><br>{agreement} {sign} {threshold}"
        text[cell] += "<br>close call" * row.close_call
    cells = go.Heatmap(
        z=shade,
        text=text.tolist(),
        texttemplate="%{text}",
        textfont={"color": "white"},
        colorscale=list(zip((0, 0.5, 1), _SHADES, strict=True)),
        zmin=0,
        zmax=2,
        showscale=False,
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    return new_figure(
        [cells],
        height=130 + 62 * len(references),
        xaxis=style.named_axis("Compared", compared, side="top"),
        yaxis=style.named_axis("Reference", references, autorange="reversed"),
    )


def noise_curves(table: pd.DataFrame) -> go.Figure:
    """Each comparison's agreement, which is level, and the threshold that sinks towards it."""
    traces, drawn = [], set[tuple[float, ...]]()
    for position, (title, rows) in enumerate(table.groupby("compared", sort=False)):
        shade = style.comparison_colour(position)
        if (thresholds := tuple(rows["threshold"])) not in drawn:  # partial labels have their own
            name = f"threshold for {plain(title)}" if drawn else "threshold"
            line = {"color": shade if drawn else style.THRESHOLD_COLOUR, "dash": "dash"}
            traces.append(go.Scatter(x=rows["factor"], y=thresholds, name=name, line=line))
            drawn.add(thresholds)
        shapes = np.where(rows["verdict"] == AGREE, "circle", "x")
        symbols = np.where(rows["close_call"], np.char.add(shapes, "-open"), shapes)
        traces.append(
            go.Scatter(
                x=rows["factor"],
                y=rows["agreement"],
                name=plain(title),
                text=rows["verdict"] + np.where(rows["close_call"], ": close call", ""),
                line={"color": shade},
                marker={"symbol": symbols, "size": 11},
                hovertemplate="%{text}<extra></extra>",
            )
        )
    levels = table.drop_duplicates("factor")
    names = [f"{factor:g}×" for factor in levels["factor"]]
    ticks = axis(
        "Multiple of the noise level", type="log", tickvals=levels["factor"], ticktext=names
    )
    return new_figure(traces, height=400, xaxis=ticks, yaxis=axis("Global agreement"))


def perturbation_heatmaps(study: Study) -> dict[str, go.Figure]:
    """Figure 1 of the paper, on one colour scale."""
    data, names = study.plan.values, study.prepared.features.names
    copy = study.plan.copies(range(1))[0]
    panels = {"The data": data, "One noisy copy": copy, "Their difference": copy - data}
    return {
        title: new_figure(
            [
                expression_trace(values, [], names, limit=2.5).update(
                    showscale=values is not data and values is not copy
                )
            ],
            height=300,
            margin={"l": 10, "r": 10, "t": 10, "b": 30},
            xaxis=feature_ticks(names),
            yaxis=axis(autorange="reversed", showticklabels=False, showgrid=False),
        )
        for title, values in panels.items()
    }


def threshold_curve(rows: pd.DataFrame, column: str, title: str) -> go.Figure:
    lines = {
        "threshold": (rows["threshold"], {"color": style.THRESHOLD_COLOUR, "dash": "dash"}),
        "PAM": (rows["agreement"], {"color": style.comparison_colour(0)}),
    }
    traces = [go.Scatter(x=rows[column], y=y, name=n, line=line) for n, (y, line) in lines.items()]
    return new_figure(traces, height=300, xaxis=axis(title), yaxis=axis("Global agreement"))
