"""The short sentences at the top of pages."""

import re

import pytest

from clustagree_core import assess
from clustagree_core.present import sentences
from tests.core.datasets import blobs, with_classes


def test_moved_and_regrouped_add_up_to_the_flagged():
    values, truth = blobs(200, 6, 8, noise=0.2, seed=1)
    analysis = assess(with_classes(values, truth // 2), 8, labels="known", runs=60, workers=1)
    told = sentences.flag_sentence(analysis, "known")
    found = re.fullmatch(
        r"(\d+) genes? moved and (\d+) regrouped \((.*)\), so (\d+) flagged\.", told
    )
    assert int(found[1]) + int(found[2]) == int(found[4]) == analysis.verdicts["known"].n_flagged
    places = [int(place.split()[0]) for place in found[3].split(", ")]
    assert len(places) == sentences.MAX_PLACES + 1
    assert sum(places) == int(found[2])


def test_only_items_that_are_not_core_are_named(analysis):
    named = sentences.ambiguous_sentence(analysis).partition(": ")[2].removesuffix(".").split(", ")
    assert set(named) <= set(analysis.prepared.ids[analysis.status != "core"])


@pytest.mark.parametrize(("k", "warned"), [(2, False), (12, True)])
def test_agreement_between_clusters_that_noise_redraws_gets_a_warning(k, warned):
    values, truth = blobs(300, 8, 2, noise=0.5, seed=1)
    analysis = assess(with_classes(values, truth), k, compare="pam", runs=60, sigma=0.5, workers=1)
    assert analysis.verdicts["pam"].word == "agree"
    assert bool(sentences.loose_sentence(analysis)) == warned
