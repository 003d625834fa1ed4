import pytest

from clustagree_core.errors import InputError
from clustagree_core.read.formats.labels import labels_for, read_labels
from clustagree_core.read.grids.source import Source
from clustagree_core.read.names import made_unique, match_names
from clustagree_core.read.table import Labelling

BODY = "g1,01\ng2,NA\ng3,2\n"


def read(text, column=None):
    return read_labels(Source("modules.csv", text.encode()), column)


def join(pairs, ids):
    names, labels = zip(*(pair.split("=") for pair in pairs.split()), strict=True)
    return labels_for(Labelling(name="modules", ids=names, labels=labels), ids.split())


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "gene,cluster\n" + BODY,
        "what,where\n" + BODY,
        "My clusters\n\ngene,k3\n" + BODY + "\nMade in May",
        "sep=;\ngene;cluster\n" + BODY.replace(",", ";"),
        '"x"\n' + BODY.replace(",", " "),
        '"","x"\n' + BODY,
        ",gene,cluster\n0,g1,01\n1,g2,\n2,g3,2",
        "cluster,gene\n01,g1\n,g2\n2,g3",
        "gene\tcluster\tscore\ng1\t01\t0.5\ng2\ng3\t2\t0.1",
    ],
)
def test_ways_to_save_labels(text):
    assert read(text) == Labelling(name="modules", ids=("g1", "g2", "g3"), labels=("01", "", "2"))


def test_a_first_line_of_words_can_be_data():
    assert read("g1,cluster 1\ng2,None\ng3,-").labels == ("cluster 1", "None", "-")
    assert read("g1,\ng2,early\ng3,late").ids == ("g1", "g2", "g3")


def test_a_chosen_column():
    assert read("x,y,z\ns1,ALL,B cell\ns2,ALL,T cell", "z").labels == ("B cell", "T cell")


@pytest.mark.parametrize(
    ("text", "message"),
    [("g1\ng2\n", "only one column"), ("gene,cluster\n", "no rows"), ("id,k\ng1,NA", "no labels")],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("pairs", "ids", "labels"),
    [
        ("b=2 a=1 z=9", "a b c", ("1", "2", "")),
        ("a=1", "a a", ("1", "1")),
        ("a=1 a=1 a=", "a", ("1",)),
        ("a=1 b=3 a=2", "a a b", ("1", "2", "3")),
        ("a=1 z=1 z=2", "A", ("1",)),
    ],
)
def test_labels_are_joined_by_name(pairs, ids, labels):
    assert join(pairs, ids) == labels


def test_conflicting_labels_are_refused():
    with pytest.raises(InputError, match="'a' more than once, as '1', '2'"):
        join("a=1 a=2", "a")


def test_labels_that_match_nothing_show_both_sides():
    with pytest.raises(InputError, match=r"'ACT1' where the table has 'YFL039C'\. Use the same"):
        join("ACT1=1", "YFL039C")


@pytest.mark.parametrize(
    ("wanted", "known", "pairs"),
    [
        (["WT-0h", "2h", "act1 "], ["X2h", "ACT1", "WT.0h"], ["WT.0h", "X2h", "ACT1"]),
        (["WT.0h"], ["wt-0h"], ["wt-0h"]),
        (["dl", "Dl"], ["Dl"], [None, "Dl"]),
        (["dl"], ["Dl", "DL"], [None]),
        (["a-1", "a 1"], ["a.1"], [None, None]),
        (["CD4+"], ["CD4-"], [None]),
    ],
)
def test_loose_spellings_match_when_there_is_one_reading(wanted, known, pairs):
    assert list(map(match_names(wanted, known).get, wanted)) == pairs


def test_numbering_never_takes_a_name_that_was_typed():
    assert made_unique(["a", "a", "a (2)", ""]) == ["a", "a (3)", "a (2)", "column 4"]
