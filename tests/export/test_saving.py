import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from clustagree_core import InputError, assess
from clustagree_core._support.parallel import Workers
from clustagree_core.api import open_study
from clustagree_core.export.files import exports
from clustagree_core.methods.base import MethodChoice
from clustagree_core.perturb.plan import RunPlan
from clustagree_core.pipeline.saved import read
from clustagree_core.pipeline.saved.write import to_saved
from clustagree_core.progress import Progress
from clustagree_core.read.grids.source import Source
from clustagree_core.server.examples import EXAMPLES
from clustagree_core.server.registry import Registry
from tests.export.make_fixture import full_study

VERSION_1 = Path(__file__).with_name("version_1.clustagree")


def tables(study):
    files = exports(study, study.analysis())
    return {
        name: build() for name, build in files.items() if name.endswith((".csv", ".gmt", ".json"))
    }


def new_workspace():
    registry = Registry(Workers(1))
    return registry.find(registry.create())


@pytest.fixture
def no_clustering(monkeypatch):
    def forbid():
        monkeypatch.setattr(MethodChoice, "cluster", None)
        monkeypatch.setattr(RunPlan, "run", None)

    return forbid


@pytest.mark.parametrize("example", [None, *EXAMPLES], ids=lambda e: e.file if e else "full")
def test_every_table_is_identical_after_reopening_and_nothing_is_run_again(example, no_clustering):
    study = full_study()
    if example:
        study = new_workspace().open(example.inputs(), example.settings.changed(runs=39))
        study.run(Progress())
    before, saved = tables(study), to_saved(study)
    no_clustering()
    workspace = new_workspace()
    workspace.load(Source("renamed.zip", saved))
    assert tables(workspace.study) == before


def test_runs_added_to_a_saved_analysis_equal_one_long_run(tmp_path):
    path = tmp_path / "short.clustagree"
    path.write_bytes(to_saved(full_study()))
    longer = assess(path, runs=100, compare=["pam", "ward"])
    direct = full_study(runs=100, compare=["pam", "ward"]).analysis()
    np.testing.assert_array_equal(longer.runs, direct.runs)
    pd.testing.assert_frame_equal(longer.items, direct.items)


def test_names_go_when_the_clusters_change_and_return_with_them():
    assert open_study(VERSION_1, k=4).settings.names == ()
    workspace = new_workspace()
    workspace.load(Source.from_path(VERSION_1))
    workspace.change(k=4)
    assert workspace.study.reference.name_of(0) == "1"
    workspace.change(k=3)
    assert workspace.study.reference.name_of(0) == "1 (early)"


def test_a_version_1_file_opens_whole(no_clustering):
    no_clustering()
    analysis = assess(VERSION_1)
    expected = pd.read_csv(VERSION_1.with_suffix(".csv"))
    found = pd.read_csv(io.StringIO(analysis.items.to_csv(index=False)))
    pd.testing.assert_frame_equal(found[expected.columns], expected)
    assert analysis.inputs.gene_sets.members.keys() == {"first wave", "second wave"}
    assert (analysis.noise_source, list(analysis.failed)) == (
        "replicates",
        ["spectral:radius=0.001"],
    )


def test_a_version_1_file_keeps_its_model_and_can_take_a_new_one():
    assert assess(VERSION_1, runs=50).summary["perturbation"] == "noise"
    reopened, direct = assess(VERSION_1, perturbation="auto"), full_study().analysis()
    assert reopened.summary["perturbation"] == "repeat"
    np.testing.assert_array_equal(reopened.runs, direct.runs)


def test_runs_added_to_a_version_1_file_have_the_noise_level_of_its_own():
    """The file holds 19 runs of few genes, and the table what its release made of 39."""
    path = VERSION_1.with_name("version_1_few_genes.clustagree")
    longer, expected = assess(path, runs=39), pd.read_csv(path.with_suffix(".csv"))
    np.testing.assert_allclose(longer.items["mean_agreement"], expected["mean_agreement"])
    assert longer.sigma < assess(path, fresh=True).sigma


def rewritten(name, change):
    file = io.BytesIO()
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(file, "w") as new:
        for member in old.namelist():
            data = change(old.read(member)) if member == name else old.read(member)
            if data is not None:
                new.writestr(member, data)
    return file.getvalue()


def with_fields(**fields):
    return rewritten("analysis.json", lambda text: json.dumps(json.loads(text) | fields))


def with_array(name, array):
    file = io.BytesIO()
    np.save(file, array, allow_pickle=True)
    return rewritten(name, lambda _: file.getvalue())


BAD_FILES = {
    "truncated": (lambda: VERSION_1.read_bytes()[:-500], "damaged, incomplete"),
    "empty": (lambda: b"", "damaged, incomplete"),
    "another zip": (lambda: rewritten("analysis.json", lambda _: None), "not a saved analysis"),
    "another program's": (lambda: with_fields(format="other"), "not a saved analysis"),
    "newer": (lambda: with_fields(version=99, table=None), "newer ClustAgree.*Upgrade"),
    "wrong type": (lambda: with_fields(labels=7), "damaged"),
    "missing array": (lambda: rewritten("runs.npy", lambda _: None), "damaged"),
    "wrong shape": (lambda: with_array("runs.npy", np.zeros((39, 5), np.uint8)), "damaged"),
    "pickle": (lambda: with_array("kept.npy", np.array([{}], object)), "damaged"),
    "oversized": (lambda: rewritten("runs.npy", lambda _: bytes(2_000_000)), "too large"),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_a_bad_file_is_explained_and_the_open_analysis_survives(fault, monkeypatch):
    monkeypatch.setattr(read, "MAX_UNPACKED_BYTES", 1_000_000)
    workspace, (make, message) = new_workspace(), BAD_FILES[fault]
    workspace.load(Source.from_path(VERSION_1))
    before = workspace.study.analysis()
    with pytest.raises(InputError, match=message):
        workspace.load(Source("bad.clustagree", make()))
    assert workspace.study.analysis() is before
