"""The time of one run with each method as the reference, on one core."""

from collections.abc import Iterator
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks.datasets import leukaemia, simulated, sporulation
from benchmarks.measure import print_table, timed
from clustagree_core.api import open_study
from clustagree_core.methods import METHODS
from clustagree_core.perturb.plan import RunPlan
from clustagree_core.pipeline.stages import Fit, plan_runs
from clustagree_core.pipeline.study import Study

BUDGET_SECONDS = 1.0  # for each method and data set, though always at least one run


def rows(studies: dict[str, Study]) -> Iterator[dict[str, object]]:
    for name, method in METHODS.items():
        row: dict[str, object] = {"method": name}
        for title, study in studies.items():
            n_items = len(study.prepared.values)
            too_large = n_items > (method.max_items or n_items)
            row[title] = "too large" if too_large else _time_of_a_run(study, name)
        yield row


def plan_with(study: Study, method: str) -> RunPlan:
    """The study's own copies, for another method. It need not cluster the unperturbed data."""
    settings = study.settings.changed(reference=method)
    return plan_runs(study.prepared, settings, Fit(study.plan.reference), study.plan.sigma)


def _time_of_a_run(study: Study, method: str) -> str:
    plan = plan_with(study, method)
    if plan.seconds_per_run < BUDGET_SECONDS:
        plan.run(range(1))  # imports the library
    runs = range(max(1, min(int(BUDGET_SECONDS / plan.seconds_per_run), 200)))
    seconds = timed(partial(plan.run, runs))[0] / len(runs)
    return f"{1000 * seconds:,.1f} ({1000 * plan.seconds_per_run:,.1f})"


def main() -> None:
    studies = {
        "38 x 3,051, K = 2": open_study(leukaemia(), k=2, items="samples"),
        "477 x 7, K = 7": open_study(sporulation(477), k=7),
        "6,118 x 7, K = 7": open_study(sporulation(6118), k=7),
        "20,000 x 12, K = 12": open_study(simulated(20_000, 12, 12), k=12),
    }
    with threadpool_limits(1):
        print_table("Milliseconds a run on one core (and the program's estimate)", rows(studies))
