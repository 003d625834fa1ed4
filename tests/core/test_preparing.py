"""Standardising, gaps, and the genes that are set aside."""

import numpy as np
import pytest
from scipy import stats

from clustagree_core import InputError, assess
from clustagree_core.api import open_study
from tests.core.datasets import frame, waves

TIMES = [0, 1, 2, 4, 8, 9, 15, 20, 30, 60]


def prepared(values, columns=None, **options):
    return open_study(frame(values, columns), k=2, **options).prepared


def test_each_gene_is_standardised_with_the_n_minus_1_deviation():
    values = waves(20, 5, 2)[0] * np.logspace(-6, 6, 20)[:, None] + 3
    np.testing.assert_allclose(prepared(values).values, stats.zscore(values, axis=1, ddof=1))


def test_two_columns_can_be_clustered_but_not_standardised():
    values = waves(20, 2, 2)[0]
    np.testing.assert_array_equal(prepared(values, standardize=False).values, values)
    with pytest.raises(InputError, match=r"at least 3.*standardising off"):
        prepared(values)


def test_time_columns_are_put_in_order():
    table = frame(waves(20, 12, 2)[0])
    result = open_study(table[sorted(table.columns)], k=2, standardize=False).prepared
    assert result.features.names == list(table.columns)
    np.testing.assert_array_equal(result.values, table)


def test_controls_come_first_and_other_conditions_in_the_order_of_their_numbers():
    conditions = ("mock", "clone2", "clone2.25", "clone2.5", "clone10", "dox")
    columns = [f"{condition}_{hour}h" for condition in conditions for hour in (0, 4, 12)]
    table = frame(waves(20, len(columns), 2)[0], columns)
    result = open_study(table[sorted(columns)], k=2, standardize=False).prepared
    np.testing.assert_array_equal(result.values, table)


def test_gaps_in_a_time_course_are_interpolated_in_real_time():
    values = waves(10, 10, 2)[0]
    for row, gaps in enumerate([[3], [4, 5], [0, 1], [9], [0, 7]]):
        values[row, gaps] = np.nan
    known = ~np.isnan(values)
    expected = [
        np.interp(TIMES, np.array(TIMES)[k], row[k]) for row, k in zip(values, known, strict=True)
    ]
    filled = prepared(values, [f"{time}min" for time in TIMES], standardize=False)
    np.testing.assert_allclose(filled.values, expected)
    assert "Filled 8 gaps in 5 genes by interpolation in time." in filled.steps


def test_interpolation_never_crosses_conditions():
    values = np.array([[1, 2, np.nan, 50, 60, 70], [6, 5, 4, 3, 2, 1]])
    columns = [f"{strain}_{hour}h" for strain in ("wt", "ko") for hour in range(3)]
    assert prepared(values, columns, standardize=False, scale="log").values[0, 2] == 2


def test_gaps_without_an_order_are_filled_from_like_genes():
    whole = waves(60, 10, 3, noise=0.02)[0] + np.arange(60)[:, None]
    values = whole.copy()
    values[[0, 1, 2], [0, 3, 7]] = np.nan  # each at its gene's peak, 1.3 above the mean
    filled = prepared(values, list("qrstuvwxyz"), standardize=False).values
    np.testing.assert_allclose(filled, whole, atol=0.25)
    np.testing.assert_array_equal(filled[3:], whole[3:])


def test_genes_are_set_aside_with_their_reason():
    values = waves(30, 10, 2)[0]
    values[1], values[2], values[3] = 0.1, 0, np.nan
    values[4, :3] = values[5, :2] = np.nan
    result = assess(frame(values), 2, runs=19)
    too_many = "more than 20% of values missing"
    notes = ["", "no variation", "no variation", too_many, too_many, "2 gaps filled"]
    assert result.items["note"][:6].tolist() == notes
    assert result.items.query("status == 'excluded'")["id"].tolist() == ["g1", "g2", "g3", "g4"]
    assert result.summary["n_items"] == 26


def test_a_table_with_nothing_left_is_refused():
    with pytest.raises(InputError, match="no variation"):
        prepared(np.ones((5, 4)))


def test_a_flat_gene_with_a_gap_is_set_aside_and_not_given_a_shape():
    values = waves(20, 6, 2)[0]
    values[3] = [5, 5, np.nan, 5, 5, 5]
    assert prepared(values, list("uvwxyz")).notes[3] == "no variation"
