"""A saved file whose settings were edited must not pass its results off as theirs."""

import hashlib
import io
import json
import zipfile
from pathlib import Path

import pytest

from clustagree_core import InputError
from clustagree_core.pipeline.saved.read import open_saved
from clustagree_core.pipeline.saved.write import to_saved
from tests.export.make_fixture import full_study

VERSION_1 = Path(__file__).with_name("version_1.clustagree").read_bytes()
TRACEABLE = [
    ("reference", "ward"),
    ("reference", "pam"),
    ("k", 2),
    ("k", 4),
    ("items", "samples"),
    ("scale", "log"),
    ("floor", 5),
    ("top", 10),
    ("standardize", False),
    ("replicates", False),
    ("ordered", False),
    ("min_amplitude", 1),
    ("perturbation", "repeat"),
]
UNTRACEABLE = [("seed", 0), ("seed", 2), ("sigma", 0.3), ("sigma_factor", 2), ("starts", 1)]


@pytest.fixture(scope="module")
def saved():
    return to_saved(full_study(seed=1))


def opened(data, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        change(description := json.loads(old.read("analysis.json")))
        new.writestr("analysis.json", json.dumps(description, indent=1, sort_keys=True))
        for member in old.namelist()[1:]:
            new.writestr(member, old.read(member))
    return open_saved("mine.clustagree", file)


@pytest.mark.parametrize(("name", "value"), TRACEABLE + UNTRACEABLE)
def test_an_edited_setting_is_refused_by_name(saved, name, value):
    with pytest.raises(InputError, match=f"was edited.* with the '{name}' now in"):
        opened(saved, lambda file: file["settings"].update({name: value}))


@pytest.mark.parametrize(("name", "value"), TRACEABLE)
def test_so_it_is_in_version_1_where_it_left_a_trace(name, value):
    with pytest.raises(InputError, match=f"was edited.*'{name}'"):
        opened(VERSION_1, lambda file: file["settings"].update({name: value}))


def test_a_method_renamed_throughout_is_refused(saved):
    def rename(file):
        file["settings"]["compare"][0] = file["clustered"][1] = "ward"

    with pytest.raises(InputError, match="'clustered'"):
        opened(saved, rename)


def test_settings_that_no_stored_result_depends_on_may_change(saved):
    changes = {"alpha": 0.1, "runs": 30, "weights": "equal", "compare": ["ward"], "names": []}
    for data in (saved, VERSION_1):
        assert opened(data, lambda file: file["settings"].update(changes)).settings.alpha == 0.1


def test_a_file_from_before_an_option_was_added_opens(saved):
    assert len(opened(saved, lambda file: file["settings"].pop("loading")).stored.runs) == 39


def test_the_digests_stay_as_files_hold_them(saved):
    digests = json.loads(zipfile.ZipFile(io.BytesIO(saved)).read("analysis.json"))["digests"]
    assert digests.keys() == {"k", "seed", "block", "clustered"}
    assert digests["k"] == hashlib.sha256(b"'3'\0").hexdigest()[:12]
