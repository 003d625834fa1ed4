import numpy as np
import pytest
from sklearn.decomposition import PCA

from clustagree_core.api import open_study
from clustagree_core.interpret import pictures
from clustagree_core.methods import parse_method
from clustagree_core.methods.divisive import DIVISIVE
from clustagree_core.methods.spectral import SPECTRAL
from clustagree_core.present.figures import graphs
from clustagree_core.progress import Progress
from clustagree_core.server.examples import EXAMPLES
from tests.core.datasets import blobs, distinct_patterns, frame, with_classes
from tests.dashboard.test_pages import visit, workspace_with

DEFAULT = parse_method("spectral")


@pytest.mark.parametrize(("n", "d"), [(50, 6), (12, 80)])
def test_the_projection_is_scikit_learns(n, d):
    study = open_study(frame(blobs(n, d, 3)[0]), k=3)
    found, expected = pictures.projection(study)(Progress()), PCA(2, svd_solver="full")
    assert np.abs(found.places) == pytest.approx(
        np.abs(expected.fit_transform(study.prepared.values))
    )
    assert found.shares == pytest.approx(expected.explained_variance_ratio_)


def test_the_sorted_eigenvector_jumps_between_two_groups():
    values, truth = distinct_patterns(20, 12, 2)  # too few to fill ten neighbours from one group
    vector = pictures.eigenvector(open_study(frame(values), k=2), DEFAULT)(Progress())
    assert vector.n_pieces == 1
    assert np.flatnonzero(np.diff(truth[vector.items])).tolist() == [9]
    assert np.diff(vector.places[:, 1]).argmax() == 9


def test_of_a_disconnected_graph_the_largest_piece_is_drawn():
    values, truth = distinct_patterns(41, 12, 2, noise=0.1)
    vector = pictures.eigenvector(open_study(frame(values), k=2), DEFAULT)(Progress())
    assert vector.n_pieces == 2
    assert sorted(vector.items) == np.flatnonzero(truth == 0).tolist()


def test_large_data_is_subsampled(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_NODES", 30)
    study = open_study(frame(blobs(100, 6, 2)[0]), k=2)
    assert pictures.network(study, DEFAULT)(Progress()).places.shape == (30, 2)


def test_a_chosen_method_lends_its_settings():
    study = open_study(frame(blobs(30, 6, 2)[0]), k=2, compare=["divisive:neighbors=4"])
    assert pictures.chosen_or_default(study, SPECTRAL, DIVISIVE).options["neighbors"] == 4
    assert pictures.chosen_or_default(study, SPECTRAL) == DEFAULT


def test_names_are_not_read_as_markup():
    table = with_classes(*distinct_patterns(20, 6, 2)).replace("class 0", "<b>%{x}")
    study = open_study(table.rename(index={"g0": "<i>g0"}), k=2, labels="known")
    network = pictures.network(study, DEFAULT)(Progress())
    figure = graphs.network_figure(network, study.compared[0]["known"], study.prepared.ids)
    shown = str([(trace.name, trace.text, trace.hovertemplate) for trace in figure.data])
    assert "&lt;i&gt;g0" in shown
    assert not any(markup in shown for markup in ("<b>", "<i>", "%{x}"))


def test_every_view_opens():
    (samples,) = (example for example in EXAMPLES if example.file == "golub_leukaemia.csv")
    app = visit("clusters.py", workspace_with(samples, run=False), "Pictures")
    for view, charts in {"Neighbour graph": 2, "Second eigenvector": 1, "Modularity": 1}.items():
        app.button_group(key="picture").set_value(view).run()
        assert not app.exception
        assert len(app.get("plotly_chart")) == charts
