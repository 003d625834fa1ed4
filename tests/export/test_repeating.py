"""The exported command repeats items.csv, however the inputs were given."""

import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from clustagree_core import InputError
from clustagree_core.api import open_study
from clustagree_core.cli import main
from clustagree_core.export.command import repeat_command
from clustagree_core.export.tables import to_csv
from tests.core.datasets import replicated, waves

SAMPLES, TURNED = {"items": "samples"}, {"items": "samples", "transpose": True}
SHEET, DESCRIBED = {"samples": "sheet.csv"}, {"descriptions": "about.csv"}
PARTS = ["a.csv", "-b.csv", "c.csv"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    means, truth = waves(60, 4, 3)
    table = replicated(means, 0.2).round(3)
    genes, samples, early = table.index, table.columns.rename("sample"), np.arange(12) // 6
    table.assign(own=[f"w{n}" for n in truth]).to_csv("genes.csv")
    table.assign(module=truth).to_csv("numbered.csv")
    table.T.set_axis(samples).assign(arm=early).to_csv("turned.csv")
    both = pd.concat([table.add_suffix(" foo"), (2**table * 100).add_suffix(" bar")], axis=1)
    both.to_csv("measures.csv")
    for number, name in enumerate(PARTS):
        table.iloc[:, 4 * number : 4 * number + 4].to_csv(name)
    about = {"family": [f"f{n}" for n in truth], "own": [f"o{n % 2}" for n in truth]}
    pd.DataFrame(about, genes).to_csv("about.csv")
    pd.Series(truth, genes, name="class")[:40].to_csv("classes.csv")
    facts = {
        "time": np.arange(12) // 3,
        "prep": ["x", "y", "z"] * 4,
        "outcome": np.where(early, "good", "poor"),
    }
    pd.DataFrame(facts, samples).to_csv("sheet.csv")


@pytest.mark.filterwarnings("ignore::clustagree_core.errors.InputWarning")
@pytest.mark.parametrize(
    ("data", "options", "ticked"),
    [
        ("genes.csv", {}, ["own"]),
        ("genes.csv", {"labels": "classes.csv"}, []),
        ("genes.csv", DESCRIBED, ["family"]),
        ("genes.csv", DESCRIBED | {"labels": "classes.csv"}, ["own", "own (2)", "family"]),
        ("numbered.csv", DESCRIBED | {"labels": "module"}, ["family"]),
        ("genes.csv", SAMPLES | SHEET, ["outcome"]),
        ("turned.csv", TURNED | SHEET | {"labels": "arm"}, ["outcome"]),
        ("turned.csv", {"transpose": True} | DESCRIBED, ["family"]),
        ("genes.csv", SHEET | {"block": "prep"}, []),
        ("genes.csv", SAMPLES | SHEET | {"block": "prep"}, ["outcome"]),
        ("genes.csv", SHEET | {"block": "none"}, []),
        ("measures.csv", {"measure": "bar"} | DESCRIBED, ["family"]),
        (PARTS, {}, []),
        (PARTS, DESCRIBED, ["family"]),
        (PARTS, SAMPLES | SHEET, ["outcome"]),
    ],
    ids=str,
)
def test_the_command_repeats_the_items_from_the_original_files(data, options, ticked):
    study = open_study(data, 2, runs=19, **options)
    inputs = replace(study.inputs, labels=(*study.inputs.labels, *ticked))  # as the pages do
    study = replace(study, inputs=inputs)
    study.run()
    command = repeat_command(study.analysis())
    assert ".clustagree" not in command
    assert main([*shlex.split(command)[1:], "--brief"]) == 0
    assert Path("repeated/items.csv").read_bytes() == to_csv(study.analysis().items)


def test_a_column_in_no_file_is_refused_with_those_of_all_files():
    with pytest.raises(InputError, match=r"no column 'phase'.*'own', 'family'"):
        open_study("genes.csv", 2, labels="phase", **DESCRIBED)
