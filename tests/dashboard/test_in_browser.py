import re

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from clustagree_core import assess
from clustagree_core.server.examples import FOLDER

SIMULATION = FOLDER / "simulation.csv"


def test_from_upload_to_download_with_a_refresh_in_mid_run(visitor):
    visitor.open("data")
    visitor.upload("Expression table", SIMULATION)
    visitor.sees("443 of 443 genes are ready")
    visitor.go("Methods")
    visitor.fill("Number of clusters (K)", 9)
    visitor.choose("Classes that you already have", "true_pattern")
    visitor.click("Go on to the run")
    visitor.unfold("Expert settings")
    visitor.fill("Starts in each run", 200)
    visitor.fill("Runs", 500_000)
    visitor.click("Start")
    visitor.sees(re.compile(r"copies: [\d,]{3,} of 500,000"))

    visitor.page.reload()
    visitor.sees(re.compile(r"copies: [\d,]{3,} of 500,000"))
    visitor.click("Stop")
    visitor.sees("of 500,000 runs are finished and kept")
    visitor.fill("Runs", 100)
    visitor.click("See the verdict")
    visitor.sees("match between true_pattern and k-means")

    visitor.click("See which genes")
    visitor.fill("Search", "gene123")
    visitor.sees("Local agreement of gene123")
    downloaded = pd.read_csv(visitor.download("All genes"))
    options = {"compare": "pam", "labels": "true_pattern", "starts": 200, "runs": 100}
    expected = assess(SIMULATION, k=9, **options).items
    for column in ("id", "cluster", "status", "stability", "threshold", "pam.p_value"):
        pd.testing.assert_series_equal(downloaded[column], expected[column], check_dtype=False)


def test_bad_input_is_explained_and_the_open_analysis_survives(visitor, tmp_path):
    for name, text in {
        "empty.csv": "",
        "typo.csv": "id,a,b,c\n" + "g,1,2,3\n" * 9 + "g9,1,oops,3\n",
        "strangers.csv": "id,class\nx,1\ny,2\n",
    }.items():
        (tmp_path / name).write_text(text)
    visitor.open()
    visitor.click("Show me an example")
    visitor.sees("match between PAM and k-means")

    visitor.go("Upload")
    visitor.unfold("Load other data")
    visitor.upload("Expression table", tmp_path / "empty.csv")
    visitor.sees("empty.csv is empty")
    visitor.upload("Expression table", tmp_path / "typo.csv")
    visitor.sees("'oops'")
    visitor.go("Methods")
    visitor.click("Add classes from a file")
    visitor.upload("Label file", tmp_path / "strangers.csv")
    visitor.sees("None of the names")
    visitor.page.keyboard.press("Escape")

    visitor.go("Histograms")
    visitor.sees("match between PAM and k-means")


def test_the_server_listens_on_loopback_only(address):
    port = int(address.rpartition(":")[2])
    sockets = [s for child in psutil.Process().children() for s in child.net_connections()]
    assert {s.laddr.ip for s in sockets if s.laddr.port == port} == {"127.0.0.1"}


@pytest.mark.parametrize("method", ["PAM", "Spectral"])
def test_a_second_visitor_is_served_while_a_slow_method_runs(new_visitor, method):
    busy, other = new_visitor(), new_visitor()
    busy.open("data")
    busy.click("Yeast cell cycle")
    busy.sees("785 of 800 genes are ready")
    busy.go("Methods")
    busy.choose("Reference method", method)
    busy.go("Run")
    busy.fill("Runs", 100_000)
    busy.click("Start")
    busy.sees(re.compile(r"copies: [1-9][\d,]* of 100,000"))

    other.open("data")
    other.click("Simulated time course")
    other.sees("443 of 443 genes are ready")
    other.go("Run")
    other.click("Start")
    other.sees("1 job ahead of yours")
    busy.click("Stop")
    busy.sees("of 100,000 runs are finished and kept")
    other.sees("All 10,000 runs are finished")


def test_a_control_in_two_views_shows_its_value_on_both(visitor):
    visitor.open("data")
    visitor.click("Yeast cell cycle")
    visitor.sees("785 of 800 genes are ready")
    for view in ("Choose methods", "Choose K", "Choose methods"):
        visitor.go("Methods", view)
        expect(visitor.page.get_by_role("spinbutton", name="Number of clusters")).to_have_value("5")


def test_no_stop_is_offered_that_would_only_end_the_drawing_of_a_page(visitor):
    def never_finish_drawing(socket):
        def relay(data):
            message = ForwardMsg.FromString(data)
            status = message.session_status_changed
            if status.script_is_running or not message.HasField("session_status_changed"):
                socket.send(data)

        socket.connect_to_server().on_message(relay)

    visitor.page.route_web_socket(re.compile("stream"), never_finish_drawing)
    visitor.page.goto(visitor.address)
    streamlits_stop = visitor.page.get_by_test_id("stStatusWidget").locator("button")
    visitor.page.get_by_role("heading", level=1).wait_for()
    expect(streamlits_stop).to_have_text("Stop")
    expect(streamlits_stop).to_be_hidden()


def test_the_server_keeps_no_second_copy_of_an_upload(visitor):
    visitor.open("data")
    visitor.upload("Expression table", SIMULATION)
    visitor.sees("443 of 443 genes are ready")
    metrics = visitor.page.request.get(f"{visitor.address}/_stcore/metrics").text()
    assert "cache_memory_bytes" in metrics
    assert "UploadedFileManager" not in metrics


def test_each_edit_of_the_sample_sheet_counts_at_once_or_is_refused_in_view(visitor):
    def cell(row, across):
        sheet = visitor.page.get_by_test_id("stDataFrame").first
        sheet.scroll_into_view_if_needed()
        box = sheet.bounding_box()
        return box["x"] + across * box["width"], box["y"] + 52 + 35 * row

    visitor.open("data")
    visitor.click("Simulated time course")
    visitor.sees("on 10 values each")
    visitor.view("Sample sheet")
    for row, left in ((1, 9), (2, 8), (1, 9), (3, 8)):
        visitor.page.mouse.click(*cell(row, 0.9))
        visitor.sees(f"{left} samples, with no replicates")
    visitor.page.mouse.click(*cell(0, 0.5))
    # The grid ignores keys until it has selected the cell, some frames after the click.
    expect(visitor.page.get_by_test_id("glide-cell-2-0")).to_be_focused()
    visitor.page.keyboard.press("Enter")
    visitor.page.locator("textarea").fill("late")
    visitor.page.keyboard.press("Enter")
    expect(visitor.page.get_by_test_id("stToast")).to_contain_text("the time 'late'")
    visitor.view("Table")
    visitor.sees("on 8 values each")
