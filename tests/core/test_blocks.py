import numpy as np
import pandas as pd
import pytest
from scipy.stats.contingency import association, crosstab
from sklearn.metrics import adjusted_rand_score

from clustagree_core import InputWarning, assess
from clustagree_core.api import open_study
from clustagree_core.interpret.associations import associate, batches_followed
from clustagree_core.prepare.linear_model import fit_factors, indicators
from clustagree_core.present.batches import association_table, batch_sentence
from tests.core.datasets import blobs, cohort, frame, waves

BALANCED = np.tile([0, 1, 2], 6)
LOPSIDED = np.array([0, 0, 1, 0, 1, 1, 1, 2, 2, 0, 2, 2, 0, 1, 2, 0, 0, 2])
TIMES = np.repeat(np.arange(6), 3)


def experiment(means, levels, shift, seed=0, heading="batch"):
    rng = np.random.default_rng(seed)
    values = means[:, TIMES] + rng.normal(0, 0.3, (len(means), 18))
    offsets = shift * rng.normal(size=(len(means), levels.max() + 1))[:, levels]
    # Each gene keeps its mean level, on which the prior of its variance depends.
    values += offsets - offsets.mean(axis=1, keepdims=True)
    names = [f"lib{number}" for number in range(18)]
    sheet = {"sample": names, "time": TIMES, heading: [f"b{level}" for level in levels]}
    return frame(values, names), pd.DataFrame(sheet)


def half_flat(n=300):
    return np.vstack([waves(n, 6, 3, noise=0.1)[0], np.zeros((n, 6))])


def test_the_fit_equals_least_squares_on_each_genes_own_samples():
    rng = np.random.default_rng(0)
    values = np.where(rng.random((40, 18)) < 0.2, np.nan, rng.normal(size=(40, 18)))
    fit, design = fit_factors(values, TIMES, LOPSIDED), indicators(TIMES, LOPSIDED)
    for row, squares, freedom in zip(values, fit.squares, fit.freedom, strict=True):
        seen = np.isfinite(row)
        coefficients, _, rank, _ = np.linalg.lstsq(design[seen], row[seen])
        assert squares == pytest.approx(((row[seen] - design[seen] @ coefficients) ** 2).sum())
        assert freedom == seen.sum() - rank


@pytest.mark.parametrize("levels", [BALANCED, LOPSIDED])
def test_batch_offsets_change_neither_the_genes_nor_the_clusters(levels):
    def study(shift, **options):
        table, sheet = experiment(half_flat(), levels, shift)
        return open_study(table, 3, samples=sheet, scale="log", **options)

    clean, shifted = study(0), study(2)
    np.testing.assert_array_equal(clean.prepared.kept, shifted.prepared.kept)
    np.testing.assert_allclose(clean.prepared.values, shifted.prepared.values, atol=1e-9)
    np.testing.assert_array_equal(clean.reference.labels, shifted.reference.labels)
    ignored = study(2, block="none", fdr=1).prepared.tests["change_fdr"]
    assert (ignored[:300] <= 0.05).sum() < 200


@pytest.mark.parametrize(
    "levels", [BALANCED, LOPSIDED, TIMES // 2 * 3 + BALANCED], ids=["even", "uneven", "nested"]
)
def test_the_false_discovery_rate_holds(levels):
    shares = []
    for seed in range(8):
        table, sheet = experiment(half_flat(), levels, 1, seed, "donor")
        kept = open_study(table, 3, samples=sheet, scale="log").prepared.kept
        assert (kept < 300).sum() > 200
        shares.append((kept >= 300).mean())
    assert np.mean(shares) < 0.05


def test_a_block_that_is_the_groups_is_named_and_removes_nothing():
    table, sheet = experiment(half_flat(), TIMES // 3, 0)
    with pytest.warns(InputWarning, match="'batch' cannot be told from the groups"):
        blocked = open_study(table, 3, samples=sheet).prepared
    np.testing.assert_allclose(
        blocked.values, open_study(table, 3, samples=sheet, block="none").prepared.values
    )


def test_a_column_that_leaves_no_replicates_is_offered_as_a_block():
    table, sheet = experiment(half_flat(), BALANCED, 2, heading="line")
    with pytest.warns(InputWarning, match="--block line"):
        assert open_study(table, 3, samples=sheet, scale="log").prepared.values.shape[1] == 18
    blocked = open_study(table, 3, samples=sheet, scale="log", block="line").prepared
    assert blocked.values.shape[1] == 6
    assert (blocked.kept < 300).sum() == 300


def test_the_strength_of_an_association_is_cramers_v():
    rng = np.random.default_rng(0)
    first = rng.integers(3, size=60)
    second = np.where(rng.random(60) < 0.6, first, rng.integers(4, size=60))
    found = associate(first, second, 0)
    assert found.strength == pytest.approx(association(crosstab(first, second).count))
    assert found.is_clear
    unrelated = [associate(first, rng.permutation(second), 0).p_value for _ in range(100)]
    assert 0.4 < np.mean(unrelated) < 0.6


def test_clusters_that_follow_a_batch_say_so_until_it_is_removed():
    values, subtype = blobs(48, 200, 2, noise=1)
    batch = np.arange(48) // 24
    table = cohort(values + 4 * np.random.default_rng(1).normal(size=(2, 200))[batch])
    sheet = pd.DataFrame({"sample": table.columns, "batch": batch})
    options = {"items": "samples", "samples": sheet, "runs": 39, "scale": "log"}
    followed, removed = assess(table, 2, **options), assess(table, 2, block="batch", **options)
    assert batch_sentence(followed).startswith("The clusters follow 'batch'")
    assert not batches_followed(removed)
    assert adjusted_rand_score(subtype, removed.reference.labels) == 1


@pytest.mark.parametrize(
    ("data", "sheet", "block", "expected"),
    [
        ("mulvey2021_lps_proteome", "mulvey2021_lps_samples", None, [780]),
        ("mulvey2021_lps_proteome", "mulvey2021_lps_samples", "none", [50]),
        ("leong2014_fission_counts", "leong2014_fission_samples", None, [4061, 29, 2]),
    ],
)
def test_real_designs_give_limmas_counts(shared_data, data, sheet, block, expected):
    files = shared_data / f"{data}.csv", shared_data / f"{sheet}.csv"
    prepared = open_study(files[0], 4, samples=files[1], block=block).prepared
    assert [(rates <= 0.05).sum() for rates in prepared.tests.values()] == expected
    assert len(prepared.kept) == expected[0]


def test_mice_as_a_block_keep_the_effect_of_their_day(shared_data):
    def day_effects(**options):
        sheet = shared_data / "blackmore2017_flu_samples.csv"
        counts = shared_data / "blackmore2017_flu_counts.csv"
        study = open_study(counts, 4, samples=sheet, fdr=1, standardize=False, **options)
        by_day = study.prepared.values.reshape(-1, 2, 3).mean(axis=1)
        return by_day[:, 2] - by_day[:, 0]

    blocked, plain = day_effects(), day_effects(block="none")
    assert np.polyfit(plain, blocked, 1)[0] == pytest.approx(1, abs=0.02)


def test_the_bladder_report_says_that_batch_and_condition_are_confounded(shared_data, tmp_path):
    data, sheet = (shared_data / f"dyrskjot2004_bladder{end}.csv" for end in ("", "_samples"))
    assess(data, 3, items="samples", samples=sheet, runs=99).save(tmp_path)
    report = (tmp_path / "report.html").read_text("utf-8").replace("&#39;", "'")
    assert "The clusters follow 'batch'" in report
    assert "'batch' is confounded with 'condition'" in report


@pytest.mark.filterwarnings("ignore:The conditions are unevenly spread")
def test_removing_an_uneven_batch_makes_no_subtypes_from_noise():
    rng, batch = np.random.default_rng(0), np.arange(90) // 30
    case = np.arange(90) % 30 < np.array([3, 15, 27])[batch]
    table = cohort(rng.normal(size=(90, 2000)) + rng.normal(size=(3, 2000))[batch])
    sheet = pd.DataFrame({"sample": table.columns, "batch": batch, "status": case})
    found = assess(table, 2, items="samples", samples=sheet, block="batch", runs=39)
    assert adjusted_rand_score(case, found.reference.labels) < 0.1
    assert not found.separation.passing.any()


@pytest.mark.parametrize("heading", ["PBMC donor", "donor:ch1", "Batch (seq)", "batch_rna"])
def test_blocks_are_known_by_a_word_of_their_heading(heading):
    table, sheet = experiment(half_flat(), BALANCED, 2, heading=heading)
    assert [b.name for b in open_study(table, 3, samples=sheet).inputs.blocks] == [heading]


def test_a_column_that_explains_the_replicates_spread_is_offered_as_a_block():
    table, sheet = experiment(half_flat(), BALANCED, 0.5, heading="prep date")
    with pytest.warns(InputWarning, match="--block 'prep date'"):
        open_study(table, 3, samples=sheet)
    table, sheet = experiment(half_flat(), BALANCED, 0, heading="prep date")
    assert "accounts for" not in " ".join(open_study(table, 3, samples=sheet).prepared.steps)


def test_mice_numbered_within_each_genotype_are_different_mice():
    rng, mouse, time = np.random.default_rng(0), np.arange(32) // 4, np.arange(32) % 4
    values = waves(400, 4, 3)[0][:, time] + rng.normal(size=(400, 8))[:, mouse]
    table = frame(values + rng.normal(0, 0.3, values.shape), [f"lib{n}" for n in range(32)])
    facts = {"genotype": np.where(mouse < 4, "WT", "KO"), "mouse": mouse % 4, "time": time}
    study = open_study(table, 3, samples=pd.DataFrame({"sample": table.columns} | facts))
    assert (study.prepared.tests["condition_fdr"] <= 0.05).sum() <= 2


def test_pairs_are_noticed_though_one_is_incomplete():
    rng, (treated, pair) = np.random.default_rng(0), np.divmod(np.arange(11), 6)
    values = rng.normal(size=(300, 6))[:, pair] + 4 * rng.normal(size=(300, 1)) * treated
    table = frame(values + rng.normal(0, 0.3, values.shape), [f"lib{n}" for n in range(11)])
    sheet = pd.DataFrame({"sample": table.columns, "condition": treated, "replicate": pair})
    with pytest.warns(InputWarning, match="--block replicate"):
        open_study(table, 2, samples=sheet)


def test_a_measurement_in_the_sheet_is_tested_in_quartiles():
    table = frame(blobs(60, 200, 2)[0].T, [f"lib{n}" for n in range(60)])
    facts = {"age": [*range(20, 79), "NA"], "batch": np.arange(60) % 15}
    sheet = pd.DataFrame({"sample": table.columns} | facts)
    found = association_table(assess(table, 2, items="samples", samples=sheet, runs=19))
    assert dict(zip(found["Column"], found["Levels"], strict=True)) == {"age": 4, "batch": 15}
