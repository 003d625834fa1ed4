"""How a verdict and a status are put into words."""

import numpy as np
import pytest

from clustagree_core import assess, compare
from clustagree_core.present import sentences
from tests.core.datasets import frame, replicated, waves, with_classes

VALUES, TRUTH = waves(120, 8, 4, noise=0.6)


def test_the_count_comes_first_and_regrouped_items_are_not_in_the_headline():
    values, classes = waves(120, 8, 3, noise=0.1)
    classes[0] = 1
    result = assess(with_classes(values, classes), 3, labels="known", runs=39)
    assert result.summary["comparisons"]["known"]["n_flagged"] == 80
    assert sentences.verdict_sentence(result, "known").startswith(
        "119 of 120 genes match between known and k-means, and 1 is flagged as moved. Disagree: "
    )


def test_methods_agreeing_counts_the_comparisons_with_the_items_own_cluster():
    items = assess(frame(VALUES), 6, compare=["pam", "ward", "som"], runs=19).items
    same = items.filter(like=".cluster").eq(items["cluster"], axis=0).sum(axis=1)
    assert items["methods_agreeing"].tolist() == same.tolist()
    assert same.nunique() > 2


@pytest.mark.parametrize("weights", ["paper", "equal", "jaccard", "9,1,1,1"])
def test_the_legend_gives_what_unrelated_clusterings_score(weights):
    result = assess(frame(VALUES), 4, weights=weights, runs=19)
    labels = np.tile(result.reference.labels, 100)
    unrelated = compare(labels, np.random.default_rng(0).permutation(labels), weights).overall
    told = float(sentences.global_legend(result).split()[-1].rstrip("."))
    assert told == pytest.approx(unrelated, abs=0.01)


def test_only_replicates_let_core_speak_of_a_repeat():
    single, repeated = (assess(t, 4, runs=19) for t in (frame(VALUES), replicated(VALUES, 0.2)))
    assert "(stable under added noise)" in sentences.status_sentence(single)
    assert "Without replicates" in sentences.promise_sentence(single)
    assert "(stable in simulated repeats)" in sentences.status_sentence(repeated)
    assert "does not show" not in sentences.promise_sentence(repeated)
