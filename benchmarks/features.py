"""Every step of an analysis, through the API and through the command, on shapes large and small."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.datasets import simulated, sporulation
from benchmarks.measure import as_process, command, print_table, timed
from clustagree_core import assess, predict
from clustagree_core.api import open_study
from clustagree_core.export.files import exports
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.study import Study
from clustagree_core.progress import Progress
from clustagree_core.read.arguments import load_inputs
from clustagree_core.studies.sweep import sweep

RUNS = 1000
SHAPES: dict[str, tuple[Callable[[], pd.DataFrame], int, str]] = {
    "477 × 7": (partial(sporulation, 477), 7, "genes"),
    "6,118 × 7": (partial(sporulation, 6118), 7, "genes"),
    "5,000 × 100": (partial(simulated, 5000, 100, 10, seed=1), 10, "genes"),
    "60,000 × 24": (partial(simulated, 60_000, 24, 15, seed=1), 15, "genes"),
    "200 samples × 20,000": (
        lambda: simulated(200, 20_000, 4, seed=1).drop(columns="truth").T,
        4,
        "samples",
    ),
}


def api_steps(path: Path, k: int, items: str) -> Iterator[tuple[str, float]]:
    seconds, inputs = timed(partial(load_inputs, path))
    yield "read", seconds
    study = Study(inputs, Settings(k=k, runs=RUNS, items=items))
    yield "prepare", timed(study.check)[0]
    yield "reference", timed(lambda: study.reference)[0]
    yield "PAM or CLARA", timed(lambda: study.compared)[0]
    yield "structure check", timed(lambda: study.structure)[0]
    yield "separation test", timed(lambda: study.separation)[0]
    yield f"{RUNS:,} runs", timed(partial(study.run, Progress()))[0]
    yield "score", timed(lambda: study.analysis().items)[0]
    files = exports(study, study.analysis())
    for name in ("items.csv", "results.xlsx", "report.html", "analysis.clustagree"):
        seconds, data = timed(files[name])
        yield name, seconds
    (saved := path.with_suffix(".clustagree")).write_bytes(data)
    yield "reopen and score", timed(lambda: open_study(saved).analysis())[0]
    if items == "samples":
        analysis = study.analysis()
        yield "markers and predict", timed(lambda: (analysis.markers, predict(analysis, path)))[0]
    yield "choose K", timed(partial(sweep, study, Progress()))[0]


def column(shape: str, folder: Path) -> dict[str, object]:
    make, k, items = SHAPES[shape]
    make().to_csv(path := folder / "table.csv")
    steps: dict[str, object] = dict(api_steps(path, k, items))
    options = "--k", k, "--items", items, "--runs", RUNS, "--out", folder
    steps["command: inspect"] = as_process(command("inspect", path))[0]
    steps["command: assess --brief"] = as_process(command("assess", path, *options, "--brief"))[0]
    steps["command: assess"], steps["its peak GB"] = as_process(command("assess", path, *options))
    return steps


def main() -> None:
    assess(simulated(100, 5, 2), 2, runs=19)  # imports are in the command's figures, not the steps'
    with TemporaryDirectory() as folder:
        columns = {shape: column(shape, Path(folder)) for shape in SHAPES}
    steps = max(columns.values(), key=len)
    rows = (
        {"Step": step} | {shape: own.get(step, "–") for shape, own in columns.items()}
        for step in steps
    )
    print_table("Every step (seconds on all cores)", rows)
