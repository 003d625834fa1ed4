"""A cluster's profile in a small panel, as the profiles and the heat map both draw it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from clustagree_core._support.arrays import Floats
from clustagree_core.present.figures import style
from clustagree_core.present.figures.features import FeatureAxis
from clustagree_core.present.figures.labels import fitted
from clustagree_core.present.overviews import spread

MOST_MARKED_POINTS = 16


@dataclass(frozen=True)
class Panel:
    features: FeatureAxis
    number: int  # of its pair of axes

    @property
    def axes(self) -> dict[str, Any]:
        return {"xaxis": f"x{self.number}", "yaxis": f"y{self.number}"}

    def cluster(self, profiles: Floats, shade: str) -> list[go.Scatter]:
        """The band and the mean, for each overlaid condition."""
        bands, lines = [], []
        for at, (name, columns, part) in enumerate(self.features.overlays()):
            colour, dash = style.CONDITIONS[at] if name else (shade, "solid")
            own = profiles[:, columns]
            bands.append(band(part, spread(own), colour, **self.axes))
            mode = "lines+markers" if own.shape[1] <= MOST_MARKED_POINTS else "lines"
            mean = line(part, own.mean(axis=0), colour, mode, 2, showlegend=False, **self.axes)
            lines.append(mean.update(line_dash=dash, marker_size=4.5))
        return bands + lines

    def item(self, profile: Floats, name: str) -> list[go.Scatter]:
        """One thin line for each overlaid condition."""
        return [
            line(
                part, profile[columns], style.INK, width=0.6, showlegend=False, **self.axes
            ).update(
                line_dash=style.CONDITIONS[at][1],
                hovertemplate=f"{name}: %{{y:.2f}}<extra></extra>",
            )
            for at, (_, columns, part) in enumerate(self.features.overlays())
        ]

    def note(self, text: str, x: float, y: float, **more: Any) -> dict[str, Any]:
        """Text at a place given as shares of the panel."""
        suffix = self.number if self.number > 1 else ""
        place = {"xref": f"x{suffix} domain", "yref": f"y{suffix} domain", "x": x, "y": y}
        return {"text": text, "showarrow": False} | place | more


def condition_keys(features: FeatureAxis) -> list[go.Scatter]:
    """The legend's entries."""
    names = style.all_plain(fitted(name for name, _ in features.conditions))
    return [
        go.Scatter(x=[None], mode="lines", name=name, line={"color": colour, "dash": dash})
        for name, (colour, dash) in zip(names, style.CONDITIONS, strict=False)
    ]


def kept_apart(places: Floats, gap: float, low: float, high: float) -> Floats:
    """Places for labels, near those that they belong to and as far as fits `gap` apart."""
    order = np.argsort(places, kind="stable")
    steps = np.arange(len(places)) * min(gap, (high - low) / max(1, len(places) - 1))
    slack = places[order] - steps
    balanced = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    moved: Floats = balanced.clip(low, high - steps.max(initial=0)) + steps
    return moved[np.argsort(order)]


def line(
    features: FeatureAxis,
    profile: Floats,
    shade: str,
    mode: str = "lines",
    width: float = 2.5,
    **trace: Any,
) -> go.Scatter:
    pen = {"color": shade, "width": width}
    hover = "%{y:.2f}<extra></extra>"
    return go.Scatter(**features.line(profile), mode=mode, line=pen, hovertemplate=hover, **trace)


def band(features: FeatureAxis, limits: Floats, shade: str, **trace: Any) -> go.Scatter:
    return go.Scatter(
        **features.band(*limits),
        mode="none",
        fill="toself",
        fillcolor=style.translucent(shade, 0.18),
        hoverinfo="skip",
        showlegend=False,
        **trace,
    )
