"""Steps that the scenarios share."""

import re
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser

from clustagree_core.api import open_study
from clustagree_core.pipeline.saved.write import to_saved
from clustagree_core.studies.simulated_data import simulate
from tests.dashboard.browser import Visitor

UNDER_WAY = re.compile(r"copies: [1-9][\d,]* of")
Row = dict[str, object]


def set_up(folder: Path, name: str, genes: int = 443, **options: Any) -> Path:
    """An analysis that is yet to be run, whose genes all carry `name`."""
    table = simulate(seed=genes)[:genes].rename(index=lambda gene: f"{name}-{gene}")
    path = folder / f"{name}.clustagree"
    path.write_bytes(to_saved(open_study(table, k=7, **options)))
    return path


def arrive(browser: Browser, port: int, file: Path) -> Visitor:
    visitor = Visitor(browser, f"http://127.0.0.1:{port}")
    visitor.open("data")
    load(visitor, file)
    return visitor


def load(visitor: Visitor, file: Path) -> None:
    visitor.upload("Expression table", file)
    visitor.go("Run")
