"""What a table's own annotations, its names and its label files tell `Inputs`."""

import numpy as np
import pandas as pd
import pytest

from clustagree_core.present.setup import design_line, split_notes
from clustagree_core.read.grids.source import Source
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.table import Table

SERIALS = "S1 S2 S3 S4 S5 S6"


def inputs_of(names, **facts):
    columns = tuple(names.split())
    table = Table(
        name="t.csv",
        id_column="id",
        ids=("g",),
        columns=columns,
        values=np.ones((1, len(columns))),
        column_annotations=pd.DataFrame({h: cells.split() for h, cells in facts.items()}),
    )
    return Inputs(table=table)


@pytest.mark.parametrize(
    ("facts", "line"),
    [
        ({"Group": "a a b b c c"}, "3 groups of 2"),
        ({"Label": "0 0 0 1 1 1"}, "2 groups of 3"),
        ({"Group": "a a a b b b", "Time": "0 2 8 0 2 8"}, "2 conditions × 3 times, no replicates"),
        ({"Group": "a a a b b b", "Weight change per month": "1 2 3 4 5 6"}, "2 groups of 3"),
        ({"Class": "a a a b b b", "time": "9 2 31 4 5 6", "event": "0 1 0 1 1 0"}, "2 groups of 3"),
        ({"label": "Cy3 Cy5 Cy3 Cy5 Cy3 Cy5"}, "6 samples with no order or replicates"),
        ({"smoker": "y y y n n n"}, "6 samples with no order or replicates"),
    ],
)
def test_a_table_describes_its_samples(facts, line):
    assert design_line(inputs_of(SERIALS, **facts).design) == line


def test_described_groups_are_classes_of_separate_sources():
    inputs = inputs_of(SERIALS, Group="a a b b c c")
    assert "The table describes its samples under 'Group'." in inputs.notes
    assert len(set(inputs.sources)) == 6


def test_names_add_times_to_a_row_of_groups():
    inputs = inputs_of("a_0h a_2h b_0h b_2h", Group="wt wt ko ko")
    assert [(s.condition, s.time) for s in inputs.design.samples] == [
        ("wt", 0),
        ("wt", 2),
        ("ko", 0),
        ("ko", 2),
    ]


def test_an_unusable_description_does_not_refuse_the_table():
    inputs = inputs_of("a_1 a_2 b_1 b_2", Time="0 2 4 4-6")
    assert design_line(inputs.design) == "2 groups of 2"
    assert "'4-6'" in split_notes(inputs.notes)[0][0]


@pytest.mark.parametrize(("sizes", "sources"), [((3, 3, 2), 3), ((20, 9, 3), 32), ((7, 4, 4), 9)])
def test_a_sheets_large_groups_are_classes(sizes, sources):
    groups = np.repeat(list("abc"), sizes)
    names = [f"S{i}" for i in range(len(groups))]
    text = pd.DataFrame({"sample": names, "condition": groups}).to_csv(index=False)
    inputs = inputs_of(" ".join(names)).with_file("samples", Source("s.csv", text.encode()))
    assert len(set(inputs.sources)) == sources


def test_doubt_about_times_is_told_until_a_sheet_settles_it():
    inputs = inputs_of("B_D1 B_D2 T_D1 T_D2")
    assert "'B_D1'" in split_notes(inputs.notes)[0][0]
    sheet = Source("s.csv", b"sample,type\nB_D1,B\nB_D2,B\nT_D1,T\nT_D2,T")
    assert split_notes(inputs.with_file("samples", sheet).notes)[0] == []


@pytest.mark.parametrize(
    "text",
    [
        "#P\tS\tT\n#1\t1\t1\nPATIENT_ID\tSAMPLE_ID\tSUBTYPE\nb\tb-01\ty\na\ta-01\tx\nc\tc-02\tx",
        "SAMPLE_ID,PATIENT_ID,SUBTYPE\nb-01,b,y\na-01,a,x\nc-02,c,x",
        "tube,barcode,subtype\nk7,b-01,y\nk8,a-01,x\nk9,c-02,x",
    ],
)
def test_labels_join_on_the_column_that_matches(text):
    inputs = inputs_of("a-01 b-01 c-02").with_file("labels", Source("l.txt", text.encode()))
    assert inputs.labels_of(inputs.labels[0], "samples") == ("l", ("x", "y", "x"))


@pytest.mark.parametrize(
    ("line", "cautions"), [("1 1 0 0", 1), ("2 2 1 1", 1), ("0 0 1 1", 0), ("b b a a", 0)]
)
def test_a_cls_file_with_two_readings_gets_a_caution(line, cautions):
    cls = Source("c.cls", f"4 2 1\n# a b\n{line}\n".encode())
    assert len(split_notes(inputs_of("w x y z").with_file("labels", cls).notes)[0]) == cautions
