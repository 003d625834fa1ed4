"""What quantifiers write: many measures for each sample, or a row for each ion in each run."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from clustagree_core.api import inspect_file
from clustagree_core.errors import InputError
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table_reader import read_table
from tests.read.test_evidence import cautions, expression, read

RUNS = ["wt_a.raw", "wt_b.raw", "ko_a.raw", "ko_b.raw"]


def amounts(names, seed=0):
    frame = expression(np.random.default_rng(seed), names, "linear", n=60)
    return (frame * 1000).round().rename_axis("Protein IDs")


def tallies(names):
    frame = amounts(names, seed=1)
    return (np.log2(frame) - 10).round()


def from_text(text):
    return read_table(Source("t.csv", text.encode()))


@pytest.mark.parametrize(
    "names",
    [["A1", "A2", "A3_b", "U4", "U5_b"], ["s1.thermo.raw", "s2.thermo.raw"], ["only"]],
)
def test_measures_are_anchored_on_their_words(names):
    counted = ["Peptides", "Unique peptides", "Razor + unique peptides", "MS/MS count"]
    frame = pd.concat(
        [tallies(["", *names]).add_prefix(f"{m} ").rename(columns=str.strip) for m in counted]
        + [amounts(names, 2).add_prefix("Intensity "), amounts(names).add_prefix("LFQ intensity ")],
        axis=1,
    )
    table = read(frame.assign(**{"Peptide counts (all)": ["1;1;1"] + ["2"] * 59}))
    assert set(table.measures) == {*counted, "Intensity", "LFQ intensity"}
    np.testing.assert_array_equal(table.values, amounts(names))


@pytest.mark.parametrize("plexes", [["KUR-15"], ["fed", "fasted"], [f"M{n}" for n in range(8)]])
@pytest.mark.parametrize("with_totals", [False, True])
def test_each_channel_of_each_plex_is_one_sample(plexes, with_totals):
    channels = amounts([f"{channel} {plex}" for plex in plexes for channel in range(4)])
    totals = channels.T.groupby(lambda name: name[0]).sum().T
    every = pd.concat([totals, channels], axis=1) if with_totals else channels
    frame = pd.concat(
        [tallies(plexes).add_prefix(f"{m} ") for m in ("Peptides", "Unique peptides")]
        + [every.add_prefix(f"Reporter intensity {m}") for m in ("corrected ", "")]
        + [amounts(plexes).add_prefix(f"{m} ") for m in ("Intensity", "iBAQ")],
        axis=1,
    )
    assert read(frame).columns == tuple(channels.add_prefix("Reporter intensity corrected "))


def test_a_quantity_is_preferred_to_scores_and_a_name_to_a_hash():
    files, nodes = [f"F{n} Sample" for n in range(4)], [f"A{n} Sequest" for n in range(6)]
    frame = pd.concat(
        [tallies(nodes).add_prefix(m) for m in ("Number of Peptides ", "Coverage ")]
        + [amounts(files).add_prefix(m) for m in ("Abundances Normalized ", "Abundance ")],
        axis=1,
    ).rename_axis("Accession")
    hashes = pd.Index(np.random.default_rng(0).integers(-(2**62), 2**62, 60), name="Sequence ID")
    table = read(frame.reset_index().set_index(hashes))
    assert (table.id_column, table.measure) == ("Accession", "Abundances Normalized")


def test_whole_numbers_of_uniprot_rows_are_intensities():
    frame = (amounts(list("abcd")) // 100 + 40).rename_axis("Accession")
    assert not read(frame).intensities
    assert read(frame.rename("sp|{}|X_MOUSE".format)).intensities


def test_confidence_limits_are_no_samples():
    frame = amounts(["FPKM"])
    table = read(frame.assign(FPKM_conf_lo=frame.FPKM * 0.7, FPKM_conf_hi=frame.FPKM * 1.4))
    assert table.columns == ("FPKM",)
    assert "'FPKM_conf_lo'" in cautions(table)


def test_numbered_repeats_are_no_measures_beside_annotations():
    frame = amounts(["QC", "A", "B"] * 6)
    for number, name in enumerate(["fill", "dot", "reverse", "present", "parent", "weight"]):
        frame.insert(0, name, np.arange(60) % (number + 2))
    table = read(frame)
    assert (len(table.columns), table.measures) == (18, ())


def ions():
    rows = product(range(5), range(3), (2, 3), RUNS)
    frame = pd.DataFrame(
        [(f"P{p}", f"PEP{p}{'KRL'[n]}", z, run[:2], run) for p, n, z, run in rows],
        columns=["Protein", "Peptide Sequence", "Precursor Charge", "Condition", "File Name"],
    )
    rng = np.random.default_rng(0)
    return frame.assign(RT=rng.random(120) * 60, Area=rng.integers(10**4, 10**6, 120))


def totals(frame, by):
    return frame.pivot_table("Area", by, "File Name", "sum", sort=False)


def test_ions_are_added_up_with_a_caution():
    table = read(ions(), measure="Area")
    assert (table.columns, table.id_column) == (tuple(RUNS), "Peptide Sequence")
    np.testing.assert_array_equal(table.values, totals(ions(), "Peptide Sequence"))
    assert "added up" in cautions(table)
    assert table.intensities
    by_protein = read(ions(), id_column="Protein")
    np.testing.assert_array_equal(by_protein.values, totals(ions(), "Protein"))


def test_a_report_s_own_protein_quantity_is_taken():
    frame = ions()
    frame["PG.Quantity"] = frame.groupby(["Protein", "File Name"]).Area.transform("sum")
    table = read(frame.set_axis(pd.Index(np.arange(120) * 3 + 900, name="X")))
    assert (table.columns, cautions(table)) == (tuple(RUNS), "")
    np.testing.assert_array_equal(table.values, totals(frame, "Protein"))


def test_runs_are_the_samples_even_when_they_outnumber_the_genes():
    table = read(ions().query("Protein == 'P0'"))
    assert (table.columns, len(table.ids)) == (tuple(RUNS), 3)


def test_a_long_table_that_cannot_be_widened_is_refused_with_the_cause():
    frame = ions().rename(columns={"Area": "score"}).drop(columns="Precursor Charge")
    with pytest.raises(InputError, match="no column has one number for each gene"):
        read(frame.drop(columns="Peptide Sequence"))
    with pytest.raises(InputError, match="a single run"):
        read(ions()[::4])


def test_channels_from_several_runs_stay_wide_with_a_caution():
    frame = ions().assign(**{f"Abundance {n}": ions().Area + n for n in (126, 127, 128)})
    table = read(frame.drop(columns=["Area", "RT"]))
    assert table.columns == ("Abundance 126", "Abundance 127", "Abundance 128")
    assert "mixes rows from 4 values of 'File Name'" in cautions(table)


def test_names_that_mostly_repeat_get_a_caution():
    assert "only 1 name" in cautions(read(amounts(list("abcd")).rename(lambda _: "False")))


def test_the_id_column_is_chosen_in_each_of_several_files(tmp_path):
    frame = amounts(["a", "b"])
    for name in frame:
        own = {"Class": "Endogenous", "Name": frame.index.str.lower(), "Count": frame[name]}
        pd.DataFrame(own).to_csv(tmp_path / f"{name}.csv")
    found = inspect_file([tmp_path / "a.csv", tmp_path / "b.csv"], id_column="Name")
    assert (found["first_ids"][0], found["columns"]) == ("g0", ["a", "b"])


def test_semicolons_inside_long_cells_are_no_separator():
    words = {f"note {k}": ["x" * (5 + row % 40) for row in range(60)] for k in range(20)}
    frame = amounts(list("abcd")).assign(key="a;b;c", **words)
    assert read(frame).columns == tuple("abcd")


def test_text_in_a_column_that_stands_apart_refuses_nothing():
    rows = [f"g{n},{n}.5,{n}.1,{n}.2,{n}.3,{n}" for n in range(6)]
    text = "\n".join(["gene,a1,a2,a3,a4,changes", *rows, "g6,1,2,3,4,12-UNIMOD:35"])
    assert from_text(text).columns == ("a1", "a2", "a3", "a4")


def test_rows_about_the_samples_may_stand_above_the_headings():
    top = ",,Group,QC,A,A\n,,Order,1,2,3\nAlignment ID,Mz,Name,r1,r2,r3"
    table = from_text(top + "".join(f"\n{n},80.{n},m{n},900,80{n},700" for n in range(9)))
    assert (table.columns, len(table.ids), table.intensities) == (("r1", "r2", "r3"), 9, True)
    assert table.column_annotations["Group"].tolist() == ["QC", "A", "A"]
