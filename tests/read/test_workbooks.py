import gzip
import io
from datetime import date

import openpyxl
import pytest

from clustagree_core.errors import InputError
from clustagree_core.read.formats.labels import read_labels
from clustagree_core.read.grids import source
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table import Layout
from clustagree_core.read.table_reader import read_table

COUNTS = [["gene", 0, 15, 30], ["0012", 1.046, 200, 3], [7157, 4, "#N/A", 6], ["g3", 7, 8, 9]]


def workbook(far_cell=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if far_cell:
        sheet[far_cell] = 1
    book.save(file)
    return Source("b.xlsx", file.getvalue())


def test_cells_keep_their_meaning():
    table = read_table(Source("b.xlsx.gz", gzip.compress(workbook(counts=COUNTS).data)))
    assert (table.ids, table.columns) == (("0012", "7157", "g3"), ("0", "15", "30"))
    assert str(table.values[:2].tolist()) == "[[1.046, 200.0, 3.0], [4.0, nan, 6.0]]"


def test_true_numbers_among_text_with_decimal_commas():
    table = read_table(workbook(s=[["gene", "a", "b"], ["g1", "0,5", 1.046], ["g2", "1,25", 2]]))
    assert table.values.tolist() == [[0.5, 1.046], [1.25, 2]]


def test_the_choice_of_sheet():
    samples = [["sample", "group", "time"], *([f"s{i}", "wt", i] for i in range(9))]
    book = workbook(blank=[], about=[["Table S1"]], samples=samples, counts=COUNTS, few=COUNTS[:2])
    table = read_table(book)
    assert (table.sheet, table.sheets) == ("counts", ("blank", "about", "samples", "counts", "few"))
    assert table.notes[0].startswith("Read the sheet 'counts'")
    assert read_table(book, Layout(sheet="few")).ids == ("0012",)
    assert read_labels(book).labels == ("wt",) * 9
    for sheet, message in [("x", "no sheet 'x'. Choose one of 'blank'"), ("blank", "is empty")]:
        with pytest.raises(InputError, match=message):
            read_table(book, Layout(sheet=sheet))


def test_a_bad_cell_does_not_move_the_choice_to_another_sheet():
    with pytest.raises(InputError, match="sheet 'first', row 5: gene 'g4' has 'low'"):
        read_table(workbook(first=[*COUNTS, ["g4", 1, "low", 2]], second=COUNTS))


def test_date_cells_are_pointed_out():
    table = read_table(workbook(s=[*COUNTS, [date(2021, 9, 2), 1, 2, 3]]))
    assert table.ids[-1] == "2021-09-02"
    assert "turned 1 gene name into dates" in " ".join(table.notes)


def test_limits(monkeypatch):
    with pytest.raises(InputError, match="stray cell far from the table"):
        read_table(workbook("ZZ50000", s=COUNTS))
    book = workbook(s=COUNTS)
    monkeypatch.setattr(source, "MAX_BYTES", len(book.data))
    with pytest.raises(InputError, match="once unpacked, is larger"):
        read_table(book)
