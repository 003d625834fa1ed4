"""Any dialect reads back equal, and any damage ends in a table or an InputError."""

import csv
import gzip
import io
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from clustagree_core.errors import InputError
from clustagree_core.read.design.design import Design, Sample
from clustagree_core.read.design.design_frame import design_frame, design_from_frame
from clustagree_core.read.design.sample_sheet import read_sample_sheet
from clustagree_core.read.formats.gene_lists import (
    read_descriptions,
    read_gene_list,
)
from clustagree_core.read.formats.labels import read_labels
from clustagree_core.read.gene_sets.reader import read_gene_sets
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table import Layout
from clustagree_core.read.table_reader import read_table

IDS = ["YAL001C", "0012", "2310009E13", "NA", "nan", "a, b", 'the "x"', "β-Act", "1-Mar", "p;q"]


@given(
    seed=st.integers(0, 1000),
    n_rows=st.sampled_from([1, 2, 9, 2500]),
    n_columns=st.integers(2, 5),
    delimiter=st.sampled_from(",;\t |"),
    mark=st.sampled_from(".,"),
    minus=st.sampled_from("-−"),
    gap=st.sampled_from(["NA", "#N/A", "null", ""]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    corner=st.sampled_from([["gene"], []]),
    title=st.sampled_from([[], [["# made by a script"]], [["Table S1"], []]]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_tables_read_back_equal(
    seed,
    n_rows,
    n_columns,
    delimiter,
    mark,
    minus,
    gap,
    quoting,
    line_end,
    encoding,
    corner,
    title,
    pack,
):
    rng = np.random.default_rng(seed)
    ids = tuple(rng.choice(IDS, n_rows).tolist())
    columns = tuple(f"t{j} h" for j in range(n_columns))
    values = rng.normal(scale=50, size=(n_rows, n_columns))
    values[2:][rng.random(values[2:].shape) < 0.1] = np.nan
    gap = gap or "NA" * (delimiter == " ")

    def spelled(value):
        return gap if np.isnan(value) else str(value).replace(".", mark).replace("-", minus)

    rows = [[name, *map(spelled, row)] for name, row in zip(ids, values, strict=True)]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=line_end)
    writer.writerows([*title, [*corner, *columns], *rows])

    table = read_table(Source("t", pack(text.getvalue().encode(encoding))))
    assert (table.ids, table.columns) == (ids, columns)
    assert_array_equal(table.values, values)


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@st.composite
def savers(draw, delimiters=",;\t"):
    """A function from rows to a file in some dialect."""
    if draw(st.integers(0, 4)) == 0:
        return lambda rows: Source("t", workbook(rows))
    dialect = {
        "delimiter": draw(st.sampled_from(delimiters)),
        "quoting": draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        "lineterminator": draw(st.sampled_from(["\n", "\r\n", "\r"])),
    }
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    pack = draw(st.sampled_from([bytes, gzip.compress]))

    def save(rows):
        csv.writer(text := io.StringIO(), **dialect).writerows(rows)
        return Source("t", pack(text.getvalue().encode(encoding)))

    return save


def in_format(kind, ids, columns, values):
    def rows(around):
        return [[*around(name), *row] for name, row in zip(ids, values.tolist(), strict=True)]

    n, m = values.shape
    plain, named = rows(lambda name: [name]), rows(lambda name: [name, "a kinase"])
    return {
        "plain": [["gene", *columns], *plain],
        "transposed": [
            ["sample", *ids],
            *([c, *v] for c, v in zip(columns, values.T.tolist(), strict=True)),
        ],
        "GCT 1.2": [["#1.2"], [n, m], ["Name", "Description", *columns], *named],
        "GCT 1.3": [
            *(["#1.3"], [n, m, 1, 1], ["id", "size", *columns], ["dose", "na", *range(m)]),
            *rows(lambda name: [name, 7]),
        ],
        "RES": [
            ["Description", "Accession", *(cell for name in columns for cell in (name, ""))],
            *([""], [n]),
            *(["x", name, *(cell for v in row for cell in (v, "P"))] for name, *row in plain),
        ],
        "PCL": [
            *(["UID", "NAME", "GWEIGHT", *columns], ["EWEIGHT", "", "", *[1] * m]),
            *rows(lambda name: [name, "", 1]),
        ],
        "GEO series matrix": [
            *(["!Series_title", "A study"], ["!series_matrix_table_begin"], ["ID_REF", *columns]),
            *(*plain, ["!series_matrix_table_end"]),
        ],
    }[kind]


@pytest.mark.parametrize(
    "kind", ["plain", "transposed", "GCT 1.2", "GCT 1.3", "RES", "PCL", "GEO series matrix"]
)
@settings(max_examples=15)
@given(seed=st.integers(0, 1000), n_rows=st.sampled_from([6, 300]), save=savers())
def test_every_format_reads_back_equal(kind, seed, n_rows, save):
    rng = np.random.default_rng(seed)
    ids, columns = tuple(rng.choice(IDS, n_rows).tolist()), ("wt 0h", "wt 2h", "ko, late", "ko")
    values = rng.normal(scale=50, size=(n_rows, 4)).round(6)
    source = save(in_format(kind, ids, columns, values))
    table = read_table(source, Layout(transpose=kind == "transposed"))
    assert (table.ids, table.columns, table.doubt) == (ids, columns, "")
    assert_array_equal(table.values, values)


@given(ids=st.permutations(IDS), save=savers(), swap=st.booleans())
def test_files_of_text_read_back_equal(ids, save, swap):
    labels = tuple(f"set {i % 3}" for i in range(len(ids)))
    rows = [("gene", "cluster"), *zip(ids, labels, strict=True)]
    source = save([row[::-1] if swap else row for row in rows])
    assert (read_labels(source).ids, read_labels(source).labels) == (tuple(ids), labels)
    assert read_descriptions(source).to_dict("list") == {"gene": ids, "cluster": list(labels)}
    assert read_gene_list(source).ids == tuple(ids)
    assert read_gene_sets(source).members == {f"set {i}": tuple(ids[i::3]) for i in range(3)}


@given(
    facts=st.lists(
        st.tuples(
            st.sampled_from(["", "wt", "NA", "-dox", "10", "a, b; c 1 2"]),
            st.none() | st.floats(-100, 1e6) | st.sampled_from([0.0, 1 / 3, 15.0]),
            st.sampled_from(["1", "01", "r2"]),
            st.booleans(),
        ),
        min_size=5,
        max_size=5,
    ),
    unit=st.sampled_from(["", "s", "min", "h", "d", "wk", "mo"]),
    save=savers(),
)
def test_designs_read_back_equal(facts, unit, save):
    table = read_table(Source("t", b"gene\tt0,5\t#2\t15\tNA\twt 1\ng\t1\t2\t3\t4\t5"))
    samples = tuple(Sample(name, *fact) for name, fact in zip(table.columns, facts, strict=True))
    design = Design(samples, unit if any(s.time is not None for s in samples) else "")
    frame = design_frame(design)
    assert design_from_frame(frame[::-1], table) == design
    assert (
        read_sample_sheet(save([list(frame), *frame.to_numpy().tolist()]), table).design == design
    )


PIECES = [*',,;\t "#!\n\n\r.-', "gene", "g1", "1", "0.5", "1,046", "NA", "Total", "é", "1e999", ""]
SEEDS = [
    "gene,a,b,class\ng1,1.5,2,x\ng2,3,-4,y\ng3,5,6,x\n",
    "#1.2\n2\t2\nName\tDescription\ta\tb\ng1\tx\t1\t2\ng2\ty\t3\t4\n",
    "#1.3\n1\t2\t1\t1\nid\tn\ta\tb\nk\tna\t1\t2\ng1\t7\t1\t2\n",
    "Description\tAccession\ta\t\tb\n\tx\t\ty\n1\nd\tg1\t1\tA\t2\tP\n",
    "GID\tU\tGWEIGHT\ta\nEWEIGHT\t\t\t1\nGENE1X\tg1\t1\t2\n",
    '!Sample_title\t"x"\n!series_matrix_table_begin\nID_REF\ta\ng1\t1\n',
    "Geneid\tChr\tStart\tEnd\tStrand\tLength\ta\ng1\t1\t2\t3\t+\t4\t5\n",
    "N_unmapped\t1\t1\t1\ng1\t2\t3\t4\n",
    "2 2 1\n# x y\n0 1\n",
    "sample,group,hour,rep,use\na,x,1,1,y\nb,y,2,1,n\n",
    "gene,logFC,padj\ng1,1,0.01\ng2,2,NA\n",
    "s1\tna\tg1\tg2\ns2\tna\tg3\n",
]
TABLE = read_table(Source("t", SEEDS[0].encode()))
READERS = [
    read_labels,
    read_gene_list,
    read_gene_sets,
    read_descriptions,
    lambda source: read_sample_sheet(source, TABLE),
]
damage = st.tuples(st.integers(0, 70), st.integers(0, 12), st.sampled_from(PIECES))


@st.composite
def damaged_tables(draw):
    text = draw(st.sampled_from(SEEDS))
    for start, length, piece in draw(st.lists(damage, max_size=5)):
        text = text[:start] + piece + text[start + length :]
    return text.encode()


def read_in_every_way(data):
    for transpose in (False, True):
        with suppress(InputError):
            table = read_table(Source("t", data), Layout(transpose=transpose))
            assert table.values.shape == (len(table.ids), len(set(table.columns)))
            assert len(table.row_annotations) == len(table.ids)
    for read in READERS:
        with suppress(InputError):
            read(Source("t", data))


@settings(max_examples=250)
@given(
    damaged_tables()
    | st.lists(st.sampled_from(PIECES), max_size=30).map(lambda pieces: "".join(pieces).encode())
    | st.binary(max_size=60)
)
def test_only_input_errors_escape(data):
    read_in_every_way(data)


BOOK = zipfile.ZipFile(io.BytesIO(workbook([["gene", "a", "b"], ["g1", 1, 2.5], ["g2", 3, 4]])))


@given(st.integers(0, 1000), st.integers(0, 9), st.sampled_from(PIECES), st.booleans())
def test_only_input_errors_escape_from_damaged_workbooks(start, length, piece, inside):
    def damaged(data):
        return data[:start] + piece.encode() + data[start + length :]

    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for part in BOOK.namelist():
            data = BOOK.read(part)
            archive.writestr(zipfile.ZipInfo(part), damaged(data) if "sheet1" in part else data)
    read_in_every_way(file.getvalue() if inside else damaged(file.getvalue()))
