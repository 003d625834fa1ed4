"""Cohort runs and c-means beside R's packages, and two costs that must stay in proportion.

Times are the processor's, on one core. Both R packages make one start, so our runs do too.
"""

import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.datasets import simulated, sporulation
from benchmarks.kmeans_peers import score
from benchmarks.measure import print_table, timed
from benchmarks.r import HAS_R
from benchmarks.references import plan_with
from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.api import open_study
from clustagree_core.methods import cmeans
from clustagree_core.perturb.cohort import cohort_size
from clustagree_core.pipeline.study import Study

Row = dict[str, object]
QUICK_KMEANS = "kmeans:starts=5"  # for the data itself, where only the runs are timed


def cohort() -> pd.DataFrame:
    """200 samples in four overlapping subtypes, as the columns of 3,000 genes."""
    rng = np.random.default_rng(0)
    values = 0.15 * rng.normal(size=(3000, 4))[:, rng.integers(4, size=200)]
    samples = [f"patient {number}" for number in range(200)]
    return pd.DataFrame(values + rng.normal(size=values.shape), columns=samples).rename(
        "g{}".format
    )


def seconds_of(work: Callable[[], object], repeats: int = 2) -> float:
    return timed(work, repeats, time.process_time)[0]


def in_r(peer: str, values: Floats, k: int, runs: int, setting: float) -> list[float]:
    with TemporaryDirectory() as folder:
        values.astype(np.float32).tofile(Path(folder) / "values")
        script = Path(__file__).with_suffix(".R")
        command = ["Rscript", script, folder, *values.shape[-2:], k, runs, peer, setting]
        return list(map(float, subprocess.check_output(list(map(str, command))).split()))


def beside(title: str, ours: float, theirs: float) -> Row:
    return {"Data": title, "Ours": 1000 * ours, "R": 1000 * theirs, "Lead": f"{theirs / ours:.1f}×"}


def race_cohorts(k: int = 4, our_runs: int = 1000, their_runs: int = 100) -> Row:
    """The package tries every K from 2 up on each draw, so we run them all, and score them."""
    options = {"items": "samples", "starts": 1, "reference": QUICK_KMEANS}
    first = open_study(cohort(), k, **options)
    studies = [first.changed(k=each) for each in range(2, k + 1)]
    ours = seconds_of(lambda: [score(s, s.plan.run(range(our_runs))) for s in studies])
    values = first.prepared.values
    share = (cohort_size(first.reference.labels) + 0.5) / len(values)  # it rounds down
    [theirs] = in_r("consensus", values, k, their_runs, share)
    return beside(f"200 × 3,000, K = 2 to {k}", ours / our_runs, theirs / their_runs)


def fuzzy_objective(values: Floats, labels: Ints, fuzzifier: float) -> float:
    weights = cmeans.memberships(values, labels.astype(np.intp), fuzzifier) ** fuzzifier
    centres = weights.T @ values / weights.sum(axis=0)[:, np.newaxis]
    return float((weights * ((values[:, np.newaxis] - centres) ** 2).sum(axis=2)).sum())


def race_cmeans(table: pd.DataFrame, k: int, n_runs: int) -> Row:
    """We pay for making the copies, and R does not."""
    study = open_study(table, k, starts=1, reference=QUICK_KMEANS)
    plan, runs = plan_with(study, "cmeans"), range(n_runs)
    copies, (n, d) = plan.copies(runs), plan.values.shape
    fuzzifier = cmeans.mfuzz_fuzzifier(n, d)
    objective = np.mean(
        list(
            map(partial(fuzzy_objective, fuzzifier=fuzzifier), copies, plan.run(runs), strict=True)
        )
    )
    ours = seconds_of(partial(plan.run, runs))
    theirs, their_objective = in_r("cmeans", copies, k, n_runs, fuzzifier)
    row = beside(f"{n:,} × {d}, K = {k}", ours / n_runs, theirs / n_runs)
    return row | {"Our objective": f"{objective / their_objective - 1:+.2%}"}


def separation_share(table: pd.DataFrame, k: int, items: str = "genes") -> Row:
    study = open_study(table, k, items=items, workers=1)
    whole = seconds_of(partial(_finish, study), 1)
    own = seconds_of(partial(study.separation_of, study.prepared, study.reference.labels))
    n, d = study.prepared.values.shape
    return {
        "Data": f"{n:,} × {d:,}, K = {k}",
        "Job": whole,
        "Separation test": own,
        "Adds": f"{own / (whole - own):.1%}",
    }


def _finish(study: Study) -> None:
    study.run()
    study.analysis()


def growth_of_missing(sizes: tuple[int, ...] = (2000, 20_000)) -> Iterator[Row]:
    seconds = []
    for n in sizes:
        options = {"perturbation": "missing", "ordered": False, "reference": QUICK_KMEANS}
        plan = open_study(simulated(n, 12, 12), 12, **options).plan
        runs = range(200_000 // n)
        seconds.append(seconds_of(partial(plan.run, runs)) / len(runs))
        yield {
            "Genes": f"{n:,}",
            "Run": 1000 * seconds[-1],
            "Growth": f"{seconds[-1] / seconds[0]:.1f}×",
        }


def main() -> None:
    genome = simulated(20_000, 12, 12)
    with threadpool_limits(1):
        if HAS_R:
            print_table("Cohort runs beside ConsensusClusterPlus (ms a draw)", [race_cohorts()])
            fuzzy = (sporulation(477), 7, 100), (sporulation(6118), 7, 10), (genome, 12, 4)
            print_table("C-means beside e1071 (ms a run)", (race_cmeans(*job) for job in fuzzy))
        print_table("Hiding values in 12 unordered columns (ms a run)", growth_of_missing())
        _finish(open_study(sporulation(477), 7, runs=19, workers=1))  # loads the kernels
        jobs = (cohort(), 4, "samples"), (sporulation(6118), 7), (genome, 12)
        print_table(
            "The separation test in a default job, without exports (seconds)",
            (separation_share(*job) for job in jobs),
        )
