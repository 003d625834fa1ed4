from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, fisher_exact

from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.interpret.enrichment.set_kinds import kind_of
from clustagree_core.present.figures.enrichment import enrichment_figure
from clustagree_core.present.terms import enrichment_legend
from tests.function.planted import SETS, functions_of, genes, sentences_of, study_of, table

COUNTS = ["cluster", "set", "overlap", "cluster_size", "set_size", "background_size"]


@pytest.mark.parametrize("enrich", ["all", "core"])
@pytest.mark.parametrize("background", ["analysed", "table", "annotated"])
def test_every_number_equals_fishers_test_on_python_sets(enrich, background):
    ids = list(genes(60))
    ids[1], ids[45] = "g0", "g2"  # one repeated within a cluster, and one across two
    frame = table(ids)
    frame.iloc[[5, 25]] = 1.0  # flat, so set aside
    analysis = study_of(frame, enrich=enrich, background=background).analysis()
    analysis = replace(analysis, fits=np.arange(58) % 4 > 0)
    items = analysis.analysed_items
    annotated = {g for name in SETS if name != "biological_process" for g in SETS[name]}
    pool = {"analysed": set(items.id), "table": set(ids), "annotated": set(items.id) & annotated}
    pool, expected = pool[background], []
    tested = items[items.status == "core"] if enrich == "core" else items
    for cluster, rows in tested.groupby("cluster"):
        own = set(rows.id) & pool
        for name in list(SETS)[:-1]:
            if members := set(SETS[name]) & pool:
                both = own & members
                cells = (
                    [len(both), len(own - both)],
                    [len(members - own), len(pool - own - members)],
                )
                p = fisher_exact(cells, alternative="greater").pvalue
                fold = len(both) / len(own) / (len(members) / len(pool))
                sizes = map(len, (both, own, members, pool))
                expected.append([cluster, name, *sizes, fold, p, both])
    expected = pd.DataFrame(expected, columns=[*COUNTS, "fold", "p_value", "genes"])
    expected["adjusted_p"] = false_discovery_control(expected.p_value)
    expected = expected[expected.overlap > 0].sort_values(COUNTS)

    found = find_functions(analysis).enrichment.sort_values(COUNTS)
    assert found[COUNTS].to_numpy().tolist() == expected[COUNTS].to_numpy().tolist()
    assert [set(names.split(", ")) for names in found.genes] == expected.genes.tolist()
    for column in ("fold", "p_value", "adjusted_p"):
        np.testing.assert_allclose(found[column], expected[column], rtol=1e-10)


def test_a_cluster_equal_to_its_background_has_nothing_significant():
    analysis = study_of(sets={"a": genes(20), "b": genes(8)}, background="annotated").analysis()
    found = find_functions(analysis)
    assert found.enrichment.cluster_size.tolist() == found.enrichment.background_size.tolist()
    assert found.enrichment.p_value.tolist() == [1, 1]
    assert found.significant.empty
    assert "No cluster is enriched" in sentences_of(analysis).finding
    assert (enrichment_figure(analysis), enrichment_legend(analysis)) == (None, "")


def test_genes_with_nothing_or_only_a_location_or_a_root_term_get_their_clusters_function():
    analysis = study_of(names=["1=dawn"]).analysis()
    found = find_functions(analysis)
    suggested = found.suggestions.set_index("id")
    expected = dict.fromkeys(genes(15, 20), "early work") | {"g58": "late work"}
    assert suggested.hypothesis.to_dict() == expected
    assert set(suggested.index[suggested.known_location != ""]) == {"g15", "g16"}
    assert suggested.cluster_name["g15"] == "dawn"
    record = suggested.loc["g15", ["hit_rate", "hits", "hidden_genes", "chance_rate"]]
    assert record.tolist() == [1, 15, 15, 16 / 54]
    assert "cover 58 of the 60 analysed genes" in sentences_of(analysis).matching
    assert "hypothesis" in sentences_of(analysis).suggesting


def test_only_core_genes_get_suggestions():
    analysis = study_of().analysis()
    found = find_functions(replace(analysis, fits=np.arange(60) != 19))
    assert set(found.suggestions.id) == {*genes(15, 19), "g58"}
    coreless = replace(
        analysis, fits=np.zeros(60, bool), settings=analysis.settings.changed(enrich="core")
    )
    assert "No cluster has core genes" in sentences_of(coreless).finding
    assert "no gene is core" in sentences_of(coreless).suggesting


def test_the_column_that_matches_best_names_the_genes():
    symbols = ["", "G2 /// G9", *genes(2, 60, prefix="G")]
    analysis = study_of(table(genes(60, prefix="probe"), group="g3", symbol=symbols)).analysis()
    found = find_functions(analysis)
    assert "by the column 'symbol'" in sentences_of(analysis).matching
    first = found.significant.set_index("set").loc["early work"]
    assert (first.overlap, first.cluster_size, first.background_size) == (13, 19, 59)
    assert "probe0" in set(found.suggestions.id)


def test_ensembl_versions_are_ignored():
    ids = genes(10**10, 10**10 + 60, prefix="ENSG")
    assert functions_of(table([f"{id_}.7" for id_ in ids]), {"a": ids[:9]}).n_matched == 9


@pytest.mark.parametrize(("heading", "n_matched"), [("length", 0), ("EntrezID", 9)])
def test_numbers_name_genes_only_under_a_heading_that_says_so(heading, n_matched):
    numbers = genes(1000, 1060, prefix="")
    described = pd.DataFrame({"gene": genes(60), heading: numbers})
    assert functions_of(sets={"a": numbers[:9]}, descriptions=described).n_matched == n_matched


def test_sets_that_match_nothing_say_why():
    analysis = study_of(sets={"a": ("TP53", "MYC")}).analysis()
    found = find_functions(analysis)
    [sentence] = sentences_of(analysis).results
    assert "'TP53', 'MYC' where the table has 'g0', 'g1'" in sentence
    assert len(found.enrichment) == len(found.suggestions) == 0
    filtered = study_of(sets={"a": ("g0",)}, genes=genes(1, 60)).analysis()
    assert "set aside" in sentences_of(filtered).matching


def test_there_is_no_result_without_sets_or_for_samples():
    assert functions_of(sets=None) is None
    assert functions_of(items="samples") is None


def test_the_figure_keeps_names_as_text():
    name = "<img src=x onerror=alert(1)> $x$"
    figure = enrichment_figure(study_of(sets={name: genes(15)}, names=[f"1={name}"]).analysis())
    layout = figure.layout
    for text in (layout.xaxis.ticktext[0], *figure.data[0].hovertext, *layout.yaxis.ticktext):
        assert "&lt;img src=x onerror=alert(1)&gt; &#36;x&#36;" in text


KINDS = {
    "placeholder": ["molecular_function (GO:0003674)", "GO:0008150", "Function unknown", "other"],
    "location": ["GOCC_NUCLEUS", "mitochondrial inner membrane", "GO:0005829 cytosol"],
    "function": ["nuclear transport", "GOBP_MEMBRANE_FUSION", "ribosome", "GO:0006412", "細胞"],
}


@pytest.mark.parametrize("kind", KINDS)
def test_kinds_of_set(kind):
    assert {kind_of(name) for name in KINDS[kind]} == {kind}
