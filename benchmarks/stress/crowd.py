"""Ten browsers on one server: three long jobs, a short one, and six people who only look."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import Browser

from benchmarks.stress.visiting import Row, load, set_up
from tests.dashboard.browser import Visitor
from tests.dashboard.launched import serving

LONG = {"runs": 200_000}
JOBS = [LONG | {"reference": "pam"}, LONG | {"starts": 200}, LONG | {"reference": "spectral"}]


def rows(browser: Browser, folder: Path) -> Iterator[Row]:
    plans = [*JOBS, *[{"runs": 200}] * 7]
    files = [set_up(folder, f"v{n}", 443 - n, **plan) for n, plan in enumerate(plans)]
    with serving(folder) as (port, server):
        visitors = [Visitor(browser, f"http://127.0.0.1:{port}") for _ in files]
        for visitor in visitors:  # together, and while the server is still importing
            visitor.page.goto(f"{visitor.address}/data", wait_until="commit")
        for visitor, file in zip(visitors, files, strict=True):
            load(visitor, file)
        busy, short, looking = visitors[:3], visitors[3], visitors[4:]
        yield _answers("A page, with no job", looking)
        for visitor in busy:
            visitor.button("Start").click()
        for visitor in busy:
            visitor.button("Stop").wait_for()
        for visitor in busy[1:]:  # three live charts would time the browsers, not the server
            visitor.go("Upload")
        start = time.perf_counter()
        short.click("Start")
        short.sees("ahead of yours")
        yield _answers("A page, with four jobs", looking)
        short.sees("All 200 runs are finished")
        yield _row("A short job behind three long ones", [time.perf_counter() - start])
        for visitor in busy:
            visitor.go("Run")
            visitor.click("Stop")
            visitor.sees("runs are finished and kept")
        for n, visitor in enumerate(visitors):
            visitor.go("Upload")
            visitor.sees(f"{443 - n} of {443 - n} genes")
        short.go("Flagged genes")
        genes = pd.read_csv(short.download("All genes"))["id"]
        assert len(genes) == 440
        assert genes.str.startswith("v3-").all()
        for visitor in visitors:
            visitor.context.close()
    assert "Traceback" not in server.output, server.output


def _answers(what: str, visitors: list[Visitor]) -> Row:
    seconds = []
    for title, text in (("Upload", "genes are ready"), ("Run", "Expert settings")):
        for visitor in visitors:
            page, start = visitor.page, time.perf_counter()
            visitor.menu_entry(title).click()
            page.get_by_text(text).wait_for()
            page.wait_for_selector("[data-test-script-state=notRunning]")
            seconds.append(time.perf_counter() - start)
    return _row(what, seconds)


def _row(what: str, seconds: list[float]) -> Row:
    return {"Wait for": what, "Median seconds": median(seconds), "Longest": max(seconds)}
