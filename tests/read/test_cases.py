"""Files shaped like those that labs have, each with its right result."""

import numpy as np
import pytest

from clustagree_core._support.wording import Caution
from clustagree_core.api import open_study
from clustagree_core.present.setup import design_line
from clustagree_core.read.arguments import load_inputs

pytestmark = pytest.mark.filterwarnings("ignore::clustagree_core.InputWarning")
FOUR_OF_THREE, TWO_STRAINS = "4 groups of 3", "2 conditions × 4 times × 3 replicates"


@pytest.fixture
def cases(shared_data):
    return shared_data / "cases"


@pytest.mark.parametrize(
    ("file", "sheet", "shape", "design", "noted"),
    [
        ("unknown_statistics.xlsx", None, (150, 24), TWO_STRAINS, "'KO/WT', 'MW (kDa)'"),
        ("ratio_columns.csv", None, (200, 18), "2 conditions × 3 times × 3 replicates", "Ratio"),
        ("several_measures.tsv", None, (200, 12), FOUR_OF_THREE, "measure 'LFQIntensity'"),
        ("side_notes.xlsx", None, (150, 24), TWO_STRAINS, ""),
        ("failed_array.csv", None, (150, 7), "7 times, no replicates", "left out: '8h'"),
        ("summary_rows.csv", None, (1200, 24), TWO_STRAINS, "'Library size', 'Median', 'StDev'"),
        ("merged_headings.xlsx", None, (90, 8), "2 conditions × 4 times, no replicates", ""),
        ("long_numeric.csv", None, (25, 12), "4 times × 3 replicates", "long table"),
        ("label_row.csv", None, (200, 12), FOUR_OF_THREE, ""),
        ("perseus_groups.txt", None, (200, 12), FOUR_OF_THREE, ""),
        ("donors.csv", "donors_sheet.csv", (200, 12), FOUR_OF_THREE, ""),
        ("months.csv", None, (200, 12), "4 times × 3 replicates", ""),
        ("treatment_word.csv", None, (200, 18), "2 conditions × 3 times × 3 replicates", ""),
        ("suffix_after_replicate.csv", None, (200, 12), FOUR_OF_THREE, ""),
        ("capital_replicates.csv", None, (200, 12), "4 times × 3 replicates", ""),
        ("seven_replicates.csv", None, (200, 21), "3 groups of 7", ""),
        ("proteinGroups.txt", None, (196, 12), FOUR_OF_THREE, "measure 'LFQ intensity'"),
        ("fragpipe.tsv", None, (200, 12), FOUR_OF_THREE, "measure 'MaxLFQ Intensity'"),
        ("novogene_fpkm.xls", None, (200, 12), FOUR_OF_THREE, "'gene_chr'"),
        ("filtered.csv", None, (200, 12), FOUR_OF_THREE, ""),
        ("results_sheet_first.xlsx", None, (150, 24), TWO_STRAINS, "the sheet 'Expression'"),
        ("wide_sheet_counts.csv", "wide_sheet.csv", (200, 12), FOUR_OF_THREE, ""),
        ("lfq_zeros.tsv", "sheet_short_names.csv", (200, 12), FOUR_OF_THREE, ""),
    ],
)
def test_shape_and_design(cases, file, sheet, shape, design, noted):
    inputs = open_study(cases / file, 2, samples=sheet and cases / sheet).inputs
    assert (inputs.table.values.shape, design_line(inputs.design)) == (shape, design)
    assert noted in " ".join(inputs.notes)


@pytest.mark.parametrize("file", ["diann_run_number.tsv", "embryo_postnatal.csv"])
def test_numbers_that_are_no_times(cases, file):
    assert np.isnan(load_inputs(cases / file).design.times).all()


def test_scales(cases):
    lfq = open_study(cases / "lfq_zeros.tsv", 2).prepared
    assert (lfq.scale, lfq.size_factors) == ("linear", {})
    assert len(lfq.kept) > 180
    assert open_study(cases / "summary_rows.csv", 2).prepared.scale == "counts"
    sparse = open_study(cases / "sparse_counts.csv", 2).prepared
    assert list(sparse.size_factors.values()) == pytest.approx([1] * 12, abs=0.05)
    assert "median of ratios above zero" in " ".join(sparse.steps)


def test_a_count_that_is_formatted_as_a_date(cases):
    inputs = open_study(cases / "date_formatted_count.xlsx", 2).inputs
    assert inputs.table.values[18, 0] == 2803
    assert any(isinstance(note, Caution) and "date" in note for note in inputs.notes)


def test_samples_in_rows(cases):
    assert "rows may be samples" in load_inputs(cases / "samples_in_rows.csv").notes[1]
    table = load_inputs(cases / "samples_in_rows.csv", transpose=True).table
    assert table.values.shape == (30, 40)
    assert list(table.column_annotations) == ["Group", "Weight change per month"]


def test_clinical_labels_join_on_the_column_that_matches(cases):
    labels = cases / "portal_clinical.txt"
    study = open_study(cases / "portal_expression.txt", 4, items="samples", labels=labels)
    assert np.bincount(study.outside_labels[0][1]).tolist() == [10] * 4
