"""Plotly figures as image files of a given width, drawn by an installed browser with no network."""

import asyncio
import io
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import plotly.graph_objects as go
from choreographer.browsers import Chromium
from kaleido import Kaleido, PageGenerator
from PIL import Image

from clustagree_core.errors import InputError

PNG_DPI = 600
_MM_PER_INCH, _PIXELS_PER_INCH = 25.4, 96
# A browser calls home even when its page asks for nothing.
OFFLINE = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
)


class _OfflineBrowser(Chromium):
    def get_cli(self) -> Sequence[str]:
        return [*super().get_cli(), *OFFLINE]


class _Page(PageGenerator):
    # Kaleido's own margins would shrink a PDF's figure and cut off its last line.
    header = PageGenerator.header + "<style>@page { margin: 0 } img { display: block }</style>"


def find_browser() -> str:
    path = os.environ.get("BROWSER_PATH") or Chromium.find_browser(skip_local=False)
    if not path or not Path(path).is_file():
        raise InputError(
            "Figure files are drawn by Chrome, Chromium or Edge, and none was found. Install one, "
            "or set BROWSER_PATH to its program. The report has the figures without it."
        )
    return path


def render(figures: Sequence[tuple[go.Figure, float]], kind: str) -> list[bytes]:
    """Each figure, which must have a width and a height, scaled to its width in millimetres."""
    browser = find_browser()
    with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already has an event loop
        try:
            return thread.submit(asyncio.run, _render(figures, kind, browser)).result()
        except Exception as error:  # Kaleido's failures share no class
            raise InputError(
                f"{browser} could not draw the figures ({type(error).__name__}). Set BROWSER_PATH "
                "to another Chrome, Chromium or Edge. The report has the figures without it."
            ) from error


async def _render(figures: Sequence[tuple[go.Figure, float]], kind: str, path: str) -> list[bytes]:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom Chromium has no sandbox
    dpi, files = PNG_DPI if kind == "png" else _PIXELS_PER_INCH, []
    async with Kaleido(
        path=path,
        browser_cls=_OfflineBrowser,
        page_generator=_Page(mathjax=False),
        enable_sandbox=not is_root,
    ) as kaleido:
        for figure, mm in figures:
            width, height = figure.layout.width, figure.layout.height
            scale = 1 if kind == "svg" else mm / _MM_PER_INCH * dpi / width
            options = {"format": kind, "width": width, "height": height, "scale": scale}
            data = await kaleido.calc_fig(figure, options)
            if kind == "svg":
                data = _svg_sized(data, mm, mm * height / width)
            files.append(_png_sized(data) if kind == "png" else data)
    return files


def _svg_sized(svg: bytes, width: float, height: float) -> bytes:
    size = f'width="{width:g}mm" height="{height:.2f}mm"'.encode()
    return re.sub(rb'width="[\d.]+" height="[\d.]+"', size, svg, count=1)


def _png_sized(png: bytes) -> bytes:
    file = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").save(file, "png", dpi=(PNG_DPI, PNG_DPI))
    return file.getvalue()
