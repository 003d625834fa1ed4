"""Any dialect reads back equal, and any damage ends in a table or an InputError."""

import csv
import gzip
import io
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from clustagree_core.errors import InputError
from clustagree_core.io.labels import read_labels
from clustagree_core.io.read import read_table
from clustagree_core.io.source import Source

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


PIECES = [*',,;\t "#!\n\n\r.-', "gene", "g1", "1", "0.5", "1,046", "NA", "Total", "é", "1e999"]
damage = st.tuples(st.integers(0, 60), st.integers(0, 12), st.sampled_from(PIECES))


@st.composite
def damaged_tables(draw):
    text = "gene,a,b,class\ng1,1.5,2,x\ng2,3,-4,y\ng3,5,6,x\n"
    for start, length, piece in draw(st.lists(damage, max_size=5)):
        text = text[:start] + piece + text[start + length :]
    return text.encode()


@settings(max_examples=300)
@given(
    damaged_tables()
    | st.lists(st.sampled_from(PIECES), max_size=30).map(lambda pieces: "".join(pieces).encode())
    | st.binary(max_size=60)
)
def test_only_input_errors_escape(data):
    with suppress(InputError):
        table = read_table(Source("t", data))
        assert table.values.shape == (len(table.ids), len(set(table.columns)))
        assert len(table.row_annotations) == len(table.ids)
    with suppress(InputError):
        assert any(read_labels(Source("t", data)).labels)
