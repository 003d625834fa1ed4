"""What a newcomer comes to do, from start to finish, along the buttons that the pages offer."""

import re

import pandas as pd
from playwright.sync_api import expect

GOLUBS_FILTER = {"Floor": 100, "Ceiling": 16000, "Minimum fold": 5, "Minimum range": 500}


def run_and_see_the_verdict(visitor, runs):
    visitor.click("Go on to the run")
    visitor.fill("Runs", runs)
    visitor.click("Start")
    visitor.sees(f"All {runs} runs are finished")
    visitor.click("See the verdict")


def test_a_demo_reaches_a_verdict_and_a_flagged_gene_in_two_clicks(visitor):
    visitor.open()
    visitor.click("Show me an example")
    visitor.sees(
        "693 of 785 genes match between PAM and k-means, and 20 are flagged as moved. Agree"
    )
    visitor.sees("Disagree: the rest is more than added noise would change")
    visitor.click("See which genes to distrust")
    visitor.sees("PAM moves it to its cluster")

    visitor.page.set_viewport_size({"width": 1366, "height": 768})
    expect(visitor.page.locator(".xtitle").first).to_be_in_viewport()

    gene = visitor.page.get_by_role("heading", level=3).first.inner_text().strip()
    visitor.page.reload()
    visitor.sees(f"Most doubtful: {gene},")
    visitor.sees(f"Local agreement of {gene}")
    genes = pd.read_csv(visitor.download("All genes"), index_col="id")
    assert genes.loc[gene, "status"] == "unstable"


def test_counts_go_from_upload_through_three_unlike_methods_to_the_report(
    visitor, shared_data, tmp_path
):
    methods = ("Ward", "Spectral", "Gaussian mixture")
    visitor.open()
    visitor.click("Load my data")
    visitor.upload("Expression table", shared_data / "leong2014_fission_counts.csv")
    visitor.sees("4,061 of 7,039 genes are ready")
    visitor.sees("Took the values to be read counts")
    visitor.sees("Check 'wt_15_r1'")

    visitor.click("Choose the methods")
    visitor.view("Choose K")
    visitor.sees("does not single out a number of clusters")
    visitor.fill("Number of clusters (K)", 4)
    visitor.view("Choose methods")
    for method in methods:
        visitor.choose("Methods to compare", method)
    run_and_see_the_verdict(visitor, 200)
    visitor.sees("4,061 genes · 4 clusters by k-means · 200 runs")
    verdicts = visitor.page.get_by_test_id("stAlert").all_inner_texts()
    assert len(verdicts) == 4
    for method, verdict in zip(("PAM", *methods), verdicts, strict=True):
        assert re.match(rf"\S+ of 4,061 genes match between {method} .* (Agree|Disagree):", verdict)

    visitor.go("Export")
    report = tmp_path / "report.html"
    report.write_bytes(visitor.download("Report").read_bytes())
    visitor.page.goto(report.as_uri())
    reported = visitor.page.locator("p.verdict").all_inner_texts()[1:]
    assert [text.split() for text in reported] == [text.split() for text in verdicts]
    assert visitor.page.locator("figure.figure .plot-container").count() == 9


def test_golubs_ambiguous_patients_are_found(visitor, shared_data):
    visitor.open("data")
    visitor.upload("Expression table", shared_data / "formats/all_aml_train.gct")
    visitor.click(re.compile("^samples$"))
    visitor.sees("38 of 38 samples are ready")
    for label, value in GOLUBS_FILTER.items():
        visitor.fill(label, value)
    visitor.go("Methods")
    visitor.click("Add classes from a file")
    visitor.upload("Label file", shared_data / "formats/all_aml_train.cls")
    visitor.page.keyboard.press("Escape")
    run_and_see_the_verdict(visitor, 300)
    visitor.sees("36 of 38 samples match")
    visitor.sees("Placed differently: ALL_14749_B-cell, ALL_7092_B-cell.")

    visitor.click("See which samples to distrust")
    visitor.sees("Of 38 samples, 34 are core")
    told = re.search(r"Ambiguous: (.*)\.", visitor.page.get_by_test_id("stMain").inner_text())
    assert set(told[1].split(", ")) > {"ALL_14749_B-cell", "ALL_7092_B-cell", "ALL_16415_T-cell"}
