import pytest

from clustagree_core import assess
from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.interpret.enrichment.set_kinds import FUNCTION, kind_of


@pytest.fixture(scope="module")
def sporulation(shared_data):
    return assess(
        shared_data / "chu1998_sporulation_477.csv",
        k=7,
        runs=100,
        workers=1,
        gene_sets=shared_data / "yeast_go_slim.gmt",
        descriptions=shared_data / "yeast_genes_sgd.csv",
    )


def test_the_middle_genes_are_enriched_for_sporulation_and_the_wall(sporulation):
    items, significant = sporulation.items, find_functions(sporulation).significant
    middle = items.cluster[items.temporal_class == "Middle"].mode()[0]
    terms = set(significant.set[significant.cluster == middle])
    assert {
        "sporulation (GO:0043934)",
        "cell wall organization or biogenesis (GO:0071554)",
    } <= terms


def test_no_process_or_activity_of_the_ontology_is_taken_for_a_location(shared_data):
    lines = [
        line.split("\t") for line in (shared_data / "yeast_go_slim.gmt").read_text().splitlines()
    ]
    aspects = {aspect for name, aspect, *_ in lines if kind_of(name) != FUNCTION}
    assert aspects == {"cellular_component"}
