"""Names in figures: bounded, told apart, and clear of the data."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from clustagree_core import assess
from clustagree_core.present.figures import style
from clustagree_core.present.figures.catalogue import figures_of
from clustagree_core.present.figures.features import FeatureAxis
from clustagree_core.present.figures.labels import LETTERS, fitted
from clustagree_core.read.design.design import Design, Sample
from tests.core.datasets import blobs, frame

BAMS = [f"HASM_donor{n}_18h_SRR10395{n:02}_Aligned.sortedByCoord.out.bam" for n in range(8)]
QUICK = {"runs": 19, "workers": 1}


@pytest.fixture(scope="module")
def genes():
    """Two conditions in alternate columns, 13 clusters, and long names for everything."""
    values, truth = blobs(130, 8, 13)
    table = frame(values, BAMS).rename(index={"g7": "P45974-2;USP5;F5H571"})
    sheet = pd.DataFrame({"sample": BAMS, "condition": ["control", "treated"] * 4})
    options = {"fdr": 1, "highlight": ["Usp5"], "names": [f"1={'Binders of chains ' * 5}"]}
    sets = pd.DataFrame({"gene": table.index, "set": [f"pathway {n}" for n in truth]})
    return figures_of(assess(table, 13, samples=sheet, gene_sets=sets, **options, **QUICK))


@pytest.mark.parametrize(
    "names",
    [
        BAMS,
        [f"{'a' * 30}{n}{'b' * 30}" for n in range(12)],
        [f"{'a' * 30}{m}{'b' * 30}{n}{'c' * 30}" for m in "xy" for n in "xy"],
        ["a" * n for n in range(18, 40)],
        ["short", "long " * 9, "long " * 9, "_" * 30, ""],
    ],
)
@pytest.mark.parametrize("most", [6, 20])
def test_shortened_names_are_bounded_and_stay_apart(names, most):
    short = fitted(names, most)
    assert max(map(len, short)) <= most
    assert len(set(short)) == len(set(names))


def test_no_name_in_any_figure_is_long_and_the_numbers_keep_them_whole(genes):
    for name in ("heatmap", "profiles", "consensus", "local_agreement", "pca"):
        figure = genes[name].draw()
        axes = *figure.select_xaxes(), *figure.select_yaxes()
        texts = [text for axis in axes for text in axis.ticktext or ()]
        assert max(map(len, texts + [t.name or "" for t in figure.data])) <= LETTERS, name
        assert genes[name].numbers()["cluster_name"].str.len().max() > 80
    assert genes["heatmap"].draw().layout.xaxis.ticktext[0] == "donor0_SRR1039500"
    assert list(genes["heatmap"].numbers())[-8:] == BAMS[::2] + BAMS[1::2]


def test_replicates_are_grouped_and_named_by_condition(genes):
    profiles = genes["profiles"].draw()
    assert profiles.layout.xaxis.ticktext == ("control", "treated")
    assert np.flatnonzero(np.isnan(profiles.data[1].x)).tolist() == [4]
    assert genes["profiles"].numbers()["condition"][3:5].tolist() == ["control", "treated"]
    above = {note.text: note.x for note in genes["heatmap"].draw().layout.annotations}
    assert (above["control"], above["treated"]) == (1.5, 5.5)


def test_many_conditions_are_named_by_how_they_begin(analysis):
    rates = [(food, rate / 20) for food in ("glucose", "uracil") for rate in range(1, 10)]
    design = Design(tuple(Sample(f"{f[0]}{r}", f"{f}-limited at rate {r}") for f, r in rates))
    prepared = replace(analysis.prepared, features=design, values=np.zeros((90, 18)))
    assert FeatureAxis.of(prepared, pixels=140).settings["ticktext"] == ["glucose", "uracil"]
    assert len(FeatureAxis.of(prepared, pixels=300).settings["ticktext"]) == 18


def test_a_highlight_is_as_typed_and_clear_of_curves_and_cluster_numbers(genes):
    layout = genes["profiles"].draw().layout
    [label] = (note for note in layout.annotations if note.text == "Usp5")
    assert (label.x, label.xanchor, label.ax > 0) == (7, "left", True)
    assert len({axis.range for axis in genes["profiles"].draw().select_xaxes()} - {None}) == 1
    layout = genes["heatmap"].draw().layout
    [label] = (note for note in layout.annotations if note.text == "Usp5")
    assert (label.x, layout.yaxis.side) == (0, "right")


def test_legends_hold_every_cluster_and_the_largest_dot(genes):
    assert genes["pca"].draw().layout.legend.title.side == "top"
    dots, *keys = genes["enrichment"].draw().data
    assert float(keys[-1].name[:-1]) == pytest.approx(100 * max(dots.marker.size), rel=0.05)


def test_the_samples_heat_map_centres_genes_and_gives_each_class_its_own_colour():
    values, truth = blobs(30, 12, 2)
    table = frame(values + 5 * np.arange(12)).T
    labels = [
        pd.Series([f"{name} {n}" for n in codes], table.columns, name=name)
        for name, codes in (("stage", np.arange(30) % 14), ("kind", truth))
    ]
    plate = figures_of(assess(table, 2, items="samples", labels=labels, **QUICK))["heatmap"]
    cells, strips, *rest = plate.draw().data
    assert np.allclose(cells.z.mean(axis=0), 0, atol=1e-5)
    assert np.allclose(plate.numbers().iloc[:, -12:], cells.z, atol=1e-5)
    keys = {t.name: t.marker.color for t in rest if t.legend in ("legend2", "legend3")}
    assert len(keys) == len(set(keys.values())) == 13 + 2
    for codes, hints in zip(strips.z[:, -2:], strips.text, strict=True):
        for code, hint in zip(codes, hints[-2:], strict=True):
            assert strips.colorscale[2 * int(code)][1] == keys.get(hint.split(": ")[1], style.GREY)
