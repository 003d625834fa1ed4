import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from clustagree_core.errors import InputError
from clustagree_core.read.table import Layout
from clustagree_core.read.table_reader import table_from_frame

FRAME = pd.DataFrame({"a": [1, 2], "gene": ["0012", "NA"], 15: [0.1, np.inf]})


@pytest.mark.parametrize(
    ("frame", "ids"),
    [
        (FRAME, ("0012", "NA")),
        (FRAME.set_index("gene"), ("0012", "NA")),
        (FRAME.drop(columns="gene"), ("0", "1")),
        (FRAME.drop(columns="gene").set_axis([7157, 672]), ("7157", "672")),
        (FRAME.assign(entrez=[5, 9]).set_index(["gene", "entrez"]), ("0012", "NA")),
    ],
)
def test_ids(frame, ids):
    table = table_from_frame(frame)
    assert (table.ids, table.columns) == (ids, ("a", "15"))
    assert_array_equal(table.values, [[1, 0.1], [2, np.nan]])


def test_annotations_are_text():
    frame = FRAME.assign(cluster=[3.0, np.nan], kind=pd.Categorical([1, 2]), seen=[True, False])
    table = table_from_frame(frame, Layout(label_columns=("cluster",)))
    expected = {"cluster": ["3", ""], "kind": ["1", "2"], "seen": ["True", "False"]}
    assert table.row_annotations.to_dict("list") == expected


@pytest.mark.parametrize("dtype", ["float16", "float32", "Int64", "Sparse[float]", "object"])
def test_any_kind_of_number(dtype):
    frame = pd.DataFrame({"a": [1, None, 3], "b": [4, 5, 6]}).astype(dtype)
    assert_array_equal(table_from_frame(frame).values, [[1, 4], [np.nan, 5], [3, 6]])


def test_text_among_numbers_is_refused():
    frame = pd.DataFrame({"a": [1.5, "high", 2]}, index=["g1", "g2", "g3"])
    with pytest.raises(InputError, match="counts, row 2: gene 'g2' has 'high' under 'a'"):
        table_from_frame(frame, name="counts")


def test_an_empty_frame_is_refused():
    with pytest.raises(InputError, match="is empty"):
        table_from_frame(FRAME[:0])
