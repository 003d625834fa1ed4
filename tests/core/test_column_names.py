"""Conditions, times and replicates, guessed from column names."""

import random
from itertools import product

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustagree_core._support.wording import Caution
from clustagree_core.present.setup import design_line
from clustagree_core.read.design.column_names import read_names
from clustagree_core.read.design.design import Design


def guess_design(names):
    return read_names(names)[0]


def header(path):
    return list(pd.read_csv(path, index_col=0, nrows=0).columns)


def replicate_sets(names):
    return sorted([names[column] for column in group] for group in guess_design(names).groups())


@pytest.mark.parametrize(
    "sets",
    [
        "WT_1 WT_2 WT_3 | KO_1 KO_2 KO_3",
        "WT_1 WT_3 | KO_1 KO_2 KO_3",
        "WT WT.1 WT.2 | KO KO.1 KO.2",
        "t0 t0.1 t0.2 | t10 t10.1 t10.2",
        "Day1.1 Day1.2 | Day2.1 Day2.2",
        "T_1 T_2 T_3 T_4 T_5 | Ctrl_1 Ctrl_2 Ctrl_3",
        "WT_A WT_B | KO_A KO_B",
        "ctrl1 ctrl2 ctrl3 | heat4 heat5 heat6",
        "ctrl_1.bam ctrl_2.bam | ko_1.sorted.bam ko_2.sorted.bam",
        "liver_R1 liver_R2 | brain_R1 brain_R2",
        "CD4_1 CD4_2 | CD8_1 CD8_2",
        "2D_1 2D_2 | 3D_1 3D_2",
        "T47D_1 T47D_2 | MCF7_1 MCF7_2",
        "E10.5_1 E10.5_2 | E11.5_1 E11.5_2",
        "IL2_rep1 IL2_rep2 | IL4_rep1 IL4_rep2",
        "LPS+_rep1 LPS+_rep2 | LPS-_rep1 LPS-_rep2",
        "p53+/+_1 p53+/+_2 | p53+/-_1 p53+/-_2 | p53-/-_1 p53-/-_2",
        "0h_a 0h_b | 2h_a 2h_b",
        "rep1.0h rep2.0h | rep1.2h rep2.2h",
        "ctrl_1 ctrl_2 | 1h_1 1h_2 | 2h_1 2h_2",
        "wt_0_1 wt_0_2 | wt_15_1 wt_15_2 | wt_30_1 wt_30_2",
        "S1_wt_0h S2_wt_0h | S3_wt_2h S4_wt_2h",
    ],
)
def test_replicates_are_found(sets):
    expected = sorted(group.split() for group in sets.split("|"))
    assert replicate_sets(sets.replace("|", "").split()) == expected


@pytest.mark.parametrize(
    "names",
    [
        "S01 S02 S03 S04",
        "t0 t0.5 t1 t1.5 t2 t2.5",
        "t0 t0.1 t0.2 t0.3 t1",
        "GSM101 GSM102 GSM103",
        "A01 A02 A03 B01 B02 B03",
        "T1 T2 T3 N1 N2 N3",
        "cln1 cln2 cln3 clb1 clb2",
        "swi4_0h swi5_0h swi4_1h swi5_1h",
        "cln1_0h cln2_0h cln1_1h cln2_1h",
        "A549_rep1 MCF7_rep1 K562_rep1",
        "S1_rep1 S2_rep1 S3_rep1",
        "0uM_0h 1uM_2h 10uM_2h 100uM_2h",
        "WT_stage1 WT_stage2 KO_stage1 KO_stage2",
        "WT_dose_1 WT_dose_2 KO_dose_1 KO_dose_2",
        "WT_G1 WT_G2 KO_G1 KO_G2",
        "wt_pH5 wt_pH6 ko_pH5 ko_pH6",
        "wt_1 wt_2 wt_4 ko_1 ko_2 ko_4",
        "NaCl_0.1 NaCl_0.2 KCl_0.1 KCl_0.2",
        "day1_0h day1_12h day2_0h day2_12h",
        "0h_drug_A 0h_drug_B 2h_drug_A 2h_drug_B",
        "a_0h b_0h a_2h b_2h",
        "hepatitis_A hepatitis_B influenza_A influenza_B",
        "Ctrl_IL1a Ctrl_IL1b KO_IL1a KO_IL1b",
        "strepA_0h strepB_0h strepA_2h strepB_2h",
        "soy_V1 soy_V2 soy_R1 soy_R2 soy_R3",
        "dox-_1 dox-_2 dox_1 dox_2",
    ],
)
def test_columns_that_may_differ_stand_alone(names):
    assert replicate_sets(names.split()) == sorted([name] for name in names.split())


@pytest.mark.parametrize(
    ("names", "times", "unit"),
    [
        ("0h 30min 1h 2hr", [0, 0.5, 1, 2], "h"),
        ("0h 0p5h 1h30 2h15min", [0, 0.5, 1.5, 2.25], "h"),
        ("wt_-1h wt_0h wt_1h", [-1, 0, 1], "h"),
        ("wt-1h wt-2h wt-3h", [1, 2, 3], "h"),
        ("1hpi 6hpi 2dpi", [1, 6, 48], "h"),
        ("T47D_0h T47D_2h T47D_8h", [0, 2, 8], "h"),
        ("D0 D3 Day_7", [0, 3, 7], "d"),
        ("t0 t0,5 t2 t11,5", [0, 0.5, 2, 11.5], ""),
        ("a_0 a_0.5 a_2", [0, 0.5, 2], ""),
        ("ZT0 ZT4 ZT8", [0, 4, 8], ""),
        ("E10.5 E11.5 E14.5", [10.5, 11.5, 14.5], ""),
        ("alpha0 alpha7 alpha14", [0, 7, 14], ""),
        ("0 15 30 120", [0, 15, 30, 120], ""),
    ],
)
def test_time_courses_are_read(names, times, unit):
    design = guess_design(names.split())
    assert (design.times.tolist(), design.time_unit, design.ordered) == (times, unit, True)


@pytest.mark.parametrize(
    "names",
    [
        "S1 S2 S3 S4",
        "SRR1039508 SRR1039509 SRR1039512",
        "101 102 205 310",
        "T1 T2 T3 T4 T5 T6 N1 N2",
        "CD4 CD8 CD14 CD19",
        "0M 0.5M 1M 2M",
        "0mM 5mM 10mM",
        "25C 30C 37C",
        "2D_1 2D_2 3D_1 3D_2",
    ],
)
def test_other_numbers_are_not_times(names):
    assert {sample.time for sample in guess_design(names.split()).samples} == {None}


def test_fission_names_give_its_published_sample_sheet(shared_data):
    sheet = pd.read_csv(shared_data / "leong2014_fission_samples.csv")
    samples = guess_design(header(shared_data / "leong2014_fission_counts.csv")).samples
    guessed = [[s.name, s.condition, s.time, f"r{s.replicate}"] for s in samples]
    assert guessed == sheet.to_numpy().tolist()


def test_eisens_experiments_are_separate_courses_without_replicates(shared_data):
    design = guess_design(header(shared_data / "eisen1998_yeast_2467.csv"))
    lengths = {design.names[part.start]: part.stop - part.start for part in design.courses()}
    assert [lengths[first] for first in ("alpha_0", "Elu_0", "cdc15_10", "heat_0")] == [
        18,
        14,
        15,
        6,
    ]
    assert len(design.groups()) == 79


@pytest.mark.parametrize("file", ["golub1999_train.csv", "nutt2003_desouto_1377.csv"])
def test_patients_have_no_order_and_no_replicates(shared_data, file):
    design = guess_design(header(shared_data / file))
    assert not design.ordered
    assert len(design.groups()) == len(design.names)


WORDS = st.sampled_from(["wt", "rep", "r", "t", "h", "min", "a", "S", "0", "1", "2", *"_.,- "])


@given(st.lists(st.lists(WORDS, max_size=5).map("".join), min_size=1, max_size=8, unique=True))
def test_any_names_give_each_column_one_place(names):
    design = guess_design(names)
    assert design.names == names
    assert sorted(column for group in design.groups() for column in group) == [*range(len(names))]


@pytest.mark.parametrize(
    ("names", "line"),
    [
        ("3w_1 3w_2 6m_1 6m_2", "2 times × 2 replicates"),
        ("ZT0_A ZT0_B ZT6_A ZT6_B ZT12_A", "3 times × 1 to 2 replicates"),
        ("Control_1 Control_2 Treatment_1 Treatment_2 Treatment_3", "2 groups of 2 to 3"),
        ("D1_T0 D1_T6 D2_T0 D2_T6", "2 conditions × 2 times, no replicates"),
        (
            "IL1_day0 IL1_day3 IL1_day7 IL2_day0 IL2_day3",
            "2 conditions × 2 to 3 times, no replicates",
        ),
        (
            "m1_Day_0 m1_Day_3 m1_Day_7 m2_Day_0 m2_Day_3 m2_Day_7",
            "2 conditions × 3 times, no replicates",
        ),
        ("0h 1h 2h 4h pool", "4 times, no replicates, and 1 sample with no time"),
        ("run_4100.d run_4105.d run_4110.d", "3 samples with no order or replicates"),
        ("dose_0 dose_10 dose_100", "3 samples with no order or replicates"),
    ],
)
def test_designs_are_stated_back(names, line):
    design, cautions = read_names(names.split())
    assert (design_line(design), cautions) == (line, [])


@pytest.mark.parametrize(
    "names",
    [
        "B_D1 B_D2 B_D3 NK_D1 NK_D2 NK_D3",
        "T1 T2 T4 T5",
        "T11 T23 T58",
        "1 2 3 4",
        "wt_0 wt_1 wt_2 ko_0 ko_1 ko_2",
        "3M 6M 12M",
        "0 28499 13688 66439",
        "Media_2.1 Media_2.2 Media_3.2 Exo_2.1 Exo_2.2 Exo_3.1 Exo_3.2",
        "6h 1w 1m",
        "E10.5 E12.5 E14.5 E16.5 P0 P7",
    ],
)
def test_an_unsure_guess_makes_no_time_and_is_pointed_out(names):
    design, [caution] = read_names(names.split())
    assert design == Design.unordered(names.split())
    assert isinstance(caution, Caution)
    assert repr(names.split()[0]) in caution


def test_m_is_read_by_its_neighbours():
    assert guess_design(["30m", "1h", "2h"]).times.tolist() == [0.5, 1, 2]
    assert guess_design(["3w", "8w", "6m"]).times == pytest.approx([3, 8, 26.09], abs=0.01)


DECORATIONS = [
    "{name}",
    "LFQ intensity {name}",
    "LFQ.intensity.{name}",
    "{name} MaxLFQ Intensity",
    "[{n}] {name}.raw.PG.Quantity",
    "D:\\ms\\5d\\{name}.d",
    "20240131_60min_DIA_{name}_Slot1-{n}_1_{run}.d",
    "20240131_{n:02}_{name}.mzML Peak area",
    "/data/t12/{name}/quant.sf",
    "../bam/{name}_S{n}_L001_R1_001Aligned.sortedByCoord.out.bam",
    "Abundance: F{n}: Sample, {name}",
]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("decoration", DECORATIONS)
def test_decorations_never_change_a_design(decoration, seed):
    rng = random.Random(f"{decoration} {seed}")
    conditions = rng.sample(["wt", "KO", "Treatment", "ctl", "MCF7", "high"], rng.randint(2, 4))
    times = rng.choice([[None], [0, *rng.sample(range(1, 49), rng.randint(2, 4))]])
    time_form = rng.choice(["_{}h", "_{}min", "_day{}", "_ZT{}", "_T{}"])
    replicate_form = rng.choice(["_{}", "-{}", "_rep{}", "_R{}"])
    truth = list(product(conditions, times, range(1, rng.randint(3, 9))))
    rng.shuffle(truth)
    plain = [
        c + ("" if t is None else time_form.format(t)) + replicate_form.format(r)
        for c, t, r in truth
    ]
    names = [decoration.format(name=name, n=n, run=4100 + n) for n, name in enumerate(plain, 1)]
    design, cautions = read_names(names)
    assert [(s.condition, s.time, int(s.replicate)) for s in design.samples] == truth
    assert (design.names, cautions) == (names, [])
