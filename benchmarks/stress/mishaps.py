"""What can go wrong under a visitor's hands, and how soon the server has dealt with it."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, expect

from benchmarks.measure import timed
from benchmarks.stress.visiting import UNDER_WAY, Row, arrive, set_up
from tests.dashboard.browser import Visitor
from tests.dashboard.launched import listening, serving, workers_of


def rows(browser: Browser, folder: Path) -> Iterator[Row]:
    average = set_up(folder, "average", reference="average", runs=200_000)
    slow = set_up(folder, "slow", compare="divisive", runs=100)
    kmeans = set_up(folder, "kmeans", starts=200, runs=200_000)
    with serving(folder) as (port, server):
        visitor = arrive(browser, port, average)
        visitor.button("Start").dblclick()
        visitor.sees(UNDER_WAY)
        kill = workers_of(server.process)[0].kill
        yield _answer("A killed worker", kill, visitor, "A worker process was ended")
        visitor.sees("runs are finished and kept")
        visitor.click("Add")

        tab = Visitor(browser, visitor.address)
        tab.open(f"methods?{visitor.page.url.partition('?')[2]}")
        visitor.sees(UNDER_WAY)
        field = tab.page.get_by_role("spinbutton", name="Number of clusters (K)").first
        field.fill("4")
        yield _answer("K changed in a second tab", partial(field.press, "Enter"), visitor)
        assert "kept" not in visitor.page.get_by_test_id("stMain").inner_text()
        tab.fill("Number of clusters (K)", 7)
        tab.go("Run")
        tab.sees("runs are finished and kept")

        other = arrive(browser, port, slow)
        other.click("Start")
        other.sees("Clustering the data")
        time.sleep(2)
        yield _answer("Stop in a divisive clustering", other.button("Stop").click, other)

        other.click("Start")
        other.sees("Clustering the data")
        time.sleep(2)
        yield _row("Ctrl-C of the server in a divisive clustering", lambda: server.end("Ctrl-C"))
    assert "Traceback" not in server.output, server.output
    assert not listening(port)
    for each in (visitor, tab, other):
        each.context.close()

    for how, file in (("SIGTERM", kmeans), ("SIGKILL", average)):
        with serving(folder) as (port, server):
            last = arrive(browser, port, file)
            last.click("Start")
            last.sees(UNDER_WAY)
            yield _row(f"{how} of the server in {file.stem} runs", partial(server.end, how))
            last.context.close()
        assert "Traceback" not in server.output, server.output


def _answer(what: str, act: Callable[[], object], visitor: Visitor, text: str = "Start") -> Row:
    main = visitor.page.get_by_test_id("stMain")
    return _row(what, lambda: (act(), expect(main).to_contain_text(text)))


def _row(what: str, act: Callable[[], object]) -> Row:
    return {"Mishap": what, "Seconds until dealt with": timed(act)[0]}
