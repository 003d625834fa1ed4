"""Every figure as a file for a journal, with its caption and its numbers."""

from functools import partial

import plotly.graph_objects as go

from clustagree_core.errors import InputError
from clustagree_core.export.files import to_zip
from clustagree_core.export.rendering import find_browser, render
from clustagree_core.export.tables import to_csv
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.present.figures import style
from clustagree_core.present.figures.catalogue import Plate, figures_of

FORMATS, FOLDER = ("svg", "pdf", "png"), "figures"
ONE_COLUMN, TWO_COLUMNS, PAGE_HEIGHT = 89, 183, 247  # mm
PIXELS_PER_MM = style.FULL_WIDTH / TWO_COLUMNS  # so the page's 12 px are 6.9 pt
SMALLEST_FONT = 11  # px, which are 6.3 pt
SQUARE = 400  # px, the greatest height in one column


def check_can_draw(kind: str) -> None:
    if kind not in FORMATS:
        raise InputError(f"Figures can be {' or '.join(FORMATS)}, not {kind!r}.")
    find_browser()


def figure_files(analysis: Analysis, kind: str) -> dict[str, bytes]:
    check_can_draw(kind)
    plates, files = figures_of(analysis), {}
    images = render([for_print(plate) for plate in plates.values()], kind)
    for (name, plate), image in zip(plates.items(), images, strict=True):
        files[f"{FOLDER}/{name}.{kind}"] = image
        files[f"{FOLDER}/{name}.txt"] = f"{plate.caption().strip()}\n".encode()
        files[f"{FOLDER}/{name}.csv"] = to_csv(plate.numbers())
    return files


def figures_zip(analysis: Analysis, kind: str) -> bytes:
    return to_zip(
        {name: partial(bytes, data) for name, data in figure_files(analysis, kind).items()}
    )


def for_print(plate: Plate) -> tuple[go.Figure, float]:
    """The page's figure at a fixed size, and its width in millimetres."""
    figure = go.Figure(plate.draw())
    layout = figure.layout
    names = len(layout.yaxis.ticktext or ())
    crowded = names * SMALLEST_FONT * 1.3 > SQUARE - 100
    mm = TWO_COLUMNS if plate.wide or crowded else ONE_COLUMN
    tallest = PAGE_HEIGHT * PIXELS_PER_MM if mm == TWO_COLUMNS else SQUARE
    layout.update(width=round(mm * PIXELS_PER_MM), height=int(min(layout.height, tallest)))
    if layout.yaxis.scaleanchor and mm == TWO_COLUMNS:
        layout.height = layout.width - 120  # a square fills the width
    is_map = any(trace.type == "heatmap" for trace in figure.data)
    for axis in (*figure.select_xaxes(), *figure.select_yaxes()):
        axis.tickfont.size = max(axis.tickfont.size or style.FONT_SIZE, SMALLEST_FONT)
        if axis.title.text and not is_map and not axis.showline:
            axis.update(style.FRAME)
    return figure, mm
