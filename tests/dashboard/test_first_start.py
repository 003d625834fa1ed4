"""The compilation that follows an install."""

import subprocess
import sys

import numba

from clustagree_core._support.bundle import ROOT
from clustagree_core.kernels import compile as _  # noqa: F401 (it listens to numba)
from clustagree_core.progress import COMPILATION, COMPILING, Progress

# In a new process, since numba takes its lock for each kernel's first use there, even from disk.
EXAMPLES_AFTER_WARM_UP = """
from numba.core.event import install_recorder
from clustagree_core.export.files import exports
from clustagree_core.progress import Progress
from clustagree_core.server.examples import EXAMPLES
from clustagree_core.server.process import REGISTRY, _warm_up

_warm_up()
with install_recorder("numba:compiler_lock") as recorder:
    for example in EXAMPLES:
        workspace = REGISTRY.find(REGISTRY.create())
        study = workspace.open(example.inputs(), example.settings.changed(runs=39))
        study.run(Progress())
        for build in exports(study, study.analysis()).values():
            build()
        assert not recorder.buffer, example.title
"""


def test_the_warm_up_covers_every_kernel_of_the_examples():
    subprocess.run([sys.executable, "-c", EXAMPLES_AFTER_WARM_UP], cwd=ROOT, check=True)


def test_waiting_work_says_why_and_the_terminal_is_told_once(monkeypatch):
    progress, told = Progress(stage="Clustering"), []
    monkeypatch.setattr(COMPILATION, "on_first", lambda: told.append(str(progress)))
    for number in (1, 1.5):
        numba.njit(lambda x: x)(number)
    assert told == [f"Clustering. {COMPILING}"]
    assert str(progress) == "Clustering"
