"""Names that look like formulas, HTML, Markdown or TeX, on every page and in the report."""

from tests.export import awkward

IMAGE = awkward.TEXTS[1]
FOUND_MARKUP = """() => [...document.querySelectorAll('[data-testid=stMain] *, figure *, p *')]
    .filter(e => e.matches('img, .katex, a[href*="127.0.0.1:9"]')
        || e.matches('strong, b, tspan[style*=bold]') && ['a', 'note'].includes(e.textContent))
    .map(e => e.outerHTML)"""
FIGURE_TEXT = "() => [...document.querySelectorAll('.main-svg text')].map(e => e.textContent)"


def check(visitor):
    visitor.page.wait_for_timeout(400)
    assert visitor.page.evaluate(FOUND_MARKUP) == []


def check_every_view(visitor, depth=0):
    """The page's views, and those of the first switch within each."""
    check(visitor)
    switch = visitor.page.get_by_test_id("stMain").get_by_test_id("stButtonGroup").nth(depth)
    views = switch.get_by_role("radio")
    for position in reversed(range(views.count())):
        views.nth(position).click()
        visitor.settle()
        if depth == 0 and views.nth(position).inner_text() not in ("Table", "Verdict", "List"):
            check_every_view(visitor, 1)
        check(visitor)


def test_awkward_names_stay_text_on_every_page_and_in_the_report(visitor, tmp_path):
    table, labels, sets = awkward.write_files(tmp_path)
    visitor.open("data")
    visitor.upload("Expression table", table)
    visitor.sees(f"Read {table.name} as")
    visitor.sees("Genes, by where they peak")
    assert {"=1+1", "**a**", "$x$", "a; b"} <= set(visitor.page.evaluate(FIGURE_TEXT))
    check(visitor)
    visitor.go("Methods")
    visitor.fill("Number of clusters (K)", 3)
    visitor.choose("Classes that you already have", "<b>note</b>")
    visitor.click("Add classes from a file")
    visitor.upload("Label file", labels)
    visitor.page.keyboard.press("Escape")
    check_every_view(visitor)
    visitor.go("Run")
    visitor.fill("Runs", 200)
    visitor.click("Start")
    visitor.click("See the verdict")
    visitor.sees(f"Placed differently: =1+1, {IMAGE}.")
    visitor.go("Function")
    visitor.upload("Gene sets", sets)
    for page in ("Upload", "Histograms", "Flagged genes", "Clusters", "Function", "Export"):
        visitor.go(page)
        check_every_view(visitor)

    report = tmp_path / "report.html"
    report.write_bytes(visitor.download("Report").read_bytes())
    visitor.page.goto(report.as_uri())
    figures = visitor.page.locator("figure.figure")
    assert figures.count() == visitor.page.locator("figure.figure .plot-container").count() > 5
    assert f"Placed differently: =1+1, {IMAGE}." in visitor.page.inner_text("body")
    assert IMAGE in visitor.page.evaluate(FIGURE_TEXT)
    check(visitor)
    with visitor.page.expect_download() as saved:
        figures.first.locator(".modebar-btn").first.click(force=True)
    assert saved.value.path().read_text("utf-8").startswith("<svg")
