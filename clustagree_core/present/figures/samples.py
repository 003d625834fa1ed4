"""The samples' principal components and correlations."""

import numpy as np
import plotly.graph_objects as go

from clustagree_core.prepare.quality import SampleQuality
from clustagree_core.present.figures import style
from clustagree_core.present.figures.heatmaps import feature_ticks
from clustagree_core.present.figures.labels import fitted
from clustagree_core.present.figures.style import all_plain, axis, new_figure, plain

MAX_NAMED = 60
MAX_DRAWN = 300


def sample_components(quality: SampleQuality) -> go.Figure:
    """Coloured by time where there is one, with a symbol for each condition; else by condition."""
    design = quality.design
    conditions = np.array([sample.condition for sample in design.samples], object)
    if len(set(conditions)) > min(len(style.PALETTE), len(conditions) - 1):
        conditions[:] = ""
    timed = bool(np.isfinite(design.times).all())
    times, time_ranks = np.unique(np.nan_to_num(design.times), return_inverse=True)
    traces, distinct = [], list(dict.fromkeys(conditions))
    for position, (condition, label) in enumerate(zip(distinct, fitted(distinct, 30), strict=True)):
        own = conditions == condition
        shade = (
            {"color": time_ranks[own], "coloraxis": "coloraxis"}
            if timed
            else {"color": style.colour(position)}
        )
        traces.append(
            go.Scatter(
                x=quality.components[own, 0],
                y=quality.components[own, -1],
                text=all_plain(np.array(design.names, object)[own]),
                mode="markers",
                name=plain(label),
                showlegend=bool(condition),
                marker=shade
                | {"size": 11, "symbol": position, "line": {"width": 1, "color": style.GREY}},
                hovertemplate="%{text}<extra></extra>",
            )
        )
    x_axis, y_axis = (
        axis(f"Component {number} ({quality.shares[at]:.0%})") for number, at in ((1, 0), (2, -1))
    )
    colorbar = {
        "title": {"text": plain(design.time_unit or "time")},
        "tickvals": list(range(len(times))),
        "ticktext": [f"{time:g}" for time in times],
        "thickness": 12,
    }
    coloraxis = {"colorscale": "Viridis", "colorbar": colorbar}
    return new_figure(traces, height=500, xaxis=x_axis, yaxis=y_axis, coloraxis=coloraxis)


def block_components(quality: SampleQuality, block: str) -> go.Figure:
    """The samples as they were measured and without the blocks, coloured by one block."""
    assert quality.adjusted is not None
    levels, names, traces = quality.blocks[block], np.array(quality.design.names, object), []
    for panel, components in enumerate((quality.components, quality.adjusted)):
        for position, level in enumerate(dict.fromkeys(levels)):
            own = levels == level
            traces.append(
                go.Scatter(
                    x=components[own, 0],
                    y=components[own, -1],
                    xaxis=f"x{panel + 1}",
                    yaxis=f"y{panel + 1}",
                    text=all_plain(f"{name}: {level}" for name in names[own]),
                    mode="markers",
                    name=plain(level),
                    showlegend=not panel and len(set(levels)) <= len(style.PALETTE),
                    marker={"size": 9, "color": style.colour(position)},
                    hovertemplate="%{text}<extra></extra>",
                )
            )
    return new_figure(
        traces,
        height=380,
        xaxis=axis("Component 1, as measured", domain=[0, 0.45]),
        yaxis=axis("Component 2"),
        xaxis2=axis("Component 1, without the blocks", domain=[0.55, 1], anchor="y2"),
        yaxis2=axis("Component 2", anchor="x2"),
    )


def sample_correlations(quality: SampleQuality) -> go.Figure:
    step = -(-len(quality.correlations) // MAX_DRAWN)
    names = quality.design.names[::step]
    shown = all_plain(names)
    named = len(names) <= MAX_NAMED
    cells = go.Heatmap(
        z=quality.correlations[::step, ::step].astype(np.float32),
        text=[[f"{a} and {b}: " for b in shown] for a in shown] if named else None,
        colorscale="Viridis",
        colorbar={"thickness": 12},
        hovertemplate=("%{text}" if named else "") + "%{z:.3f}<extra></extra>",
    )
    ticks = feature_ticks(names, most=40) | {"tickfont": {"size": 9}}
    across = axis("The same samples", showticklabels=False, showgrid=False)
    return new_figure([cells], height=500, xaxis=across, yaxis=ticks | {"autorange": "reversed"})
