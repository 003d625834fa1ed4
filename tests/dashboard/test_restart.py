import os
import re

import pandas as pd
import pytest

from clustagree_core import assess
from clustagree_core.server.examples import FOLDER
from tests.dashboard.browser import Visitor
from tests.dashboard.launched import serving, until


@pytest.mark.skipif(os.name != "posix", reason="uses a process group")
def test_a_killed_server_finishes_the_runs_for_their_browser_alone(browser, tmp_path):
    table, kept = FOLDER / "simulation.csv", tmp_path / "kept"
    with serving(tmp_path) as (port, server):
        owner, other = (Visitor(browser, f"http://127.0.0.1:{port}") for _ in range(2))
        owner.open("data")
        owner.upload("Expression table", table)
        owner.go("Run")
        owner.fill("Runs", 4000)
        owner.fill("Starts in each run", 100)
        owner.click("Start")
        until(lambda: list(kept.glob("*/runs-*")))
        owner.sees(re.compile(r"copies: [\d,]+ of 4,000"))
        address = owner.page.url
        server.end("SIGKILL")

    with serving(tmp_path, port=port):
        owner.page.goto(address)
        owner.sees("All 4,000 runs are finished")
        owner.go("Flagged genes")
        found = pd.read_csv(owner.download("All genes"))
        other.open()
        assert "simulation.csv" not in other.page.get_by_test_id("stMain").inner_text()

        owner.open()
        owner.click("simulation.csv")
        owner.sees("4,000 runs")
        owner.go("Home")
        owner.click("Delete")
        owner.click("for good")
        assert list(kept.iterdir()) == []
        for visitor in (owner, other):
            visitor.context.close()

    expected = assess(table, 6, runs=4000, starts=100).items
    for column in ("cluster", "status", "stability", "pam.p_value"):
        pd.testing.assert_series_equal(found[column], expected[column], check_dtype=False)
