"""The menu, the gene list, downloads, and what a tab remembers, without a browser."""

import base64
import io
import json

import numpy as np
import pandas as pd
import pytest

from clustagree_core.progress import Progress
from clustagree_core.server.examples import EXAMPLES
from clustagree_core.server.process import REGISTRY
from pages.shared import downloads, tables
from tests.dashboard.test_pages import PAGES, every_view, visit, workspace_with


@pytest.fixture
def token():
    return workspace_with(EXAMPLES[0], run=True)


@pytest.fixture
def offered(monkeypatch):
    """What a click on each table's button would call, by the file's name."""
    builders = {}

    def download(label, build, file_name, **options):
        builders[file_name] = lambda: pd.read_csv(io.BytesIO(build()), keep_default_na=False)
        downloads.download(label, build, file_name, **options)

    monkeypatch.setattr(tables, "download", download)
    return builders


def said(app):
    return " ".join(text.value for text in (*app.caption, *app.markdown))


def come_back(app, page):
    return app.switch_page("pages/run.py").run().switch_page(f"pages/{page}").run()


def test_the_menu_follows_the_work(token):
    assert [link.label for link in visit("home.py", token).sidebar.page_link] == [
        *("Home", "Upload", "Methods", "Run", "Histograms", "Flagged genes"),
        *("Clusters", "Function", "Export"),
    ]


def test_a_view_computes_nothing_until_it_is_opened(token):
    workspace = REGISTRY.find(token)
    for page in ("methods.py", "agreement.py", "clusters.py"):
        visit(page, token)
    stages = {str(stage).split()[0] for stage, kept in workspace.cache._stages.items() if kept}
    assert not stages & {"sweep", "robustness", "projection"}
    assert not workspace.jobs


def test_the_list_holds_every_gene_so_that_sorting_covers_all(token):
    listed = visit("genes.py", token).dataframe[0].value.set_index("Id")
    items = REGISTRY.find(token).study.analysis().analysed_items.set_index("id")
    assert sorted(listed.index) == sorted(items.index)
    assert listed["Stability"].max() == items["stability"].round(2).max() == 1
    by_pam = listed.index[listed["Moved by"].str.contains("PAM")]
    assert set(by_pam) == set(items.index[items["pam.flag"] == "moved"])


def test_filters_are_named_and_a_hidden_gene_is_not_called_absent(token):
    app = visit("genes.py", token)
    gene = app.dataframe[0].value.query("Status == 'core'")["Id"].iloc[0]
    app.checkbox(key="moved_only").check()
    app.text_input(key="text").set_value(gene).run()
    assert f"0 of 785 genes: matching '{gene}'; moved." in said(app)
    assert "finds 1 gene, hidden by the other filters" in said(app)
    assert "Not in the table" not in said(app)
    assert "Not in the table: XYZ" in said(app.text_input(key="text").set_value("XYZ").run())
    next(button for button in app.button if button.label == "Clear filters").click().run()
    assert len(app.dataframe[0].value) == 785


def test_filters_views_and_sliders_outlast_a_change_of_page(token):
    app = visit("genes.py", token)
    app.text_input(key="text").set_value("YGR")
    before = app.multiselect(key="clusters").set_value([4]).run().dataframe[0].value
    assert 0 < len(before) < 50
    assert come_back(app, "genes.py").dataframe[0].value.equals(before)
    app = come_back(visit("clusters.py", token, "Pictures"), "clusters.py")
    assert app.button_group(key="clusters view").value == "Pictures"
    app = visit("simulation.py", token).slider(key="Time points").set_value(7).run()
    assert come_back(app, "simulation.py").slider(key="Time points").value == 7


def test_the_button_to_the_verdict_leads_there_whatever_view_was_left_open(token):
    app = visit("agreement.py", token, "Differences").switch_page("pages/run.py").run()
    next(button for button in app.button if button.label == "See the verdict").click().run()
    assert "match between PAM and k-means" in app.success[0].value


def test_a_filter_on_what_has_gone_is_dropped(token):
    app, workspace = visit("genes.py", token), REGISTRY.find(token)
    app.multiselect(key="clusters").set_value([4])
    app.selectbox(key="fails").set_value("pam").run().switch_page("pages/run.py").run()
    workspace.change(k=3, compare=["ward"])
    workspace.study.run(Progress())
    app.switch_page("pages/genes.py").run()
    assert not app.exception
    assert len(app.dataframe[0].value) == 785


def test_too_few_runs_for_alpha_are_explained_beside_its_control():
    token = workspace_with(EXAMPLES[0], run=False)
    REGISTRY.find(token).study.changed(runs=22).run(Progress())
    app = visit("agreement.py", token).button_group(key="alpha").set_value(0.01).run()
    assert "0.01 needs at least 99 runs, and you have 22" in app.info[0].value
    assert "22 of the 120 runs" in said(app.button_group(key="alpha").set_value(0.05).run())


def test_every_table_has_a_download_of_the_columns_shown(token, offered):
    for page in PAGES:
        for app in every_view(page, token):
            files = [build() for build in offered.values()]
            for table in app.dataframe:
                config = json.loads(table.proto.columns)
                shown = [name for name in table.value if not config.get(name, {}).get("hidden")]
                assert (shown, len(table.value)) in [(list(file), len(file)) for file in files]
            offered.clear()


def test_a_download_follows_what_another_tab_has_changed(token, offered):
    visit("genes.py", token)
    workspace = REGISTRY.find(token)
    workspace.rename_clusters({0: "early"})
    assert "1 (early)" in set(offered["selected.csv"]()["Cluster"])
    assert "early" in set(offered["items.csv"]()["cluster_name"])
    workspace.change(k=3)  # not run, so the list on screen is the only one
    assert offered["selected.csv"]()["Cluster"].nunique() == 5


@pytest.mark.parametrize("picture", ["PCA", "Neighbour graph"])
def test_the_ambiguous_samples_are_ringed(picture):
    token = workspace_with(EXAMPLES[2], run=True)
    app = visit("clusters.py", token, "Pictures")
    chart = app.button_group(key="picture").set_value(picture).run().get("plotly_chart")[0]
    *clusters, rings = json.loads(chart.proto.spec)["data"]
    names = {
        x: name
        for each in clusters
        if "text" in each
        for x, name in zip(xs(each), each["text"], strict=True)
    }
    ambiguous = REGISTRY.find(token).study.analysis().items.query("status != 'core'")["id"]
    assert rings["name"] == "ambiguous"
    assert {names[x] for x in xs(rings)} == set(ambiguous)


def xs(trace):
    return np.frombuffer(base64.b64decode(trace["x"]["bdata"]), np.float32).tolist()
