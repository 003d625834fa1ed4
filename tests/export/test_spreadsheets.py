"""What Excel makes of the tables."""

import codecs
import io

import openpyxl
import pandas as pd

from clustagree_core.export import excel_limits
from clustagree_core.export.tables import to_csv
from clustagree_core.export.workbook import to_workbook


def reopened(**sheets):
    return pd.read_excel(io.BytesIO(to_workbook(sheets)), None, engine="openpyxl")


def test_a_csv_file_has_a_byte_order_mark_only_if_it_needs_one():
    assert to_csv(pd.DataFrame({"id": ["a"]})) == b"id\na\n"
    table = pd.DataFrame({"id": ["TNF-α", "5 µM"]})  # noqa: RUF001
    assert to_csv(table).startswith(codecs.BOM_UTF8)
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(to_csv(table))), table)


def test_the_rows_and_columns_that_fit_are_kept():
    tall, wide = pd.DataFrame({"n": range(2**20 + 4)}), pd.DataFrame([range(2**14 + 1)])
    sheets = excel_limits.within_limits({"items": tall, "memberships": wide})
    assert (len(sheets["items"]), sheets["memberships"].shape[1]) == (2**20 - 1, 2**14)
    assert sheets["left out"].to_numpy().tolist() == [
        ["items", "The last 5 of 1,048,580 rows", "items.csv"],
        ["memberships", "The last 1 of 16,385 columns", "memberships.csv"],
    ]


def test_a_long_cell_ends_on_a_whole_gene_and_says_so():
    genes = [f"gene{number}" for number in range(9000)]
    table = pd.DataFrame({"genes": [", ".join(genes), "x" * 32_767, "🧬" * 20_000, None, "a"]})
    sheets = reopened(enrichment=table)
    cut, whole, doubled, *_ = sheets["enrichment"]["genes"]
    kept = cut.removesuffix(" … [cut]").split(", ")
    assert kept == genes[: len(kept)]
    assert 32_750 < len(cut) <= 32_767
    assert (whole, doubled) == ("x" * 32_767, "🧬" * 16_379 + " … [cut]")
    assert sheets["left out"].iloc[0, 1] == "The end of 2 cells under genes"
    assert table["genes"][0].endswith("gene8999")
    assert openpyxl.load_workbook(io.BytesIO(to_workbook({"a": table}))).active.title == "left out"


def test_tables_that_fit_get_no_further_sheet():
    assert list(reopened(a=pd.DataFrame({"x": ["y"]}), b=pd.DataFrame({"x": []}, dtype=str))) == [
        "a",
        "b",
    ]
