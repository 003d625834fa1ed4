"""Markers and new samples on the Clusters page."""

from clustagree_core.read.grids.source import Source
from clustagree_core.server.process import REGISTRY
from tests.dashboard.test_pages import visit
from tests.subtypes.cohorts import analysed, patients


def test_new_samples_are_placed_or_refused(tmp_path):
    table, truth = patients(34)
    analysed(table.iloc[:, :30], labels=truth).save(tmp_path)
    token = REGISTRY.create()
    REGISTRY.find(token).load(Source.from_path(tmp_path / "analysis.clustagree"))
    assert "effect" in visit("clusters.py", token, "Markers").dataframe[0].value
    page = visit("clusters.py", token, "New samples")

    def give(new):
        page.file_uploader[-1].set_value(("new.csv", new.to_csv().encode(), "text/csv")).run()

    give(table.iloc[:, 30:])
    page.selectbox[0].set_value("subtype").run()
    assert page.dataframe[-1].value["cluster"].tolist() == truth[30:].tolist()
    give(2 ** table.iloc[:, 30:])
    assert "another scale" in page.error[0].value
