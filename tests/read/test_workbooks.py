import gzip
import io
import zipfile
from datetime import date

import openpyxl
import pytest

from clustagree_core._support.wording import Caution
from clustagree_core.errors import InputError
from clustagree_core.read.formats.labels import read_labels
from clustagree_core.read.grids import source
from clustagree_core.read.grids.source import Source
from clustagree_core.read.grids.workbook import grids_of
from clustagree_core.read.table import Layout
from clustagree_core.read.table_reader import read_table

COUNTS = [["gene", 0, 15, 30], ["0012", 1.046, 200, 3], [7157, 4, "#N/A", 6], ["g3", 7, 8, 9]]


def workbook(far_cell=None, dated=(), epoch=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.epoch = epoch or book.epoch
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if far_cell:
        sheet[far_cell] = 1
    for cell in dated:
        sheet[cell].number_format = "d-mmm"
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


@pytest.mark.parametrize("epoch", [None, openpyxl.utils.datetime.CALENDAR_MAC_1904])
@pytest.mark.parametrize("number", [2803, 0, 0.25, 1, 17, 59, 61, 7.125])
def test_a_number_in_the_format_of_a_date_is_that_number(number, epoch):
    rows = [["gene", date(2020, 1, 5), "b", "c"], ["g0", number, 2, 3], [date(2021, 9, 2), 1, 2, 3]]
    book = workbook(dated=["B2"], epoch=epoch, s=rows + [[f"g{i}", i, 5, 6] for i in range(1, 9)])
    table = read_table(book)
    assert table.values[0, 0] == number
    assert (table.columns[0], table.ids[1]) == ("2020-01-05", "2021-09-02")
    [note] = next(grids_of(book)).notes
    assert isinstance(note, Caution)
    assert f"B2 as {number}." in note


def test_a_date_that_may_hide_a_minus_sign_is_refused():
    rows = [["gene", "a", "b"], *([f"g{i}", i - 4.5, 1] for i in range(9))]
    with pytest.raises(InputError, match="not a number"):
        read_table(workbook(dated=["B6"], s=rows))


def ods_with_a_cell_at(row, column):
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    content = (
        '<office:document-content><table:table table:name="s">'
        f"<table:table-row>{cell}</table:table-row>"
        f'<table:table-row table:number-rows-repeated="{row}"><table:table-cell/></table:table-row>'
        f'<table:table-row><table:table-cell table:number-columns-repeated="{column}"/>{cell}'
        "</table:table-row></table:table></office:document-content>"
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", content)
    return Source("b.ods", file.getvalue())


@pytest.mark.parametrize("place", [(1_000_000, 16_000), (25_000, 1000)])
def test_a_far_cell_cannot_take_the_memory(place):
    assert next(grids_of(ods_with_a_cell_at(3, 3))).cells.shape == (5, 4)
    with pytest.raises(InputError, match="stray cell far from the table"):
        read_table(ods_with_a_cell_at(*place))


def test_limits(monkeypatch):
    with pytest.raises(InputError, match="stray cell far from the table"):
        read_table(workbook("ZZ50000", s=COUNTS))
    monkeypatch.setattr("clustagree_core.read.grids.workbook.MAX_SHEET_CELLS", 15)
    with pytest.raises(InputError, match="more than 15 cells"):
        read_table(workbook(s=COUNTS))
    book = workbook(s=COUNTS)
    monkeypatch.setattr(source, "MAX_BYTES", len(book.data))
    with pytest.raises(InputError, match="once unpacked, is larger"):
        read_table(book)
