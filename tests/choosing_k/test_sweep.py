"""What is swept, what is said about it, and the page."""

import numpy as np
import pandas as pd
import pytest

from clustagree_core.api import open_study
from clustagree_core.errors import InputError
from clustagree_core.present.figures.sweep import sweep_panels
from clustagree_core.progress import Progress, StoppedError
from clustagree_core.server.process import REGISTRY
from clustagree_core.studies.sweep import sweep, sweep_key
from clustagree_core.studies.trials import Trials
from tests.choosing_k.studies import study_of, swept
from tests.core.datasets import distinct_patterns, with_classes
from tests.dashboard.test_pages import visit

THREE, TRUTH = distinct_patterns(45, 8, 3)


def test_clear_clusters_get_a_clear_answer():
    result = swept(THREE, tried=range(2, 7))
    assert result.table["k"].tolist() == [1, 2, 3, 4, 5, 6]
    assert result.suggestion == 3
    assert result.sentences[0] == "The gap statistic suggests K = 3."
    assert "elsewhere" not in " ".join(result.sentences)
    assert result.table["modularity"].max() == pytest.approx(2 / 3, abs=0.01)  # three equal pieces


@pytest.mark.parametrize("tried", [[2], [3, 4, 8]])
def test_an_answer_at_the_edge_of_the_range_is_declined(tried):
    result = swept(THREE, tried=tried)
    assert result.suggestion is None
    assert "no clear peak" in result.sentences[1]


def test_fission_gets_no_number(shared_data):
    found = sweep(open_study(shared_data / "leong2014_fission_counts.csv", k=2), Progress())
    assert found.suggestion is None
    assert not any(letter.isdigit() for letter in " ".join(found.sentences))


@pytest.mark.parametrize(
    ("name", "k"), [("nutt2003_desouto_1377", 2), ("tumours/armstrong2002", 3)]
)
def test_tumours_get_no_more_clusters_than_pass(shared_data, name, k):
    study = open_study(shared_data / f"{name}.csv", k=2, items="samples")
    assert sweep(study, Progress()).suggestion == k


def test_workers_change_nothing_and_the_cache_stays_as_it_is():
    study = study_of(THREE, workers=2)
    before = len(study.cache.results())
    table = sweep(study, Progress(), values=range(1, 5)).table
    assert len(study.cache.results()) == before
    pd.testing.assert_frame_equal(table, swept(THREE, tried=range(1, 5), workers=1).table)


def test_the_key_follows_what_changes_the_result():
    study = study_of(THREE)
    same = study.changed(k=5, runs=500, alpha=0.1, compare=("ward",), reference="kmeans:k=4")
    assert sweep_key(same) == sweep_key(study)
    changes = {"reference": "pam", "seed": 1, "sigma": 2, "standardize": False, "starts": 1}
    keys = [sweep_key(study.changed(**{name: value})) for name, value in changes.items()]
    keys += [sweep_key(study), sweep_key(study, values=[2, 3])]
    keys += [sweep_key(each, "starts") for each in (study, study.changed(k=5))]
    assert len(set(keys)) == len(keys)


def test_a_sweep_can_be_stopped():
    def stop(progress):
        progress.stop_requested = progress.stage != "Clustering the data"

    with pytest.raises(StoppedError):
        sweep(study_of(THREE), Progress(on_change=stop))


def test_a_slow_method_gets_fewer_items_for_k_but_not_for_its_own_setting():
    study = study_of(distinct_patterns(9000, 8, 3)[0], reference="spectral")
    assert 300 <= len(Trials.of(study).rows) < 9000
    assert len(Trials.of(study, "neighbors").rows) == 9000


def test_a_reference_that_chooses_its_own_k_hands_over_to_kmeans():
    result = swept(THREE, tried=range(1, 6), reference="divisive")
    assert result.suggestion == 3
    assert "k-means, because Divisive chooses its own K" in result.sentences[-1]
    own = swept(THREE, "neighbors", [8], reference="divisive")
    assert own.table["clusters"].tolist() == [3]
    assert "gap" not in own.table


def test_a_methods_own_setting_is_swept_past_values_that_it_refuses():
    data = with_classes(THREE, TRUTH).rename(columns={"known": "<b>known"})
    study = open_study(data, k=3, reference="spectral", labels="<b>known")
    result = sweep(study, Progress(), "radius", [1e-6, 2])
    assert result.suggestion is None
    assert result.table["gap"].isna().tolist() == [True, False]
    assert result.table["<b>known.misclassified"].iloc[1] == 0
    assert "no result at radius = 1e-06" in result.sentences[-1]
    assert "&lt;b&gt;known" in sweep_panels(result).layout.annotations[-1].text


@pytest.mark.parametrize(
    ("setting", "tried", "message"),
    [
        ("split", None, "Choose from k, neighbors"),
        ("k", [45], "from 1 to 44"),
        ("k", [2.5], "whole number"),
        ("k", [1], "above 1"),
        ("neighbors", [], "from 1 to 100 values"),
        ("neighbors", ["many"], "whole number"),
        ("radius", [1e-6], "no neighbour"),
    ],
)
def test_bad_input_is_explained(setting, tried, message):
    with pytest.raises(InputError, match=message):
        swept(THREE, setting, tried, reference="spectral")


def test_tiny_data_and_repeated_rows_are_swept():
    assert swept(THREE[:3]).table["k"].tolist() == [1, 2]
    assert swept(np.tile(THREE[:4], (5, 1))).table["k"].max() <= 3


def page_for(values):
    study, token = study_of(values), REGISTRY.create()
    REGISTRY.find(token).open(study.inputs, study.settings)
    return visit("methods.py", token, "Choose K"), REGISTRY.find(token)


def test_the_page_sets_the_suggested_k():
    page, workspace = page_for(THREE)
    assert "suggests K = 3" in page.success[0].value
    [button] = [button for button in page.button if button.label == "Use K = 3"]
    button.click().run()
    assert workspace.study.settings.k == 3


def test_the_page_offers_no_k_for_noise():
    page, _ = page_for(np.random.default_rng(0).normal(size=(45, 8)))
    assert "no clusters" in page.warning[0].value
    assert not any(button.label.startswith("Use K") for button in page.button)


def test_patients_that_are_too_few_for_the_gap_are_not_called_noise(shared_data):
    study = open_study(shared_data / "formats/all_aml_train.gct", k=2, items="samples")
    found = sweep(study, Progress())
    assert found.suggestion != 1


def test_two_conditions_get_two_clusters_though_the_gap_creeps_on(shared_data):
    counts = pd.read_csv(shared_data / "leong2014_fission_counts.csv", index_col=0)
    found = sweep(open_study(counts.filter(regex="^mut_(0|60)_"), k=6), Progress())
    assert found.suggestion == 2
