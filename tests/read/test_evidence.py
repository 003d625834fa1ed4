"""Columns and rows are samples and genes only on evidence, whatever they are called."""

import string

import numpy as np
import pandas as pd
import pytest

from clustagree_core._support.wording import Caution
from clustagree_core.errors import InputError
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table import Layout
from clustagree_core.read.table_reader import read_table

TISSUES = ["liver", "brain", "heart", "kidney", "spleen", "lung", "skin", "testis", "colon"]
STATISTICS = {
    "p": lambda x, rng: rng.random(len(x)) ** 3,
    "t": lambda x, rng: rng.normal(0, 4, len(x)),
    "weight": lambda x, rng: rng.lognormal(4, 0.6, len(x)),
    "length": lambda x, rng: rng.integers(300, 9000, len(x)),
    "position": lambda x, rng: rng.integers(1, 10**8, len(x)),
    "cluster": lambda x, rng: rng.integers(1, 8, len(x)),
    "mean": lambda x, rng: x.mean(axis=1),
    "group mean": lambda x, rng: x[:, :2].mean(axis=1),
    "highest": lambda x, rng: x.max(axis=1),
    "spread": lambda x, rng: x.std(axis=1, ddof=1),
    "change": lambda x, rng: np.log2((np.abs(x[:, 0]) + 1) / (np.abs(x[:, -1]) + 1)),
}


def read(frame, **layout):
    return read_table(Source("t.csv", frame.to_csv().encode()), Layout(**layout))


def cautions(table):
    return " ".join(note for note in table.notes if isinstance(note, Caution))


def expression(rng, names, kind="counts", n=300):
    shapes = rng.normal(size=(4, len(names))).cumsum(axis=1) * 0.4
    ratios = shapes[rng.integers(4, size=n)] * rng.normal(1, 1, (n, 1))
    ratios += rng.normal(0, 0.3, ratios.shape)
    logs = ratios + rng.normal(8, 2, (n, 1))
    linear = 2**logs * rng.lognormal(0, 0.3, len(names))
    values = {"ratios": ratios, "logs": logs, "linear": linear, "counts": rng.poisson(linear)}[kind]
    ids = pd.Index([f"G{number}" for number in range(n)], name="gene")
    return pd.DataFrame(values, ids, names).round(4)


def random_names(rng):
    groups = rng.choice(["WT", "KO", "drug", "mock", "hot"], rng.integers(2, 4), replace=False)
    repeats, times = range(1, rng.integers(3, 5)), sorted(rng.choice(48, 5, replace=False))
    return [
        [f"{group}_{r}" for group in groups for r in repeats],
        [f"{group} {t}h rep{r}" for group in groups for t in times[:3] for r in repeats],
        [f"{t}min" for t in times],
        [f"GSM{4100 + number}" for number in range(rng.integers(4, 30))],
        [f"{tissue}_{group}" for group in groups for tissue in TISSUES[:3]],
        TISSUES[: rng.integers(5, 10)],
    ][rng.integers(6)]


def with_statistics(seed):
    rng = np.random.default_rng(seed)
    names, kind = random_names(rng), rng.choice(["ratios", "logs", "linear", "counts"])
    frame, added = expression(rng, names, kind), []
    values = frame.to_numpy(float)
    # Nothing at all tells one more log ratio from samples whose names have no pattern.
    blind = {"change", "t"} if kind == "ratios" and names[0] == "liver" else set()
    for statistic in rng.choice(sorted(set(STATISTICS) - blind), rng.integers(1, 5), replace=False):
        letters = rng.choice(list(string.ascii_letters + " (/"), rng.integers(2, 9))
        added.append("".join([*rng.choice(list(string.ascii_letters), 2), *letters]).strip())
        place = rng.choice([0, frame.shape[1], frame.shape[1], rng.integers(frame.shape[1])])
        frame.insert(place, added[-1], STATISTICS[statistic](values, rng).round(4))
    return frame, names, added


def test_no_statistic_is_clustered_and_no_sample_is_lost_without_a_caution():
    exact = 0
    for seed in range(150):
        frame, names, added = with_statistics(seed)
        table = read(frame)
        for name in set(names) ^ set(table.columns):
            assert repr(name) in cautions(table), seed
        exact += list(table.columns) == names
        clean = read(frame.drop(columns=added))
        assert (list(clean.columns), clean.doubt) == (names, ""), seed
    assert exact >= 135


def test_a_failed_library_stays_among_its_replicates():
    rng = np.random.default_rng(0)
    frame = expression(rng, ["wt_1", "wt_2", "wt_3", "ko_1", "ko_2", "ko_3"])
    frame["ko_3"] = rng.poisson(0.5, len(frame))
    assert read(frame).columns == tuple(frame)


def test_a_bad_cell_outside_the_samples_refuses_nothing():
    frame = expression(np.random.default_rng(0), ["a1", "a2", "b1", "b2"])
    place = pd.Series(np.arange(300) % 22 + 1, frame.index, object)
    place.iloc[250] = "X"
    assert read(frame.assign(where=place)).columns == tuple(frame)


def test_a_nearly_empty_column_is_left_out():
    frame = expression(np.random.default_rng(0), ["0h", "1h", "2h", "4h"], "logs")
    frame.iloc[10:, 2] = np.nan
    table = read(frame)
    assert table.columns == ("0h", "1h", "4h")
    assert "nearly empty, and were left out: '2h'" in cautions(table)


def test_unknown_measures_are_told_by_their_values_and_offered_by_name():
    counts = expression(np.random.default_rng(0), ["wt_1", "wt_2", "ko_1", "ko_2"])
    both = pd.concat([counts.add_suffix(" foo"), np.log2(counts + 1).add_suffix(" bar")], axis=1)
    assert sorted(read(both).measures) == ["bar", "foo"]
    assert "Choose the measure" in read(both).doubt
    chosen = read(both, measure="FOO")
    assert not chosen.doubt
    np.testing.assert_array_equal(chosen.values, counts)
    with pytest.raises(InputError, match="no such measure"):
        read(both, measure="baz")


@pytest.mark.parametrize("summary", ["sum", "mean", "median", "std", "max"])
@pytest.mark.parametrize("at_top", [False, True])
def test_summary_rows_are_told_by_their_values(summary, at_top):
    frame = expression(np.random.default_rng(0), ["a1", "a2", "b1", "b2"], "linear")
    row = frame.agg([summary]).round(1).set_axis(["Qwerty"])
    table = read(pd.concat([row, frame] if at_top else [frame, row]).rename_axis("gene"))
    assert table.ids == tuple(frame.index)
    assert [row.id for row in table.skipped] == ["Qwerty"]
    assert len(read(frame.rename({"G0": "Max", "G299": "Sd"})).ids) == 300


def test_a_row_of_labels_describes_the_samples():
    frame = expression(np.random.default_rng(0), list("abcdef"), "linear")
    labels = pd.DataFrame([[0, 0, 0, 1, 1, 1]], ["Qwerty"], frame.columns)
    table = read(pd.concat([labels, frame]).rename_axis("gene"))
    assert table.column_annotations["Qwerty"].tolist() == list("000111")
    assert table.ids == tuple(frame.index)


def test_the_heading_row_can_be_chosen():
    source = Source("t.csv", b"gene,x,y\ng0,1,2\ngene,a,b\ng1,3,4\ng2,5,6")
    table = read_table(source, Layout(heading_row=3))
    assert (table.ids, table.columns) == (("g1", "g2"), ("a", "b"))
