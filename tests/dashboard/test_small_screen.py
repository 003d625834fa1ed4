"""What only a browser shows, at 1366 x 768: places, clicks in a table, and second tabs."""

import zipfile

import pytest
from playwright.sync_api import expect

from clustagree_core.server.examples import FOLDER

PRIMARY = "[data-testid=stMain] button[kind=primary]"


@pytest.fixture
def visitor(new_visitor):
    visitor = new_visitor()
    visitor.page.set_viewport_size({"width": 1366, "height": 768})
    return visitor


def open_example(visitor):
    visitor.open()
    visitor.click("Show me an example")
    visitor.sees("match between PAM and k-means")


def needs_sideways_scroll(visitor):
    scroller = visitor.page.locator(".dvn-scroller").first
    return scroller.evaluate("grid => grid.scrollWidth > grid.clientWidth")


def test_one_button_in_one_place_leads_from_an_upload_to_the_flagged_genes(visitor, tmp_path):
    lines = (FOLDER / "simulation.csv").read_text().splitlines()
    lines[1] = "2-Sep," + lines[1].partition(",")[2]
    lines[2] = "a_name_" * 9 + "," + lines[2].partition(",")[2]
    (table := tmp_path / "damaged.csv").write_text("\n".join([*lines, lines[3][:30]]))
    visitor.open("data")
    visitor.upload("Expression table", table)
    corners = set()
    for answer in (
        "genes are ready",
        "will be judged",
        "Each run",
        "runs are finished",
        "match between",
        "are core",
    ):
        expect(visitor.page.get_by_text(answer).first).to_be_in_viewport(ratio=1)
        visitor.settle()
        box = visitor.page.locator(PRIMARY).bounding_box()
        corners.add((round(box["x"] + box["width"]), round(box["y"])))
        if answer != "are core":
            visitor.page.locator(PRIMARY).click()
    assert len(corners) == 1
    assert not needs_sideways_scroll(visitor)


def test_a_clicked_gene_stays_open_while_it_is_listed(visitor):
    def click_row(row):
        table.click(position={"x": 40, "y": 49 + 28 * row})
        visitor.settle()

    open_example(visitor)
    visitor.go("Flagged genes")
    table, opened = visitor.page.get_by_test_id("stDataFrame").first, visitor.page.locator("h3")
    assert not needs_sideways_scroll(visitor)
    visitor.fill("Search", "YGR2")
    click_row(1)
    gene = visitor.page.get_by_test_id("glide-cell-0-1").first.text_content()
    expect(opened).to_have_text(gene)
    visitor.fill("Search", "YGR")
    visitor.go("Run")
    visitor.go("Flagged genes")
    expect(visitor.page.get_by_role("textbox", name="Search")).to_have_value("YGR")
    assert visitor.page.get_by_test_id("glide-cell-0-0").first.text_content() != gene
    expect(opened).to_have_text(gene)

    visitor.click("Clear filters")
    table.click(position={"x": 40, "y": 17})  # sorts by name
    expect(visitor.page.get_by_test_id("glide-cell-0-0").first).to_have_text("YAL022C")
    click_row(0)
    expect(opened).to_have_text("YAL022C")


def test_a_menu_link_opens_a_second_tab_whose_changes_reach_the_firsts_download(visitor):
    open_example(visitor)
    visitor.go("Export")
    first = visitor.page
    address = visitor.menu_entry("Clusters").evaluate("link => link.href")
    visitor.page = visitor.context.new_page()
    visitor.page.goto(address)
    visitor.click("Name the clusters")
    visitor.fill("Cluster 1", "early")
    expect(visitor.page.get_by_test_id("glide-cell-0-0").first).to_have_text("1 (early)")
    visitor.page = first
    with zipfile.ZipFile(visitor.download("Everything")) as files:
        assert b"cluster 1 (early)" in files.read("clusters.gmt")
