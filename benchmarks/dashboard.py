"""From a click to a finished page in Chromium, on the paper's genes and on a whole genome."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pandas as pd
import psutil

from benchmarks.datasets import simulated, sporulation
from benchmarks.measure import print_table
from clustagree_core.api import open_study
from clustagree_core.pipeline.saved.write import to_saved
from clustagree_core.progress import Progress
from tests.dashboard.browser import Visitor, chromium, dashboard

PAGES = ("Histograms", "Flagged genes", "Clusters", "Export", "Upload", "Methods", "Run")
_COUNT_SCRIPT_RUNS = """() => {
    const app = document.querySelector('[data-test-script-state]');
    window.finished = 0;
    new MutationObserver(() => window.finished += app.dataset.testScriptState == 'notRunning')
        .observe(app, {attributeFilter: ['data-test-script-state']});
}"""
_DRAWN = """before => window.finished > before
    && document.querySelector('[data-test-script-state=notRunning]')
    && [...document.querySelectorAll('[data-testid=stPlotlyChart]')]
        .every(c => c.querySelector('.main-svg'))"""


def answer_seconds(visitor: Visitor, act: Callable[[], object]) -> float:
    before, start = visitor.page.evaluate("window.finished"), time.perf_counter()
    act()
    visitor.page.wait_for_function(_DRAWN, arg=before)
    seconds = time.perf_counter() - start
    visitor.settle()
    return seconds


def measure(visitor: Visitor, saved: Path) -> dict[str, float]:
    page, timing = visitor.page, partial(answer_seconds, visitor)
    visitor.open("data")
    page.evaluate(_COUNT_SCRIPT_RUNS)
    start = time.perf_counter()
    visitor.upload("Expression table", saved)
    visitor.go("Histograms")
    visitor.sees("All the numbers")
    found = {"Upload a saved analysis, to the verdict": time.perf_counter() - start}

    def go(title: str) -> float:
        return timing(visitor.menu_entry(title).click)

    rounds = [{title: go(title) for title in (*PAGES[1:], PAGES[0])} for _ in range(3)]
    for title in PAGES:
        found[f"Open {title}"] = median(each[title] for each in rounds)
    found["The slowest first visit"] = max(rounds[0].values())
    for title, view in (("Histograms", None), ("Flagged genes", "Overview")):
        visitor.go(title, view)
        clicks = [timing(visitor.button(alpha).click) for alpha in ("0.01", "0.1", "0.05")]
        found[f"Change alpha on {title}"] = median(clicks)
    visitor.view("List")
    table = page.get_by_test_id("stDataFrame").first
    clicks_on_names = (
        partial(table.click, position={"x": 40, "y": 49 + 28 * row}) for row in (1, 2, 3)
    )
    found["Select a gene"] = median(map(timing, clicks_on_names))
    return found


def save(table: pd.DataFrame, k: int, path: Path) -> Path:
    study = open_study(table, k=k, labels="truth", compare="clara", runs=10_000)
    study.run(Progress())
    path.write_bytes(to_saved(study))
    return path


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        files = [
            save(sporulation(477), 7, folder / "warm-up.clustagree"),
            save(sporulation(477), 7, folder / "small.clustagree"),
            save(simulated(20_000, 12, 12), 12, folder / "large.clustagree"),
        ]
        with dashboard(folder) as (address, server), chromium() as browser:
            _, small, large = (measure(Visitor(browser, address), file) for file in files)
            memory = psutil.Process(server.pid).memory_info().rss / 1e9
    rows = (
        {
            "Action": action,
            "477 genes": a,
            "20,000 genes": large[action],
            "Ratio": f"{large[action] / a:.1f}×",
        }
        for action, a in small.items()
    )
    print_table(f"Pages with 10,000 runs (seconds; the server then holds {memory:.2f} GB)", rows)
