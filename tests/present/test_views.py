from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest

from clustagree_core import assess
from clustagree_core.api import open_study
from clustagree_core.pipeline.clustering import Clustering
from clustagree_core.present import overviews
from clustagree_core.present.differences import split_sentences
from clustagree_core.present.figures.cluster_heatmap import cluster_heatmap
from clustagree_core.present.figures.consensus import consensus_map
from clustagree_core.present.figures.features import FeatureAxis
from clustagree_core.present.figures.flows import flow_diagram
from clustagree_core.present.figures.profiles import (
    cluster_profiles,
    list_profiles,
    reference_profiles,
    robust_profiles,
)
from clustagree_core.present.robust_clusters import robust_items, robust_table
from clustagree_core.present.tables import cross_table
from clustagree_core.server.examples import EXAMPLES
from clustagree_core.server.process import REGISTRY
from tests.core.datasets import distinct_patterns, frame, waves
from tests.dashboard.test_pages import visit, workspace_with


def test_each_fate_of_a_cluster_is_put_in_words():
    fates = ["a" * 10, "a" * 10, "b" * 6 + "c" * 4, "d" * 7 + "efg", "hijklmnopq", "r" * 9 + "s"]
    table = frame(distinct_patterns(70, 10, 7, noise=0.05)[0])
    labels = assess(table, 7, runs=19, workers=1).reference.labels
    classes = np.full(70, "", object)
    for cluster, fate in enumerate(fates):
        classes[labels == cluster] = list(fate)
    analysis = assess(table.assign(mine=classes), 7, labels="mine", runs=19, workers=1)
    assert split_sentences(analysis, "mine") == [
        "Clusters 1 and 2 merge under mine: 20 of their 20 labelled genes share “a”.",
        "Cluster 3 splits in two under mine: of 10 labelled genes, 6 go to “b” and 4 go to “c”.",
        "Cluster 4 loses 3 of its 10 labelled genes under mine.",
        "Cluster 5 scatters under mine: of 10 labelled genes, the largest part has 1.",
        "Cluster 6 stays largely intact under mine (9 of 10 labelled genes).",
        "Cluster 7 has no labels under mine.",
    ]
    assert cross_table(analysis, "mine")["No label"].tolist() == [0] * 6 + [10]
    assert len(flow_diagram(analysis, "mine").layout.yaxis.ticktext) == 6


def test_clusterings_with_nothing_in_common_have_no_robust_cluster():
    table = frame(distinct_patterns(12, 6, 2)[0]).assign(own=list("abcdefghijkl"))
    analysis = assess(table, 2, labels="own", runs=19, workers=1)
    assert robust_table(analysis)["Robust cluster"].tolist() == ["unassigned"]
    assert set(robust_items(analysis)["robust_cluster"]) == {""}


def test_the_strips_line_up_with_the_rows_of_the_heat_map(analysis):
    order = overviews.heatmap_order(analysis)
    cells, strips, status = cluster_heatmap(analysis).data[:3]
    assert (np.diff(analysis.reference.labels[order]) >= 0).all()
    assert np.allclose(cells.z, analysis.prepared.values[order], atol=1e-6)
    for strip, clustering in zip(strips.z.T, analysis.clusterings, strict=True):
        assert np.nan_to_num(strip, nan=-1).tolist() == clustering.labels[order].tolist()
    assert [row[0] for row in status.text] == analysis.status[order].tolist()


def test_names_reach_every_figure_as_plain_text(analysis):
    named = replace(analysis, reference=replace(analysis.reference, cluster_names={0: "<i>$x$"}))
    figures = [
        f(named) for f in (reference_profiles, robust_profiles, cluster_heatmap, consensus_map)
    ]
    for figure in (*figures, flow_diagram(named, "known"), list_profiles(named, np.arange(20))):
        text = str(figure.to_dict())
        assert "&lt;i&gt;&#36;x&#36;" in text
        assert "<i>" not in text


@pytest.mark.parametrize("example", EXAMPLES[1:], ids=lambda example: example.file)
def test_every_view_opens_and_the_controls_reach_the_settings(example):
    token = workspace_with(example, run=True)
    workspace = REGISTRY.find(token)

    app = visit("clusters.py", token)
    app.text_input[1].set_value("=1+1")
    next(button for button in app.button if button.label == "Use these names").click().run()
    assert workspace.study.settings.cluster_names == {1: "=1+1"}
    assert app.dataframe[0].value["Cluster"][1] == "2 (=1+1)"
    app.multiselect[0].set_value([1])
    app.text_area[0].set_value(item := workspace.study.prepared.ids[0])
    next(button for button in app.button if button.label == "Apply").click().run()
    assert app.dataframe[0].value["Cluster"][0] == "1 (=1+1)"
    assert workspace.study.settings.highlight == (item,)
    for figure in app.button_group(key="cluster figure").options:
        assert not app.button_group(key="cluster figure").set_value(figure).run().exception

    app = visit("agreement.py", token, "Differences")
    for detail in app.button_group(key="difference").options:
        assert not app.button_group(key="difference").set_value(detail).run().exception
    app = visit("clusters.py", token, "Robust clusters")
    assert not app.button_group(key="share").set_value(2 / 3).run().exception
    assert workspace.study.settings.share == 2 / 3

    app = visit("genes.py", token)
    app.text_area[0].set_value("\n".join(workspace.study.prepared.ids[:3]))
    next(button for button in app.button if button.label == "Show them together").click().run()
    assert not app.exception
    assert (len(app.dataframe[0].value), app.subheader[0].value) == (3, "Together")


@pytest.mark.parametrize("lone", [[], ["b", "c", "z"]])
def test_profiles_break_between_time_courses_and_hide_no_lone_column(lone):
    names = [f"{course}_{hour}h" for course in "amn" for hour in (0, 1, 4)] + lone
    prepared = open_study(frame(waves(30, len(names), 2)[0], names), k=2, columns=names).prepared
    x = FeatureAxis.of(prepared).line(np.ones(len(names)))["x"]
    stretches = [len(list(points)) for gap, points in groupby(np.isnan(x)) if not gap]
    assert stretches == ([8, 4] if lone else [3, 3, 3])
    one_cluster = Clustering(name="", title="", labels=np.zeros(30, int))
    ticks = cluster_profiles(prepared, one_cluster).layout.xaxis.ticktext
    assert ticks == (("a", "m", "n") if lone else ("0", "1", "4"))
