import pandas as pd
import pytest

from clustagree_core.errors import InputError
from clustagree_core.present.setup import design_line, split_notes
from clustagree_core.read.design.design import Sample
from clustagree_core.read.design.design_frame import design_frame, design_from_frame
from clustagree_core.read.design.sample_sheet import read_sample_sheet
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table_reader import read_table, table_from_frame


def table_of(names):
    return table_from_frame(pd.DataFrame(1.5, index=["g"], columns=names.split()))


def read(text, names="a b c d"):
    return read_sample_sheet(Source("s.csv", text.encode()), table_of(names))


def sheet(**columns):
    cells = {heading: cells.split(",") for heading, cells in columns.items()}
    return pd.DataFrame({"sample": list("abcd"), **cells}).to_csv(index=False)


STRAINS, MINUTES = "wt,wt,ko,ko", "0,30,0,30"
PLAIN = sheet(strain=STRAINS, minute=MINUTES)
SAME_DESIGN = {
    "plain": PLAIN,
    "shuffled": "minute,strain,id\n30,ko,D\n0,wt,a\n9,x,z\n0,ko,c\n30,wt,b",
    "title and footer": f"Samples, May\n\n{PLAIN}\nMade by AB",
    "R's short header": PLAIN.removeprefix("sample,"),
    "R's short header, saved again": PLAIN.replace("sample,strain,minute", "strain,minute,"),
    "a row of units": sheet(strain=STRAINS, time=MINUTES).replace("\n", "\n,,(min)\n", 1),
    "units in the cells": sheet(strain=STRAINS, when="0,30 min,0min,0.5h"),
    "a column of units": sheet(strain=STRAINS, time=MINUTES, unit="min,min,min,min"),
    "clerical columns": sheet(
        strain=STRAINS,
        time_min=MINUTES,
        batch="1,2,2,1",
        fastq_1="w,x,y,z",
        type="single-read,paired-end,paired-end,paired-end",
        sex="F,M,M,M",
        organism="yeast,yeast,yeast,yeast",
        score="7.5,8,9,9.5",
        received="5/21/1997,3/29/2000,NA,3/29/2000",
    ),
    "a group that repeats the rest": sheet(group="w,x,y,z", strain=STRAINS, minute=MINUTES),
    "a group that ends in the time": sheet(group="wt_0,wt_30,ko_0,ko_30", minute=MINUTES),
    "samples in columns": f"Design,a,b,c,d\nstrain,{STRAINS}\nminute,{MINUTES}",
    "samples in columns, under a title": f"May\n,a,b,c,d\nstrain,{STRAINS}\nminute,{MINUTES}",
    "a line for each lane": PLAIN + "d,ko,30",
}


@pytest.mark.parametrize("text", SAME_DESIGN.values(), ids=SAME_DESIGN)
def test_ways_to_write_one_design(text):
    design = read(text).design
    assert design.samples == tuple(
        map(Sample, "abcd", STRAINS.split(","), [0, 30, 0, 30], strict=True)
    )
    assert design.time_unit == "min"


def test_factors_are_combined():
    found = read(sheet(strain=STRAINS, dose="0,5,0,5", lane="1,1,1,2"))
    conditions = [sample.condition for sample in found.design.samples]
    assert conditions == ["wt dose 0", "wt dose 5", "ko dose 0", "ko dose 5"]
    assert found.annotations["lane"].tolist() == ["1", "1", "1", "2"]
    assert "Conditions are from 'strain' and 'dose'." in found.notes


def test_a_slip_of_the_pen_is_no_condition():
    assert read(sheet(strain="WT,wt,wt,ko")).design.groups() == [[0, 1, 2], [3]]
    assert read(sheet(genotype="AA,AA,Aa,Aa")).design.groups() == [[0, 1], [2, 3]]


def test_the_overlap_is_told():
    found = read("WT.0h,wt\nko1,ko\nlost,ko", "WT-0h bams/ko1.sorted.bam extra")
    assert [(s.condition, s.include) for s in found.design.samples[:2]] == [
        ("wt", True),
        ("ko", True),
    ]
    assert not found.design.samples[2].include
    assert found.notes[:3] == (
        "The sheet names 2 of the table's 3 samples.",
        "Left out, as the sheet does not list them: 'extra'.",
        "In the sheet but not in the table: 'lost'.",
    )


@pytest.mark.parametrize(
    "column", [{"include": "yes,No,,TRUE"}, {"use": "x,,x,x"}, {"exclude": ",x,,"}]
)
def test_samples_can_be_left_out(column):
    assert read(sheet(strain=STRAINS, **column)).design.included() == [0, 2, 3]


def test_what_a_sheet_does_not_say_makes_no_replicates():
    assert len(read(sheet(batch="1,1,2,2")).design.groups()) == 4
    assert len(read(sheet(condition="wt,wt,NA,")).design.groups()) == 3


def test_a_sheet_without_times_has_none_but_names_that_give_them_get_a_caution():
    found = read("id,strain\na_0h,wt\na_2h,wt\nb_0h,ko\nb_2h,ko", "a_0h a_2h b_0h b_2h")
    assert design_line(found.design) == "2 groups of 2"
    [caution] = split_notes(found.notes)[0]
    assert "'a_0h', 'a_2h'" in caution
    donors = read("id,type\nB_D1,B\nB_D2,B\nT_D1,T\nT_D2,T", "B_D1 B_D2 T_D1 T_D2")
    assert (design_line(donors.design), split_notes(donors.notes)[0]) == ("2 groups of 2", [])


@pytest.mark.parametrize(
    "form", ["LFQ intensity {}", "[1] {}.raw.PG.Quantity", "D:\\ms\\{}.d", "{} MaxLFQ Intensity"]
)
def test_a_sheet_may_leave_out_what_all_names_share(form):
    names = [form.format(name) for name in "abcd"]
    table = table_from_frame(pd.DataFrame(1.5, index=["g"], columns=names))
    design = read_sample_sheet(Source("s.csv", PLAIN.encode()), table).design
    assert design.samples == tuple(
        map(Sample, names, STRAINS.split(","), [0, 30, 0, 30], strict=True)
    )


@pytest.mark.parametrize(
    ("heading", "cells", "line"),
    [
        ("age", "3 3 8 8 24 24", "2 conditions × 3 times, no replicates"),
        ("Age", "3w 3w 6m 6m 18m 18m", "2 conditions × 3 times, no replicates"),
        ("age", "young young young young old old", "4 groups of 1 to 2"),
        ("age", "61 47 55 61 72 38", "2 groups of 3"),
        ("OS_MONTHS", "6.1 4 55 61 7.2 38", "2 groups of 3"),
        ("source", "D1 D1 D2 D2 D3 D3", "6 samples with no order or replicates"),
    ],
)
def test_ages_are_times_when_they_were_planned(heading, cells, line):
    rows = zip("abcdef", ["wt", "ko"] * 3, cells.split(), strict=True)
    text = "\n".join([f"sample,strain,{heading}", *map(",".join, rows)])
    assert design_line(read(text, "a b c d e f").design) == line


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,group\nx,wt", "it has 'x' where the table has 'a'"),
        (PLAIN + "d,wt,30", "describes 'd' twice"),
        (PLAIN.replace("30", "0,5"), "more cells for 'b'"),
        (PLAIN.replace("30", "about 30", 1), "gives 'b' the time 'about 30'"),
        (PLAIN.partition("\n")[2], "no line of headings"),
        (sheet(include="1,1,maybe,0"), "'maybe' under 'include'"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_edited_frame():
    frame, table = design_frame(read(PLAIN).design), table_of("a b c d")
    frame.loc[1, "time"], frame.loc[2, "time"], frame.loc[3, "include"] = "2 h", None, False
    design = design_from_frame(frame, table)
    assert [sample.time for sample in design.samples] == [0, 120, None, 30]
    assert design.included() == [0, 1, 2]
    with pytest.raises(InputError, match="gives 'a' the time 'soon'"):
        design_from_frame(frame.assign(time="soon"), table)


def test_the_fission_sheet(shared_data):
    table = read_table(Source.from_path(shared_data / "leong2014_fission_counts.csv"))
    found = read_sample_sheet(
        Source.from_path(shared_data / "leong2014_fission_samples.csv"), table
    )
    assert found.design.samples[4] == Sample("wt_15_r2", "wt", 15, "r2")
    assert (list(map(len, found.design.groups())), found.design.time_unit) == ([3] * 12, "min")
