"""What noise does, and where the comparisons fall: Figures 2 and 3 of Liu et al. (2008)."""

import numpy as np
import plotly.graph_objects as go

from clustagree_core._support.arrays import Floats
from clustagree_core._support.cache import memoised
from clustagree_core._support.rounding import rounded
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.figures import style
from clustagree_core.present.figures.heatmaps import cluster_ticks
from clustagree_core.present.figures.labels import fitted
from clustagree_core.present.figures.style import axis, new_figure, plain

BINS = 60
MAX_POINTS = 1500


def agreement_histogram(
    values: Floats,
    *,
    measure: str,
    threshold: float | None = None,
    marks: dict[int, tuple[str, float]] | None = None,
    height: int = 360,
) -> go.Figure:
    """The runs' values. `marks` maps a comparison's position to its title and value."""
    marks = marks or {}
    shown = [float(values.min()), float(values.max()), *(value for _, value in marks.values())]
    low, high = min(min(shown), max(shown) - 0.02), max(shown)
    counts, edges = np.histogram(values, BINS, (low, high))
    top = float(counts.max()) * 1.08
    traces = [
        go.Bar(
            x=(edges[:-1] + edges[1:]) / 2,
            y=counts,
            name="runs",
            marker={"color": style.translucent(style.GREY, 0.65)},
            hovertemplate="%{y} runs near %{x:.3f}<extra></extra>",
        )
    ]
    limits = [] if threshold is None else [threshold]
    texts = iter(rounded(*limits, *(value for _, value in marks.values())))
    for limit in limits:
        traces.append(_mark(f"threshold {next(texts)}", limit, top, style.THRESHOLD_COLOUR, "dash"))
    titles = dict(zip(marks, fitted(title for title, _ in marks.values()), strict=True))
    for position, (_, value) in marks.items():
        name = f"{plain(titles[position])} {next(texts)}"
        # Lines differ in height, so that those at one value all show.
        reach = top * max(0.4, 0.94 - 0.08 * position)
        traces.append(_mark(name, value, reach, style.comparison_colour(position), "solid"))
    margin = (high - low) * 0.03
    return new_figure(
        traces,
        height=height,
        bargap=0.05,
        xaxis=axis(measure, range=[low - margin, high + margin]),
        yaxis=axis("Runs"),
    )


def global_histogram(analysis: Analysis, names: list[str]) -> go.Figure:
    """The comparisons in `names` must cover the same items, and so share their threshold."""
    verdicts = [analysis.verdicts[name] for name in names]
    order = list(analysis.compared)
    return agreement_histogram(
        (verdicts[0].comparison.baseline if verdicts else analysis.baseline).overall,
        measure=f"Global agreement with {plain(style.shortened(analysis.reference.title, 30))}",
        threshold=verdicts[0].threshold if verdicts else analysis.threshold,
        marks={
            order.index(name): (analysis.compared[name].title, v.comparison.agreement.overall)
            for name, v in zip(names, verdicts, strict=True)
        },
    )


def local_histogram(analysis: Analysis, item: int, names: list[str]) -> go.Figure:
    """One item's runs. The comparisons in `names` must cover the same items, this one included."""
    comparisons = {name: analysis.verdicts[name].comparison for name in names}
    baseline = comparisons[names[0]].baseline if names else analysis.baseline
    at = np.searchsorted(comparisons[names[0]].items, item) if names else item
    order = list(analysis.compared)
    return agreement_histogram(
        baseline.local_values(int(analysis.reference.labels[item]), analysis.runs[:, item]),
        measure=f"Local agreement of {plain(style.shortened(analysis.prepared.ids[item], 30))}",
        threshold=baseline.thresholds[analysis.settings.alpha][at],
        marks={
            order.index(name): (analysis.compared[name].title, comparison.agreement.local[at])
            for name, comparison in comparisons.items()
        },
        height=330,
    )


@memoised
def mean_local_agreement(analysis: Analysis) -> go.Figure:
    """Items by cluster, best first. Of many, evenly spaced ones are drawn: the outline is kept."""
    reference, means = analysis.reference, analysis.baseline.mean_local
    order = np.lexsort([-means, reference.labels])
    ranks = np.unique(np.linspace(0, len(order) - 1, MAX_POINTS).round().astype(int))
    traces = []
    for status, shade in style.STATUS_COLOURS.items():
        at = ranks[analysis.status[order[ranks]] == status]
        items = order[at]
        traces.append(
            go.Scatter(
                x=at,
                y=means[items],
                text=style.all_plain(analysis.prepared.ids[items]),
                mode="markers",
                name=status,
                marker={"color": shade, "size": 6},
                hovertemplate="%{text}: %{y:.3f}<extra></extra>",
            )
        )
    clusters = cluster_ticks(
        reference, order, f"{analysis.prepared.items.capitalize()}, by cluster", across=700
    )
    clusters["minor"] |= {"ticks": "", "showgrid": True, "gridcolor": style.FAINT}
    return new_figure(
        traces,
        height=320,
        showlegend=True,
        xaxis=clusters,
        yaxis=axis("Mean local agreement"),
    )


def _mark(name: str, value: float, height: float, colour: str, dash: str) -> go.Scatter:
    return go.Scatter(
        x=[value, value],
        y=[0, height],
        mode="lines+markers",
        name=name,
        line={"color": colour, "dash": dash, "width": 2.5},
        marker={"size": [0, 0 if dash == "dash" else 10], "opacity": 1},
        hoverinfo="name",
        hoverlabel={"namelength": -1},
    )
