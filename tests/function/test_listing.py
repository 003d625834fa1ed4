"""Which overlaps get a row when there are many sets."""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, hypergeom

from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.present.unlisted import unlisted_sentence
from tests.function.planted import genes, study_of


def test_the_significant_and_the_best_are_listed_and_all_are_counted():
    rng = np.random.default_rng(0)
    pools = [genes(20)] * 150 + [genes(60)] * 250
    sets = {f"s{n}": tuple(rng.choice(pool, 9, False).tolist()) for n, pool in enumerate(pools)}
    analysis = study_of(sets=sets).analysis()
    clusters = analysis.analysed_items.groupby("cluster")["id"].agg(set)
    rows = [(c, name, own & set(sets[name])) for c, own in clusters.items() for name in sets]
    every = pd.DataFrame(rows, columns=["cluster", "set", "genes"]).set_index(["cluster", "set"])
    every["p"] = hypergeom.sf(every["genes"].map(len) - 1, 60, 9, 20)
    every["adjusted"] = false_discovery_control(every["p"])

    found = find_functions(analysis).enrichment.set_index(["cluster", "set"])
    listed = every.loc[found.index]
    np.testing.assert_allclose(found["adjusted_p"], listed["adjusted"])
    assert [set(names.split(", ")) for names in found["genes"]] == listed["genes"].tolist()
    for cluster, own in every.groupby("cluster"):
        count = max(100, (own["adjusted"] <= 0.05).sum())
        np.testing.assert_allclose(found.loc[cluster, "p_value"], np.sort(own["p"])[:count])
    assert len(found) >= 350
    n_left = every["genes"].map(bool).sum() - len(found)
    assert f"leaves out {n_left} weaker overlaps" in unlisted_sentence(analysis)


def test_nothing_is_said_when_all_are_listed():
    assert unlisted_sentence(study_of().analysis()) == ""
