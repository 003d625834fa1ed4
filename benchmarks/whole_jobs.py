"""Whole analyses: as a process, on two workers, on whole genomes, and as the input grows."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.datasets import simulated, sporulation
from benchmarks.kmeans_peers import score
from benchmarks.measure import as_process, command, print_table, timed
from benchmarks.peak import lloyd_seconds
from benchmarks.r import HAS_R, r_command
from clustagree_core._support.parallel import Workers
from clustagree_core.api import open_study
from clustagree_core.perturb.runner import RunStore
from clustagree_core.progress import Progress

Row = dict[str, object]
PAPER_RUNS = 10_000


def papers_job(folder: Path) -> Row:
    table = sporulation(477)
    table.to_csv(path := folder / "yeast.csv")
    options = "--k", 7, "--compare", "pam", "--labels", "truth", "--workers", 1, "--out", folder
    ours = min(as_process(command("assess", path, *options))[0] for _ in range(2))
    values = open_study(table, k=7).prepared.values
    theirs = as_process(r_command("clusterboot", values[None], 7, PAPER_RUNS, str(folder)))[0]
    return {"Ours": ours, "fpc::clusterboot": theirs, "Lead": f"{theirs / ours:.1f}×"}


def two_workers() -> Iterator[Row]:
    yeast = sporulation(477)
    for title, table, k, method, runs in (
        ("k-means, 477 × 7", yeast, 7, "kmeans", 50_000),
        ("k-means, 20,000 × 12", simulated(20_000, 12, 12), 12, "kmeans", 500),
        ("PAM, 477 × 7", yeast, 7, "pam", 2000),
    ):
        plan = open_study(table, k=k, reference=method).plan

        def run(count: int, plan=plan, runs=runs) -> None:  # noqa: ANN001
            empty = np.empty((0, len(plan.values)), np.uint8)
            RunStore(empty, None).extend(plan, runs, Workers(count), Progress())

        one, two = (timed(partial(run, count), 2)[0] for count in (1, 2))
        yield {"Runs": f"{runs:,} of {title}", "One": one, "Two": two, "Gain": f"{one / two:.2f}×"}


def whole_genomes(folder: Path) -> Iterator[Row]:
    for (n, d, k), runs, compared in (
        ((20_000, 12, 12), "auto", ["--labels", "truth"]),
        ((20_000, 12, 12), 10_000, ["--labels", "truth"]),
        ((60_000, 24, 20), "auto", []),
    ):
        simulated(n, d, k).to_csv(path := folder / "genome.csv")
        options = "--k", k, "--runs", runs, *compared, "--out", folder
        seconds, peak = as_process(command("assess", path, *options))
        saved = open_study(folder / "analysis.clustagree")
        against = "labels" if compared else "CLARA"
        scoring = timed(saved.analysis)[0]
        yield {
            "Job": f"{n:,} × {d}, K = {k}, {len(saved.runs):,} runs, {against}",
            "Seconds": seconds,
            "Peak GB": peak,
            "Scoring": f"{scoring / seconds:.1%}",
        }


def growth() -> Iterator[Row]:
    def measure(n: int, n_runs: int) -> tuple[float, float]:
        study = open_study(simulated(n, 12, 12), k=12)
        runs = study.plan.run(range(50))[[at % 50 for at in range(n_runs)]]
        return lloyd_seconds(study.plan.copies(range(5)), 12), timed(lambda: score(study, runs), 2)[
            0
        ]

    base = measure(6000, 1000)
    for title, larger in (
        ("6,000 to 60,000 genes", (60_000, 1000)),
        ("1,000 to 10,000 runs", (6000, 10_000)),
    ):
        iteration, scoring = (
            now / before for now, before in zip(measure(*larger), base, strict=True)
        )
        yield {
            "From": title,
            "A k-means iteration": f"{iteration:.1f}×",
            "Scoring": f"{scoring:.1f}×",
        }


def main() -> None:
    with TemporaryDirectory() as name:
        if HAS_R:
            print_table(
                "The paper's job as a process (seconds on one core)", [papers_job(Path(name))]
            )
        print_table("Two workers against one (seconds)", two_workers())
        print_table("Whole genomes, by the command, with every export", whole_genomes(Path(name)))
    print_table("Time at ten times the size", growth())
