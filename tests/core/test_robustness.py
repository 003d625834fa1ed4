"""Robustness says no more than its runs show, and starts from the user's own analysis."""

import numpy as np
import pandas as pd
import pytest

from clustagree_core.api import open_study
from clustagree_core.judge.thresholds import is_close_call
from clustagree_core.present.figures.studies import noise_curves, verdict_matrix
from clustagree_core.progress import Progress
from clustagree_core.studies import robustness
from clustagree_core.studies.robustness_sentences import noise_sentence, pair_sentences
from tests.core.datasets import frame, waves

TABLE = frame(waves(60, 8, 3, noise=0.6)[0])


def verdicts(**cells):
    """`ab="agree?"` is a close call for b against the reference a."""
    rows = [(*pair, word.rstrip("?"), word.endswith("?")) for pair, word in cells.items()]
    table = pd.DataFrame(rows, columns=["reference", "compared", "verdict", "close_call"])
    return table.assign(agreement=0.9, threshold=0.8)


@pytest.mark.parametrize(
    ("made", "asked", "own"), [(300, 300, 300), (300, 250, 250), (22, 900, 22)]
)
def test_the_users_own_variant_has_the_runs_of_the_users_result(made, asked, own):
    study = open_study(TABLE, 3, compare="ward", runs=made)
    study.run()
    study = study.changed(runs=asked)
    for question in (robustness.all_pairs, robustness.noise_sweep):
        found = question(robustness.with_few_runs(study), Progress())
        [row] = found.table.query("own").itertuples()
        assert (row.runs, row.threshold) == (own, study.analysis().threshold)
        assert set(found.table.query("not own")["runs"]) == {200}
        assert f"its {own} runs, and the others on 200" in found.basis
    assert len(study.run_store.labels) == made


@pytest.mark.parametrize("alpha", [0.001, 0.01, 0.05, 0.1])
def test_few_runs_are_enough_to_settle_a_plain_disagreement(alpha):
    runs = robustness.with_few_runs(open_study(TABLE, 3, alpha=alpha)).settings.runs
    assert not is_close_call(1 / (runs + 1), alpha, runs)


@pytest.mark.parametrize("word", ["agree?", "disagree?"])
def test_a_close_call_makes_no_group_and_leaves_nobody_alone(word):
    table = verdicts(ab=word, ba="agree", ax="agree", bx="disagree?")
    assert pair_sentences(table, "ab") == [
        "Too close to call without more runs: b against a and x against b."
    ]
    cells = verdict_matrix(table).data[0].text
    assert ("close call" in cells[0][1], "close call" in cells[1][0]) == (True, False)


def test_one_clear_disagreement_parts_two_methods():
    told = pair_sentences(verdicts(ab="agree?", ba="disagree"), "ab")
    assert told[0] == "a and b each stand alone: no other method agrees both ways round."


@pytest.mark.parametrize("other", ["ward", "ward:k=8"])
def test_nothing_stands_alone_beside_a_reference_that_was_not_tried(other):
    study = open_study(TABLE, 3, compare=other, runs=199)
    found = robustness.all_pairs(study, Progress(), ["kmeans"])
    [title] = found.table["compared"]
    assert found.sentences[-1].startswith(f"{title} was not tried as the reference")
    assert "alone" not in " ".join(found.sentences)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["agree", "agree"], "x: 'agree' at every level from half to twice it."),
        (["disagree?", "agree"], "x: too close to call at 0.5; 'agree' at 2 times it."),
        (
            ["disagree", "agree"],
            "x depends on the noise level: 'disagree' at 0.5; 'agree' at 2 times it.",
        ),
    ],
)
def test_a_verdict_depends_on_the_noise_only_if_both_sides_are_settled(words, told):
    rows = verdicts(ax=words[0], bx=words[1]).assign(factor=[0.5, 2])
    assert noise_sentence("x", rows, "it") == told
    symbols = noise_curves(rows).data[1].marker.symbol
    assert [s.endswith("-open") for s in symbols] == rows["close_call"].tolist()


@pytest.mark.parametrize(
    "typed", [{"sigma": 0.2}, {"sigma_factor": 3}, {"sigma": 0.2, "sigma_factor": 3}]
)
def test_a_typed_noise_level_is_the_centre_of_the_sweep(typed):
    study = open_study(TABLE, 3, runs=39, **typed)
    study.run()
    found = robustness.noise_sweep(study, Progress())
    np.testing.assert_allclose(found.table["sigma"], study.sigma * found.table["factor"])
    [centre] = found.table.query("own").itertuples()
    assert (centre.factor, centre.threshold) == (1, study.analysis().threshold)
    assert "the noise that you set" in found.sentences[0]


def test_a_sweep_says_so_when_the_users_copies_have_no_noise_level():
    study = open_study(TABLE, 3, runs=19, perturbation="resample")
    found = robustness.noise_sweep(study, Progress())
    assert not found.table["own"].any()
    assert "your resampled copies have no noise level" in found.sentences[-1]
