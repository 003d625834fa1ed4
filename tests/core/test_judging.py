"""Every judged number, worked out again by plain loops from the stored runs."""

import math
from collections import Counter
from fractions import Fraction
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustagree_core import InputError, assess, compare
from clustagree_core.judge import baseline
from clustagree_core.judge.thresholds import is_close_call, threshold
from tests.core import by_hand
from tests.core.datasets import frame, waves, with_classes

RUNS, ALPHA, RANK = 59, 0.1, 6


@pytest.fixture(scope="module")
def analysis():
    values, truth = waves(48, 8, 4, noise=0.9)
    truth[:4] = np.roll(truth[:4], 2)
    table = with_classes(values, truth)
    table["partial"] = table["known"].where(np.arange(48) % 5 != 2, "")
    options = {"compare": "pam:k=5", "labels": ["known", "partial"], "sigma": 0.6}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(baseline, "BLOCK_VALUES", 5 * RUNS)  # several blocks to a cluster
        return assess(table, 4, runs=RUNS, alpha=ALPHA, **options)


def rescore(analysis, rows):
    """The runs against the reference, on these rows only."""
    reference = analysis.items["cluster"][rows].tolist()
    runs = analysis.runs[:, rows].tolist()
    overall, by_run = zip(*(by_hand.scores(reference, run) for run in runs), strict=True)
    by_item = list(zip(*by_run, strict=True))
    limits = [sorted(values)[RANK - 1] for values in by_item]
    return SimpleNamespace(
        reference=reference, overall=overall, by_run=by_run, by_item=by_item, limits=limits
    )


@pytest.fixture(scope="module", params=["pam:k=5", "known", "partial"])
def case(request, analysis):
    name, items = request.param, analysis.items
    rows = np.flatnonzero(items[f"{name}.cluster"].astype(str) != "")
    case = rescore(analysis, rows)
    case.summary, case.other = analysis.summary["comparisons"][name], items[f"{name}.cluster"][rows]
    case.column = lambda column: items[f"{name}.{column}"][rows].tolist()
    case.value, case.local = by_hand.scores(case.reference, case.other.tolist())
    return case


def p_value(value, of_runs):
    return (1 + sum(run <= value for run in of_runs)) / (RUNS + 1)


def test_global_threshold_p_value_and_verdict(case):
    limit = sorted(case.overall)[RANK - 1]
    assert case.summary["n_compared"] == len(case.reference)
    assert case.summary["agreement"] == pytest.approx(case.value)
    assert case.summary["threshold"] == pytest.approx(limit)
    assert case.summary["p_value"] == p_value(case.value, case.overall)
    assert case.summary["verdict"] == ("disagree" if case.value < limit else "agree")


def test_local_values_thresholds_and_p_values(case):
    assert case.column("agreement") == pytest.approx(case.local)
    assert case.column("threshold") == pytest.approx(case.limits)
    assert case.column("p_value") == list(map(p_value, case.local, case.by_item, strict=True))


def test_flags(case):
    counts = by_hand.item_counts(case.reference, case.other.tolist())
    flags = [
        ""
        if value >= limit
        else "moved"
        if a < (a + b) / 4 and c >= (a + c - 1) / 4
        else "regrouped"
        for value, limit, (a, b, c, _) in zip(case.local, case.limits, counts, strict=True)
    ]
    assert case.column("flag") == flags
    assert case.summary["n_moved"] == flags.count("moved")
    assert case.summary["n_flagged"] == len(flags) - flags.count("")
    assert [bool(flag) for flag in flags] == [p <= ALPHA for p in case.column("p_value")]


def test_number_flagged_by_noise_alone(case):
    flagged = (np.array(case.by_run) < np.array(case.limits)).sum(axis=1)
    assert case.summary["n_flagged_by_noise"] == pytest.approx(flagged.mean())


def test_misclassified_is_what_the_best_matching_leaves(case):
    cells = Counter(zip(case.reference, case.other, strict=True))
    matchings = permutations(set(case.other), 4)
    best = max(sum(cells[pair] for pair in enumerate(matching, 1)) for matching in matchings)
    assert case.summary["misclassified"] == len(case.reference) - best


def test_unlabelled_items_get_no_score_and_no_flag(analysis):
    left_out = analysis.items[2::5]
    assert left_out[["partial.agreement", "partial.p_value"]].isna().all(axis=None)
    assert set(left_out["partial.flag"]) == set(left_out["partial.cluster"]) == {""}


def test_mean_agreement_threshold_and_histogram_of_each_item(analysis):
    expected, items = rescore(analysis, np.arange(48)), analysis.items
    assert analysis.summary["threshold"] == pytest.approx(sorted(expected.overall)[RANK - 1])
    assert items["threshold"].tolist() == pytest.approx(expected.limits)
    for item, values in enumerate(expected.by_item):
        assert items["mean_agreement"][item] == pytest.approx(sum(values) / RUNS)
        shown = analysis.baseline.local_values(items["cluster"][item] - 1, analysis.runs[:, item])
        assert shown.tolist() == pytest.approx(values)


def test_stability(analysis):
    reference, stays = analysis.items["cluster"].tolist(), np.zeros(48)
    for run in analysis.runs.tolist():
        stays += [a > (a + b) / 2 for a, b, _, _ in by_hand.item_counts(reference, run)]
    assert analysis.items["stability"].tolist() == (stays / RUNS).tolist()


def test_status(analysis):
    items, flags = analysis.items, analysis.items.filter(like=".flag").to_numpy()
    expected = [
        "core"
        if stability >= 0.8 and fits and "moved" not in own
        else "unstable"
        if stability < 0.5
        else "borderline"
        for stability, fits, own in zip(items["stability"], analysis.fits, flags, strict=True)
    ]
    assert items["status"].tolist() == expected
    # The data must reach every branch, here and in test_flags.
    assert set(expected) == {"core", "borderline", "unstable"}
    assert set(flags.ravel()) == {"", "moved", "regrouped"}


@given(st.lists(st.integers(0, 9), min_size=99, max_size=220), st.sampled_from([1, 5, 7, 10, 29]))
def test_threshold_is_the_stated_rank_among_tied_values(values, percent):
    rank = math.floor(Fraction(percent, 100) * (len(values) + 1))
    assert threshold(np.array(values, float), percent / 100) == sorted(values)[rank - 1]


@pytest.mark.parametrize(("alpha", "fewest"), [(0.01, 99), (0.05, 19), (0.1, 9), (0.03, 33)])
def test_too_few_runs_for_alpha_is_an_error(alpha, fewest):
    assert threshold(np.arange(float(fewest)), alpha) == 0
    with pytest.raises(InputError, match=f"at least {fewest} runs"):
        threshold(np.arange(fewest - 1.0), alpha)


def test_more_runs_settle_a_close_call():
    assert is_close_call(0.06, 0.05, runs=200)
    assert not is_close_call(0.06, 0.05, runs=10_000)


@pytest.mark.parametrize("conditions", [2, 3, 4])
def test_clear_genes_are_core_even_with_few_conditions(conditions):
    rng = np.random.default_rng(conditions)
    raised = np.vstack(
        [np.eye(conditions)[np.arange(300) % conditions], np.zeros((100, conditions))]
    )
    names = [f"{c}_rep{r}" for c in "abcd"[:conditions] for r in (1, 2, 3)]
    table = frame(np.repeat(2 * raised, 3, axis=1) + rng.normal(0, 0.3, (400, len(names))), names)
    core = assess(table, conditions, runs=59, scale="log").items["status"] == "core"
    assert core[:300].mean() > 0.9
    assert core[300:].mean() < 0.1


def test_the_moves_of_noise_are_those_of_each_run_taken_as_a_comparison():
    analysis = assess(frame(waves(60, 8, 3, noise=0.9)[0]), 3, runs=59, scale="log")
    reference, thresholds = analysis.reference.labels, analysis.baseline.thresholds[0.05]
    moved = 0
    for run in analysis.runs:
        local = compare(reference, run).local
        for item, cluster in enumerate(reference):
            kept = (run[reference == cluster] == run[item]).mean()
            strangers = reference[run == run[item]] != cluster
            left = kept < 0.25 and strangers.sum() >= (len(strangers) - 1) / 4
            moved += local[item] < thresholds[item] and left
    assert moved > 0
    assert analysis.verdicts["pam"].noise_moves_mean == moved / 59


def test_finer_classes_within_the_clusters_move_nobody():
    values, truth = waves(120, 8, 2, noise=0.2)
    table = frame(values).assign(stage=[f"{label}-{at % 7}" for at, label in enumerate(truth)])
    analysis = assess(table, 2, labels="stage", runs=59, scale="log")
    assert set(analysis.items["stage.flag"]) == {"regrouped"}
    assert set(analysis.items["status"]) == {"core"}
