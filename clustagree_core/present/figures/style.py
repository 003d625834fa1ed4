"""Colours and layout that all figures share."""

import html
import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's and Paul Tol's colours, which stay apart for colour-blind readers.
PALETTE = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#7F6BD6", "#999933", "#AA4499", "#44AA99", "#A6761D", "#DDCC77",
)  # fmt: skip
# For classes that must not be taken for a cluster. Paul Tol's too, dark and light in turn.
SPARE_COLOURS = (
    "#332288", "#FFAABB", "#225522", "#BBCC33", "#882255", "#99DDFF", "#222222", "#EE8866",
    "#666633", "#CCDDAA", "#EE3377", "#DDDDDD", "#225555", "#EEEEBB", "#663333", "#BBCCEE",
)  # fmt: skip
INK = "#222222"
GREY = "#8A9199"
FAINT = "rgba(138,145,153,0.35)"
THRESHOLD_COLOUR = "#D55E00"
DIVERGING = ((0, "#2166AC"), (0.5, "#F7F7F7"), (1, "#B2182B"))
# Status and comparisons do not borrow the clusters' colours, which mean something else.
STATUS_COLOURS = {"core": "#6A3D9A", "borderline": "#C9B3E6", "unstable": "#E0607E"}
_COMPARISON_COLOURS = ("#3D8BD9", "#2A9D8F", "#B565C9", "#C9A227", "#E0607E", "#7A9A01")
# Overlaid conditions differ in their lines too, for print without colour.
CONDITIONS = (
    ("#004488", "solid"),
    ("#BB5566", "5px,3px"),
    ("#C99700", "2px,2px"),
    ("#117733", "8px,2px,2px,2px"),
)

FULL_WIDTH, FONT_SIZE = 900, 12  # px; text is fitted to this width
FRAME: dict[str, Any] = {
    "showline": True,
    "linecolor": INK,
    "ticks": "outside",
    "ticklen": 3,
    "showgrid": False,
}
# At the figure's own top, so that a legend of several lines pushes the plot down.
LEGEND = {"orientation": "h", "x": 0, "yref": "container", "y": 1, "yanchor": "top"}


def toolbar(name: str) -> dict[str, Any]:
    """The camera saves a file of this name."""
    file_name = "-".join(["clustagree", *re.findall(r"[a-z0-9_]+", name.lower())])
    return {
        "displaylogo": False,
        "showSendToCloud": False,
        "toImageButtonOptions": {"format": "svg", "filename": file_name},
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
        "template": "none",  # a template is slow to copy
        # White on a dark page too, because the camera saves what is shown.
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "font": {"family": "Arial, Helvetica, sans-serif", "size": FONT_SIZE, "color": INK},
        "height": height,
        "margin": {"l": 60, "r": 20, "t": 30, "b": 50},
        "legend": LEGEND,
    }
    return go.Figure(list(traces), shared | layout)


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    heading = {"text": title, "font": {"size": FONT_SIZE + 1}, "standoff": 8}
    return {"title": heading, "automargin": True, "zeroline": False} | settings


def legend_title(text: str) -> dict[str, Any]:
    """On top, because Plotly wraps the entries as if a title beside them took no room."""
    return {"text": text, "side": "top", "font": {"size": FONT_SIZE}}


def time_title(unit: str) -> str:
    return f"Time ({plain(unit)})" if unit else "Time"


def named_axis(title: str, names: Sequence[object], **settings: Any) -> dict[str, Any]:
    """Names at 0, 1, 2, ... Unlike a category axis, it copes with repeats and with numbers."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": all_plain(names), "showgrid": False}
    return axis(title, **ticks | settings)


def wrapped(text: str, letters: int, lines: int = 2) -> str:
    """Plain text on as few lines as it needs. What does not fit is left out of the last."""
    parts = textwrap.wrap(text, letters)
    last = shortened(" ".join(parts[lines - 1 :]), letters)
    return "<br>".join(all_plain(filter(None, [*parts[: lines - 1], last])))


def shortened(name: str, most: int = 40) -> str:
    """Both ends are kept, because file names differ in either."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"
