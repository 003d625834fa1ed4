from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest, false_discovery_control, hypergeom

from benchmarks.suggestions import held_out_suggestions
from clustagree_core.interpret.enrichment import hit_rates
from clustagree_core.interpret.enrichment.functions import find_functions
from tests.function.planted import functions_of, genes, sentences_of, study_of, table

REST = {"rest": genes(20, 60)}


def overlapping_sets(seed):
    """Five for each cluster, so that the three leading ones change from fold to fold."""
    rng, home = np.random.default_rng(seed), np.arange(60) // 20
    sets = {}
    for number in range(15):
        share = np.where(home == number % 3, rng.uniform(0.6, 0.95), 0.05)
        inside = np.flatnonzero(rng.random(60) < share)
        sets[f"work {number}"] = tuple(f"g{gene}" for gene in inside if gene % 20 < 18)
    return sets


def leading_by_loop(sets, clusters, pool):
    tests = [
        (hypergeom.sf(len(own & set(listed) & pool) - 1, *sizes), name, cluster)
        for cluster, own in clusters.items()
        for name, listed in sets.items()
        if all(sizes := (len(pool), len(pool & set(listed)), len(pool & own)))
    ]
    adjusted = false_discovery_control([p for p, *_ in tests])
    significant = sorted(
        (float(f"{p:.9g}"), *rest)
        for (p, *rest), q in zip(tests, adjusted, strict=True)
        if q <= 0.05
    )
    return {
        (cluster, name)
        for cluster in clusters
        for name in [name for _, name, own in significant if own == cluster][:3]
    }


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("enrich", ["all", "core"])
@pytest.mark.parametrize("background", ["analysed", "annotated"])
def test_the_suggestions_and_their_counts_equal_a_plain_loop(seed, enrich, background):
    ids, sets = list(genes(60)), overlapping_sets(seed)
    ids[1], ids[45] = "g0", "g2"  # a gene is hidden on all its rows at once
    study = study_of(table(ids), sets, enrich=enrich, background=background, seed=seed)
    analysis = replace(study.analysis(), fits=np.arange(60) % 10 != 3)
    items = analysis.analysed_items
    core = items[items.status == "core"].groupby("cluster").id.apply(set).to_dict()
    tested = core if enrich == "core" else items.groupby("cluster").id.apply(set).to_dict()
    known, distinct = set(ids) & set().union(*sets.values()), items.id.drop_duplicates()
    pool = known if background == "annotated" else set(ids)
    folds = hit_rates.draw_folds(distinct.isin(known).to_numpy(), seed)

    trials = {pair: [] for pair in leading_by_loop(sets, tested, pool)}
    for fold in range(10):
        hidden = set(distinct[folds == fold])
        for cluster, name in leading_by_loop(sets, tested, pool - hidden) & trials.keys():
            trials[cluster, name] += [gene in sets[name] for gene in hidden & core[cluster]]
    expected = set()
    for (cluster, name), right in trials.items():
        hits, tried, chance = sum(right), len(right), len(known & set(sets[name])) / len(known)
        if tried >= 10 and binomtest(hits, tried, max(chance, 0.5), "greater").pvalue <= 0.05:
            record = hits / tried, hits, tried, chance
            expected |= {(gene, cluster, name, *record) for gene in core[cluster] - known}

    columns = ["id", "cluster", "hypothesis", "hit_rate", "hits", "hidden_genes", "chance_rate"]
    found = find_functions(analysis).suggestions[columns]
    assert expected
    assert sorted(found.itertuples(index=False, name=None)) == sorted(expected)


def test_the_seed_deals_the_known_genes_evenly_into_folds():
    known = np.arange(60) % 6 > 0
    folds = hit_rates.draw_folds(known, 0)
    assert np.bincount(folds[known]).tolist() == [5] * 10
    assert set(folds[~known]) == {-1}
    assert (folds == hit_rates.draw_folds(known, 0)).all()
    assert (folds != hit_rates.draw_folds(known, 1)).any()


@pytest.mark.parametrize(
    ("hits", "tried", "chance", "outcome"),
    [
        (0, 0, 0.01, hit_rates.TOO_FEW),
        (2, 3, 0.01, hit_rates.TOO_FEW),
        (9, 9, 0.01, hit_rates.TOO_FEW),
        (8, 10, 0.01, hit_rates.BORDERLINE),
        (9, 10, 0.01, hit_rates.PASSED),
        (58, 100, 0.01, hit_rates.BORDERLINE),
        (59, 100, 0.01, hit_rates.PASSED),
        (49, 99, 0.01, hit_rates.MOSTLY_WRONG),
        (75, 100, 0.7, hit_rates.LIKE_CHANCE),
        (90, 100, 0.7, hit_rates.PASSED),
    ],
)
def test_the_bar(hits, tried, chance, outcome):
    assert hit_rates.outcomes(*np.atleast_1d(hits, tried, chance)) == [outcome]


def test_a_weak_function_is_not_carried_by_a_strong_one_of_its_cluster():
    found = functions_of(sets={"strong": genes(18), "weak": genes(8)} | REST)
    assert {"strong", "weak"} <= set(found.significant.set)
    assert set(found.suggestions.hypothesis) == {"strong"}
    assert not {"p_value", "adjusted_p"} & set(found.suggestions)


@pytest.mark.parametrize(
    ("sets", "reason"),
    [
        ({"a": genes(2)} | REST, "no function is enriched"),
        ({"a": genes(8)} | REST, "could be tried on 10 hidden"),
        ({"a": genes(9), "b": genes(9, 18), "c": genes(18, 19)} | REST, "under 50%"),
        ({"a": genes(11), "b": genes(11, 19)} | REST, "may be luck"),
        ({"a": genes(18)}, "did not clearly beat chance"),
    ],
)
def test_the_sentence_says_where_and_why_there_is_no_suggestion(sets, reason):
    analysis = replace(study_of(sets=sets).analysis(), fits=np.arange(60) < 20)
    assert find_functions(analysis).suggestions.empty
    told = sentences_of(analysis)
    assert "none can be suggested" in told.suggesting
    assert f"no suggestion in cluster {analysis.reference.labels[0] + 1}, where" in told.suggesting
    assert reason in told.suggesting


def test_the_benchmark_judges_each_gene_once_on_annotation_that_the_product_lacked():
    sets = {"first": genes(19), "alone": ("g19",)} | REST
    trials = held_out_suggestions(study_of(sets=sets).analysis(), seed=0).set_index("id")
    assert trials.index.is_unique
    assert trials.index[~trials.right].tolist() == ["g19"]
    assert trials.hit_rate["g19"] == 1
