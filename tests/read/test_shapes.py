"""Long tables, a file for each sample, and merged headings."""

import numpy as np
import pandas as pd
import pytest

from clustagree_core.api import inspect_file, open_study
from clustagree_core.errors import InputError
from clustagree_core.read.arguments import load_inputs
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table_reader import read_table
from tests.read.test_evidence import expression, read

GROUPS = pd.MultiIndex.from_product(
    [["wt", "ko"], [0, 2, 6], [1, 2]], names=["strain", "time", "rep"]
)
WIDE = expression(np.random.default_rng(0), GROUPS, "logs", n=40)
LONG = WIDE.stack(GROUPS.names).rename("value").reset_index()


def design(inputs):
    return [(s.condition, s.time) for s in inputs.design.samples]


@pytest.mark.parametrize(
    "columns",
    [
        ["gene", "strain", "time", "rep", "value"],
        ["strain", "time", "rep", "gene", "value"],
        ["gene", "strain", "time", "value"],
    ],
)
@pytest.mark.parametrize("saved", [True, False])
def test_a_long_table_equals_the_wide_one(columns, saved, tmp_path):
    LONG[columns].to_csv(tmp_path / "long.csv")
    inputs = load_inputs(tmp_path / "long.csv" if saved else LONG[columns])
    assert inputs.table.ids == tuple(WIDE.index)
    np.testing.assert_array_equal(inputs.table.values, WIDE)
    assert design(inputs) == [group[:2] for group in GROUPS]


def test_rows_that_a_long_table_lacks_are_gaps_and_its_descriptions_stay():
    named = LONG.assign(sample=LONG.groupby(GROUPS.names, sort=False).ngroup().map("S{}".format))
    table = read(named.assign(symbol=named.gene.str.lower()).drop(13).set_index("gene"))
    assert table.columns[:2] == ("S0", "S1")
    assert np.argwhere(np.isnan(table.values)).tolist() == [[1, 1]]
    assert table.row_annotations["symbol"].tolist() == WIDE.index.str.lower().tolist()


def test_genes_that_merely_repeat_make_no_long_table():
    peptides = expression(np.random.default_rng(0), ["a1", "a2", "b1", "b2"], "linear")
    peptides.index = pd.Index([f"P{number // 5}" for number in range(300)], name="gene")
    assert read(peptides.assign(charge=np.arange(300) % 2 + 2)).values.shape == (300, 4)


COUNTS = expression(np.random.default_rng(1), ["wt_1", "wt_2", "ko_1", "ko_2"])


@pytest.mark.parametrize("program", ["htseq", "salmon"])
def test_a_file_for_each_sample_equals_the_joined_table(program, tmp_path):
    paths = []
    for seed, (name, counts) in enumerate(COUNTS.items()):
        counts = counts.sample(frac=1, random_state=seed) if seed else counts
        if program == "htseq":
            paths.append(tmp_path / f"{name}.counts.txt")
            paths[-1].write_text(counts.to_csv(sep="\t", header=False) + "__no_feature\t9\n")
        else:
            (tmp_path / name).mkdir()
            paths.append(tmp_path / name / "quant.sf")
            columns = {"Length": 900, "TPM": counts / 7, "NumReads": counts}
            pd.DataFrame(columns).rename_axis("Name").to_csv(paths[-1], sep="\t")
    table = open_study(paths, 2, fdr=1).inputs.table
    assert (table.ids, table.columns) == (tuple(COUNTS.index), tuple(COUNTS))
    np.testing.assert_array_equal(table.values, COUNTS)


def test_files_of_other_genes_are_refused(tmp_path):
    COUNTS[["wt_1"]].to_csv(tmp_path / "a.csv")
    COUNTS[["wt_2"]].rename("x{}".format).to_csv(tmp_path / "b.csv")
    with pytest.raises(InputError, match="shares no gene with"):
        inspect_file([tmp_path / "a.csv", tmp_path / "b.csv"])


@pytest.mark.parametrize(
    ("headings", "columns"),
    [
        (",WT,,,,KO,,,\ngene,0h,2h,4h,8h,0h,2h,4h,8h", "WT 0h|WT 2h|KO 8h"),
        (
            ",WT,,,,KO,,,\n,0h,,2h,,0h,,2h,\ngene,r1,r2,r1,r2,r1,r2,r1,r2",
            "WT 0h r1|WT 0h r2|KO 2h r2",
        ),
        ("gene,WT,,,,KO,,,", "WT|WT (2)|KO (4)"),
    ],
)
def test_merged_headings(headings, columns):
    body = "".join(f"\ng{i}" + ",1.5" * 8 for i in range(5))
    found = read_table(Source("t.csv", (headings + body).encode())).columns
    assert "|".join([*found[:2], found[-1]]) == columns
