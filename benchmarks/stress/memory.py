"""200 visits to one server. Each uploads new data; one in 20 runs it and leaves its tab open."""

from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.stress.visiting import Row
from clustagree_core.studies.simulated_data import simulate
from tests.dashboard.browser import Visitor
from tests.dashboard.launched import IMPATIENT, serving

BUDGET_GB = 0.05


def rows(browser: Browser, folder: Path) -> Iterator[Row]:
    with serving(folder, "--memory-gb", BUDGET_GB, python=IMPATIENT) as (port, server):
        visitor, table = Visitor(browser, f"http://127.0.0.1:{port}"), folder / "visit.csv"
        for visit in range(1, 201):
            simulate(n_times=300, seed=visit).to_csv(table)
            visitor.page = visitor.context.new_page()
            visitor.open("data")
            visitor.upload("Expression table", table)
            visitor.sees("443 of 443 genes are ready")
            if visit % 20 == 1:
                visitor.go("Run")
                visitor.fill("Runs", 200)
                visitor.click("Start")
                visitor.sees("All 200 runs are finished")
                visitor.click("See the verdict")
            else:
                visitor.page.close()
            if visit == 1 or visit % 25 == 0:
                yield {"Visits": visit, "Server, MB": server.process.memory_info().rss / 1e6}
        visitor.context.close()
