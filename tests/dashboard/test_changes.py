"""A change keeps all that still applies, says what it dropped, and can be undone."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from clustagree_core import InputError
from clustagree_core._support.parallel import Workers
from clustagree_core.pipeline.study import RUNS
from clustagree_core.progress import Progress
from clustagree_core.read.grids.source import Source
from clustagree_core.read.table import Layout
from clustagree_core.server.changes import problem_with
from clustagree_core.server.examples import EXAMPLES
from clustagree_core.server.history import MOST_STEPS
from clustagree_core.server.registry import Registry
from tests.core.datasets import replicated, waves
from tests.dashboard.test_keeping import server
from tests.read.test_workbooks import workbook

LOGS = replicated(2 * waves(60, 5, 3, noise=0.1)[0], 0.1) + 8
COLUMNS, SYMBOLS = tuple(LOGS), [f"sym{number}" for number in range(60)]


def rows(frame):
    return [list(frame), *frame.to_numpy().tolist()]


def csv(name, **columns):
    return Source(name, pd.DataFrame(columns).to_csv(index=False).encode())


BOOK = workbook(
    linear=rows((2**LOGS).assign(symbol=SYMBOLS).reset_index()),
    logs=rows(LOGS.reset_index()),
    other=rows(
        LOGS.rename(index="x{}".format).set_axis(list("abcdefghijklmno"), axis=1).reset_index()
    ),
)
TITLES = {"samples": "sheet", "genes": "list", "labels": "classes", "descriptions": "descriptions"}
FILES = {
    "samples": csv("sheet.csv", sample=COLUMNS, time=[c[:2] for c in COLUMNS], tag=COLUMNS),
    "genes": csv("list.csv", gene=LOGS.index[:45]),
    "labels": csv("known.csv", gene=LOGS.index, cluster=np.arange(60) % 3),
    "descriptions": csv("about.csv", gene=LOGS.index, about=SYMBOLS),
}


@pytest.fixture
def workspace():
    workspaces = Registry(Workers(1))
    workspace = workspaces.find(workspaces.create())
    workspace.load(BOOK)
    workspace.change(k=3, runs=20, sigma=None)
    for role, file in FILES.items():
        workspace.attach(role, file)
    return workspace


def test_removing_a_column_keeps_the_sheet_and_its_ticks_and_so_does_putting_it_back(workspace):
    workspace.edit_sheet({0: {"include": False}, 14: {"condition": "odd"}})
    design = workspace.study.inputs.design
    workspace.read_again(Layout(columns=COLUMNS[:-1]))
    assert workspace.study.inputs.design.samples == design.samples[:-1]
    workspace.read_again(Layout(columns=COLUMNS))
    assert workspace.study.inputs.design == design
    assert workspace.notices == []


def test_another_id_column_keeps_the_list_the_classes_and_the_descriptions(workspace):
    before = workspace.study
    workspace.read_again(Layout(id_column="symbol"))
    after = workspace.study
    assert after.prepared.ids.tolist() == SYMBOLS[:45]
    np.testing.assert_array_equal(after.outside_labels[0][1], before.outside_labels[0][1])
    assert after.inputs.descriptions.equals(before.inputs.descriptions)


def test_another_sheet_has_its_own_scale_and_floor(workspace):
    workspace.change(scale="linear", floor=2)
    workspace.read_again(Layout(sheet="logs"))
    assert (workspace.study.prepared.scale, workspace.study.settings.floor) == ("log", None)
    assert workspace.study.inputs.genes
    assert "'Floor'" in workspace.notices[0]


def test_switching_to_samples_and_back_keeps_the_classes_and_k(workspace):
    before = workspace.study
    workspace.change_items("samples")
    assert "sets aside the classes 'known'" in workspace.notices[0]
    workspace.change_items("genes")
    assert workspace.study.key == before.key


def test_names_follow_their_members(workspace):
    def named():
        _ = workspace.study.reference
        study = workspace.study
        names = study.settings.cluster_names.items()
        return {name: set(study.prepared.ids[study.reference.labels == at]) for at, name in names}

    workspace.rename_clusters({0: "early", 2: "late"})
    before = named()
    workspace.change(seed=5)
    assert named() == before
    workspace.change(k=20)
    assert named() == {}
    assert "members of 'early', 'late'" in workspace.notices[0]
    workspace.change(k=3)
    assert named() == before


def test_a_compared_method_that_becomes_the_reference_changes_places(workspace):
    workspace.change(compare=["pam", "ward"])
    workspace.change(reference="pam")
    assert workspace.study.compared_methods == ("kmeans", "ward")


def test_runs_are_not_stopped_without_a_word(workspace):
    workspace.change(runs=900_000, starts=900)
    workspace.start_runs()
    job = workspace.jobs[RUNS]
    workspace.open(EXAMPLES[0].inputs(), EXAMPLES[0].settings)
    assert job.ended.wait(60)
    assert "stopped the runs" in workspace.notices[0]


def test_a_notice_tells_of_the_last_change_alone(workspace):
    workspace.study.run(Progress())
    workspace.change(k=4)
    assert "20 earlier runs do not fit" in workspace.notices[0]
    workspace.undo()
    assert len(workspace.study.runs) == 20
    assert workspace.notices == ["Undid the change to 'Number of clusters (K)'."]


def state_of(study):
    inputs = study.inputs
    parts = {role: getattr(inputs, role) is not None for role in FILES if role != "labels"}
    return {
        "table": (inputs.table.key, inputs.layout, inputs.design, inputs.labels),
        "settings": study.settings.changed(names=()),
        "parts": {role for role, there in parts.items() if there}
        | ({"labels"} if inputs.labels else set()),
    }


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.workspaces = server(self.folder)
        self.token, self.past, self.finished = self.workspaces.create(), [], set()
        self.workspace = self.workspaces.find(self.token)
        self.workspace.load(BOOK)
        self.workspace.change(runs=20, k=3)

    def teardown(self):
        shutil.rmtree(self.folder)

    def edit(self, action, removes=None):
        workspace, step = self.workspace, self.workspace.timeline.history.present
        before = state_of(workspace.study)
        try:
            action()
        except InputError:
            assert state_of(workspace.study) == before
        after, notices = state_of(workspace.study), " ".join(workspace.notices)
        if workspace.timeline.history.present is not step:
            self.past = [*self.past, before][-MOST_STEPS:]
        for part in before["parts"] - after["parts"] - {removes}:
            assert TITLES[part] in notices
        self.check_runs()

    def check_runs(self):
        study = self.workspace.study
        if problem_with(study) is None and study.runs_key in self.finished:
            assert len(study.runs) == 20

    @rule(role=st.sampled_from(sorted(FILES)))
    def attach(self, role):
        self.edit(lambda: self.workspace.attach(role, FILES[role]))

    @rule(role=st.sampled_from(["samples", "genes"]))
    def detach(self, role):
        self.edit(lambda: self.workspace.attach(role, None), removes=role)

    @rule(change=st.sampled_from([{"k": 2}, {"k": 3}, {"k": 99}, {"seed": 1}, {"floor": 3}]))
    def change(self, change):
        self.edit(lambda: self.workspace.change(**change))

    @rule(items=st.sampled_from(["genes", "samples"]))
    def change_items(self, items):
        self.edit(lambda: self.workspace.change_items(items))

    @rule(row=st.integers(0, 5))
    def untick(self, row):
        self.edit(lambda: self.workspace.edit_sheet({row: {"include": False}}))

    @rule(
        layout=st.sampled_from(
            [Layout(), Layout(columns=COLUMNS[2:]), Layout(id_column="symbol")]
            + [Layout(sheet=name) for name in ("logs", "other")]
        )
    )
    def read_again(self, layout):
        self.edit(lambda: self.workspace.read_again(layout))

    @precondition(lambda self: problem_with(self.workspace.study) is None)
    @rule()
    def run(self):
        self.workspace.study.run(Progress())
        self.finished.add(self.workspace.study.runs_key)

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        self.workspace.undo()
        assert state_of(self.workspace.study) == self.past.pop()
        self.check_runs()

    @rule(restart=st.booleans())
    def leave_the_memory(self, restart):
        before = state_of(self.workspace.study)
        if restart:
            self.workspaces.close()
            self.workspaces = server(self.folder)
            self.workspace = self.workspaces.find(self.token)
        else:
            self.workspace.release(present_too=True)
        assert state_of(self.workspace.study) == before
        self.check_runs()


TestEdits = Edits.TestCase
TestEdits.settings = settings(max_examples=20, stateful_step_count=16, phases=[Phase.generate])
