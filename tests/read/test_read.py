"""Tables as people save them."""

import gzip

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from clustagree_core.errors import InputError
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table import Layout, SkippedRow
from clustagree_core.read.table_reader import read_table

PLAIN = "gene,a,b,c\ng1,1.5,-2,3\ng2,4,5.25,6\ng3,7,8,9\n"
HEADING, BODY = PLAIN.split("\n", 1)
VALUES = [[1.5, -2, 3], [4, 5.25, 6], [7, 8, 9]]


def read(text, **layout):
    data = text.encode() if isinstance(text, str) else text
    return read_table(Source("t.csv", data), Layout(**layout))


def noted(table, words):
    return any(words in note for note in table.notes)


def long_table(replacements, delimiter=","):
    """Long enough for its middle to take the fast path. `replacements` are by line number."""
    lines = [HEADING, *(f"g{i},{i},{i % 7},1" for i in range(2, 6001))]
    lines = [replacements.get(number, line) for number, line in enumerate(lines, start=1)]
    return "\n".join(lines).replace(",", delimiter)


SAME_TABLE = {
    "tabs": PLAIN.replace(",", "\t"),
    "aligned spaces": PLAIN.replace(",", "   "),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "spaces and decimal commas": PLAIN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": PLAIN.replace("1.5", '"1,5"').replace("5.25", '"5,25"'),
    "padded cells": PLAIN.replace(",", " , "),
    "CR": PLAIN.replace("\n", "\r"),
    "doubled line ends": PLAIN.replace("\n", "\r\r\n"),
    "BOM": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.encode("utf-16"),
    "gzip": gzip.compress(PLAIN.encode()),
    "Unicode minus": PLAIN.replace("-", "−"),
    "R's short header": PLAIN.removeprefix("gene,"),
    "R's short header, saved again": "a,b,c,\n" + BODY,
    "R's row numbers": '"","gene","a","b","c"\n"1","g1",1.5,-2,3\n"2","g2",4,5.25,6\n"3",g3,7,8,9',
    "ids last": "a,b,c,gene\n1.5,-2,3,g1\n4,5.25,6,g2\n7,8,9,g3",
    "titles": "Table S1. Yeast, 1998\nAuthor,Chu,,\n\n" + PLAIN,
    "facts above the table": "Year,2024\n\n" + PLAIN,
    "footer, spaces": PLAIN.replace(",", " ") + "Made by hand on 3 May",
    "Excel's hint": "sep=;\n" + PLAIN.replace(",", ";"),
    "comments": "# run 3, 2024\n" * 80 + PLAIN.replace("g2", "# checked\ng2") + "#end",
    "headings in a comment": "# " + PLAIN,
    "headings in a comment, spaces": "# " + PLAIN.replace(",", " "),
    "blank rows": "\n,,,\n" + PLAIN.replace("g2", ",,,\n  \ng2") + "\n\n",
    "blank columns": "".join(f",{line.replace(',', ',,', 1)},\n" for line in PLAIN.split()),
    "delimiter after the data": f"{HEADING}\n" + BODY.replace("\n", ",\n"),
    "units": f"{HEADING}\n,log2,log2,log2\n{BODY}",
    "times": f"{HEADING}\nTime (h),0,1,2\n{BODY}",
    "groups": ",wt,wt,mutant\n" + PLAIN,
    "repeated headings": PLAIN.replace("g3", f"{HEADING}\ng3"),
    "footer": PLAIN + "\nSource: Chu et al.,unpublished\n",
    "total": PLAIN + "Total,12.5,11.25,18\n",
    "pasted fence": f"```csv\n{PLAIN}```",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_ways_to_save_one_table(text):
    table = read(text)
    assert (table.ids, table.columns) == (("g1", "g2", "g3"), ("a", "b", "c"))
    assert_array_equal(table.values, VALUES)


@pytest.mark.parametrize(
    ("heading", "columns"),
    [
        ("gene,0,15,30", ("0", "15", "30")),
        (",0,0.5,2", ("0", "0.5", "2")),
        ("0,15,30", ("0", "15", "30")),
        ("Gene ID,control,1,2", ("control", "1", "2")),
        ("gene,wt,wt,wt", ("wt", "wt (2)", "wt (3)")),
        (",wt,,mut\ngene,0h,2h,0h", ("wt 0h", "wt 2h", "mut 0h")),
        ("", ("column 2", "column 3", "column 4")),
    ],
)
def test_headings(heading, columns):
    table = read(f"{heading}\n{BODY}")
    assert table.columns == columns
    assert_array_equal(table.values, VALUES)


@pytest.mark.parametrize(
    "ids",
    [
        ("0012", "2310009E13", "NA", "nan", "#7", "1-Mar", "mt-Co1"),
        ("0012", "7157", "672"),
        ("编佛奥埃", "β-actin"),
    ],
)
def test_ids_stay_as_typed(ids):
    assert read("x,a,b\n" + "".join(f"{name},1,2\n" for name in ids)).ids == ids


def test_windows_text():
    assert read("gene,5 µM,37 °C\ng1,1,2\n".encode("cp1252")).columns == ("5 µM", "37 °C")


@pytest.mark.parametrize("text", ["a,b\n0.5,1\n2.5,3", "s1,s2\n40,1\n25,3"])
def test_rows_are_numbered_when_all_columns_are_samples(text):
    table = read(text)
    assert table.ids == ("1", "2")
    assert table.values.shape == (2, 2)
    assert noted(table, "rows are numbered")


def test_repeats_are_kept_and_noted():
    table = read("gene,a,a\ng1,1,2\ng1,3,4")
    assert table.ids == ("g1", "g1")
    assert noted(table, "separate rows: 'g1'")
    assert noted(table, "numbered: 'a'")


def test_gaps():
    table = read("gene,a,b,c\ng0,,,\ng1,#N/A,null,-Inf\ng2,1,2,3\ng3,4\ng4,NA,NA,NA")
    gap = np.nan
    assert_array_equal(table.values, [[gap] * 3, [gap] * 3, [1, 2, 3], [4, gap, gap], [gap] * 3])
    assert noted(table, "1 infinite value")
    assert noted(table, "1 short line as gaps (t.csv, line 5)")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,046", "12", "2,000,000"], [1046, 12, 2e6]),
        (["1,046", "12"], [1046, 12]),
        (["1,046", "0,5"], [1.046, 0.5]),
        (["1.046,5", "2.000", "1,5E-03"], [1046.5, 2000, 0.0015]),
        (["1 046", "1'046", "+3"], [1046, 1046, 3]),
        (["1.046", "2.125"], [1.046, 2.125]),
    ],
)
def test_thousands_and_decimals(cells, values):
    table = read("gene\ta\n" + "".join(f"g\t{cell}\n" for cell in cells))
    assert table.values[:, 0].tolist() == values


def test_annotations_are_text():
    text = "gene,a,cluster,b,size,note\ng1,1,3,2,07,x\ng2,3,NA,4,12,\n"
    table = read(text, columns=("b", "a"), label_columns=("Cluster",))
    assert_array_equal(table.values, [[2, 1], [4, 3]])
    expected = {"cluster": ["3", ""], "size": ["07", "12"], "note": ["x", ""]}
    assert table.row_annotations.to_dict("list") == expected
    assert read(text, label_columns=("cluster",)).columns == ("a", "b", "size")
    assert read(text, id_column="size").ids == ("07", "12")


def test_further_headings_describe_the_columns():
    assert read(SAME_TABLE["times"]).column_annotations["Time (h)"].tolist() == ["0", "1", "2"]


def test_skipped_rows_keep_their_places():
    table = read("gene,a\nN_unmapped,9\ng1,1\n,5\ng2,2\n__no_feature,7\n")
    assert table.ids == ("g1", "g2")
    assert table.skipped == (
        SkippedRow(0, "N_unmapped", "a total, not a gene"),
        SkippedRow(1, "", "no gene name on line 4"),
        SkippedRow(2, "__no_feature", "a total, not a gene"),
    )


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("odd,1,NA,2", [1, np.nan, 2]),
        ('odd,"1,046",2,3', [1046, 2, 3]),
        ("odd,1", [1, np.nan, np.nan]),
        ("\n# a remark\nodd,1,2,3", [1, 2, 3]),
    ],
)
def test_an_odd_line_deep_in_a_long_table(line, row):
    table = read(long_table({3000: line}))
    assert (len(table.ids), table.ids[2998]) == (5999, "odd")
    assert_array_equal(table.values[2998:3000], [row, [3001, 5, 1]])


REFUSALS = {
    "is empty": " \n",
    "no rows of data": HEADING,
    "no columns of numbers": "gene,note\ng1,x\ng2,y",
    "not a text table": b"\x89PNG\x00\x00",
    "cannot be read as a workbook": b"PK\x03\x04\x14\x00\x00\x00\x08\x00\xff\xfe\x81",
    "damaged or incomplete": gzip.compress(PLAIN.encode())[:-9],
    r"t.csv, line 3: gene 'g2' has 'high' under 'b', .* Enter a": PLAIN.replace("5.25", "high"),
    "line 2: gene 'g1' has 'low'": PLAIN.replace("1.5", "low"),
    "line 2: gene 'g1' has 'x'": "gene,a,b\ng1,x,y\ng2,1,2\ng3,3,4",
    "line 2: gene 'g1' has '<0.1'": "gene,a,b\ng1,1,<0.1\n" + "g,1,<0.1\n" * 3 + "g,1,2\ng,1,3",
    "line 3000: gene 'g' has 'x'": long_table({3000: "g,1,x,3"}),
    "line 5999: gene 'g' has 'x'": long_table({2000: "", 5999: "g,1,x,3"}),
    "line 4001: gene 'g' has 'x'": long_table({3000: '"two\nlines",1,2,3', 4000: "g,1,x,3"}),
    "line 3 has more cells": PLAIN.replace("5.25", "5,25"),
    "line 2 has more cells": "gene,a\ng1,1,5\ng2,2,5",
    "line 3 has fewer cells": PLAIN.replace("5.25", "").replace(",", " "),
    "line 3: .* quotation mark": PLAIN.replace("g2", '"g2'),
    "line 3000: .* quotation mark": long_table({3000: '"g,1,2,3', 3005: 'g",1,2,3'}),
    "line 2: '7,125' could be": "gene;a\ng1;7,125\ng2;8,500",
    "line 3000: '1.046' could be": long_table({3000: "g,1.046,2,3"}, ";"),
    "line 4: .* '7,5' .* another decimal mark": PLAIN.replace("7", '"7,5"'),
}


@pytest.mark.parametrize(("message", "text"), REFUSALS.items(), ids=REFUSALS)
def test_refusals_name_the_cause(message, text):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_unknown_column_lists_the_known_ones():
    with pytest.raises(InputError, match=r"no column 'd'\. Choose one of 'gene', 'a'"):
        read(PLAIN, label_columns=("d",))


@pytest.mark.parametrize(
    ("file", "shape", "first_id", "first_value"),
    [
        ("chu1998_sporulation_477.csv", (477, 7), "YAL062W", 0.3401),
        ("golub1999_train.csv", (7129, 38), "AFFX-BioB-5_at", -214),
        ("formats/htseq_count_twocolumns.tsv", (7124, 2), "15S_rRNA", 0),
        ("formats/r_write_csv2_*", (500, 15), "216705_s_at", 6.34749299732666),
        ("formats/r_write_table_*", (500, 12), "A1BG", 20.9330822987332),
        ("formats/spellman-combined.*", (500, 77), "YAL001C", 0.15),
        ("formats/sporulation-filtered_*", (474, 7), "YAL025C", 1.163781),
    ],
)
def test_real_files(shared_data, file, shape, first_id, first_value):
    table = read_table(Source.from_path(next(shared_data.glob(file))))
    assert (table.values.shape, table.ids[0], table.values[0, 0]) == (shape, first_id, first_value)
