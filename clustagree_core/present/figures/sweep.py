"""A sweep's criteria, side by side."""

import textwrap

import numpy as np
import plotly.graph_objects as go

from clustagree_core.present.figures.style import (
    GREY,
    THRESHOLD_COLOUR,
    axis,
    comparison_colour,
    new_figure,
    plain,
    shortened,
)
from clustagree_core.studies.advice import MISCLASSIFIED
from clustagree_core.studies.sweep import Sweep

PANELS = {
    "groups": (
        "Groups: look for the highest",
        "How many of the clusters can be told from cuts through one cloud.",
    ),
    "gap": (
        "Gap statistic: look for the peak",
        "How much tighter the clusters are than in data without any.",
    ),
    "stability": (
        "Stability: higher is better",
        "How well the clusters come back from run to run.",
    ),
    "silhouette": (
        "Silhouette: higher is better",
        "How much nearer members are to their cluster than to the next.",
    ),
    "figure_of_merit": (
        "Figure of merit: find the bend",
        "How badly the clusters predict measurements that were held back.",
    ),
    "modularity": (
        "Modularity: look for the peak",
        "How cleanly a network of nearest neighbours falls into groups.",
    ),
    "clusters": ("Clusters", "How many clusters the method finds."),
}
COLUMNS, PLOT_HEIGHT, HEADING_HEIGHT, AXIS_HEIGHT = 3, 150, 70, 60
LINE_LENGTH = 37


def sweep_panels(sweep: Sweep) -> go.Figure:
    """A dashed line marks the suggestion in every panel."""
    panels, x = _panels(sweep), sweep.table[sweep.setting]
    row_height = HEADING_HEIGHT + PLOT_HEIGHT + AXIS_HEIGHT
    height = row_height * -(-len(panels) // COLUMNS)
    margin = {"l": 45, "r": 10, "t": 0, "b": 0}
    figure = new_figure(height=height, showlegend=False, margin=margin)
    name = "K" if sweep.setting == "k" else sweep.setting
    for position, (column, (title, meaning)) in enumerate(panels.items()):
        row, place = divmod(position, COLUMNS)
        left, top = place * 1.06 / COLUMNS, 1 - (row * row_height + HEADING_HEIGHT) / height
        suffix = str(position + 1) if position else ""
        across, up = f"x{suffix}", f"y{suffix}"
        y = sweep.table[column].to_numpy(float, na_value=np.nan)
        errors = (
            {"array": sweep.table["gap_error"], "thickness": 1, "width": 2, "color": GREY}
            if column == "gap"
            else None
        )
        figure.add_scatter(
            x=x,
            y=y,
            xaxis=across,
            yaxis=up,
            mode="lines+markers",
            line={"color": comparison_colour(0) if column == "gap" else GREY},
            error_y=errors,
            hovertemplate=f"{name} = %{{x}}<br>%{{y:.3~f}}<extra></extra>",
        )
        padding = 0.04 * (x.max() - x.min()) or 1
        figure.layout[f"xaxis{suffix}"] = axis(
            name,
            domain=[left, min(1, left + 1.06 / COLUMNS - 0.06)],
            anchor=up,
            range=[x.min() - padding, x.max() + padding],
            automargin=False,
            dtick=1 + len(x) // 10 if sweep.setting == "k" and x.max() == len(x) else None,
        ) | {"title": {"text": name, "standoff": 8}}
        figure.layout[f"yaxis{suffix}"] = axis(
            domain=[top - PLOT_HEIGHT / height, top],
            anchor=across,
            automargin=False,
            rangemode="normal" if column in ("gap", "figure_of_merit") else "tozero",
        )
        figure.add_annotation(
            text="<br>".join([f"<b>{title}</b>", *textwrap.wrap(meaning, LINE_LENGTH)]),
            x=left,
            y=top,
            xref="paper",
            yref="paper",
            xanchor="left",
            yanchor="bottom",
            yshift=6,
            align="left",
            showarrow=False,
        )
        if sweep.suggestion:
            figure.add_shape(
                type="line",
                x0=sweep.suggestion,
                x1=sweep.suggestion,
                xref=across,
                y0=0,
                y1=1,
                yref=f"{up} domain",
                line={"color": THRESHOLD_COLOUR, "dash": "dash", "width": 1.5},
            )
    return figure


def _panels(sweep: Sweep) -> dict[str, tuple[str, str]]:
    """Each column that has something to show, with its title and meaning."""
    table = sweep.table
    shown = {
        name: texts for name, texts in PANELS.items() if name in table and table[name].notna().any()
    }
    if sweep.setting != "k" and "figure_of_merit" in shown:
        shown["figure_of_merit"] = "Figure of merit: lower is better", shown["figure_of_merit"][1]
    if "gap" in table:  # the method is told how many clusters to make
        del shown["clusters"]
    for column in table.columns[table.columns.str.endswith(MISCLASSIFIED)]:
        shown[column] = (
            f"Against {plain(shortened(column.removesuffix(MISCLASSIFIED)))}",
            "How many are misclassified, judged by the classes that you already have.",
        )
    return shown
