"""Colours and layout that all figures share."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's and Paul Tol's colours, which stay apart for colour-blind readers.
PALETTE = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#7F6BD6", "#999933", "#AA4499", "#44AA99", "#A6761D", "#DDCC77",
)  # fmt: skip
GREY = "#8A9199"
FAINT = "rgba(138,145,153,0.35)"
THRESHOLD_COLOUR = "#D55E00"
DIVERGING = ((0, "#2166AC"), (0.5, "#F7F7F7"), (1, "#B2182B"))
# Status and comparisons do not borrow the clusters' colours, which mean something else.
STATUS_COLOURS = {"core": "#6A3D9A", "borderline": "#C9B3E6", "unstable": "#E0607E"}
_COMPARISON_COLOURS = ("#3D8BD9", "#2A9D8F", "#B565C9", "#C9A227", "#E0607E", "#7A9A01")

# At the figure's own top, so that a legend of several lines pushes the plot down.
LEGEND = {"orientation": "h", "x": 0, "yref": "container", "y": 1, "yanchor": "top"}
TOOLBAR = {
    "displaylogo": False,
    "showSendToCloud": False,
    "toImageButtonOptions": {"format": "svg"},
    "modeBarButtonsToRemove": ["lasso2d", "select2d", "autoScale2d"],
}


def colour(cluster: int) -> str:
    return GREY if cluster < 0 else PALETTE[cluster % len(PALETTE)]


def comparison_colour(position: int) -> str:
    return _COMPARISON_COLOURS[position % len(_COMPARISON_COLOURS)]


def translucent(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: object) -> str:
    """Plotly reads HTML in its texts, `%{...}` in hover texts and TeX between dollar signs."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def all_plain(texts: Iterable[object]) -> list[str]:
    return [plain(text) for text in texts]


def new_figure(traces: Iterable[Any] = (), *, height: int = 360, **layout: Any) -> go.Figure:
    shared = {
        "template": "none",  # the page or the report supplies the look; a template is slow to copy
        "height": height,
        "margin": {"l": 60, "r": 20, "t": 30, "b": 50},
        "legend": LEGEND,
    }
    return go.Figure(list(traces), shared | layout)


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    return {"title": {"text": title}, "automargin": True, "zeroline": False} | settings


def named_axis(title: str, names: Sequence[object], **settings: Any) -> dict[str, Any]:
    """Names at 0, 1, 2, ... Unlike a category axis, it copes with repeats and with numbers."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": all_plain(names), "showgrid": False}
    return axis(title, **ticks | settings)


def shortened(name: str, most: int = 22) -> str:
    """Both ends are kept, because file names differ in either."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"
