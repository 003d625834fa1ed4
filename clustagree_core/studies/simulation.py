"""The simulation study of Liu et al. (2008), section 3.3."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from clustagree_core._support.parallel import Workers
from clustagree_core.errors import InputError
from clustagree_core.judge.verdict import AGREE, DISAGREE
from clustagree_core.pipeline.settings import Settings
from clustagree_core.pipeline.study import Study
from clustagree_core.progress import Progress
from clustagree_core.read.inputs import Inputs
from clustagree_core.read.table_reader import table_from_frame
from clustagree_core.studies.simulated_data import CLUSTER_SIZES, simulate

DATA_SETS = 100
NOISE_LEVELS = (0.1, 0.2, 0.3, 0.4, 0.6, 0.8)
TIME_POINTS = (5, 7, 8, 10, 15, 20)
SECONDS_EACH = 0.12


@dataclass(frozen=True)
class Experiment:
    noise: float = 0.4
    n_times: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        if not (0 <= self.noise <= 100 and 5 <= self.n_times <= 1000 and 0 <= self.seed < 2**32):
            raise InputError(
                "The noise must be from 0 to 100, the time points from 5 to 1,000, and the seed "
                "not negative."
            )

    def finished(self, runs: int = 200) -> Study:
        """K-means against PAM on this experiment's data, with the runs done."""
        frame = simulate(self.noise, self.n_times, self.seed)
        inputs = Inputs(table=table_from_frame(frame, name="the simulation"))
        settings = Settings(k=len(CLUSTER_SIZES), compare=("pam",), runs=runs, seed=self.seed)
        study = Study(inputs, settings, workers=Workers(1))
        study.run(Progress())
        return study

    def outcome(self) -> dict[str, object]:
        found = self.finished().analysis().summary["comparisons"]["pam"]
        own = {"noise": self.noise, "n_times": self.n_times, "seed": self.seed}
        return own | {key: found[key] for key in ("agreement", "threshold", "verdict")}


@dataclass(frozen=True, eq=False)
class SimulationStudy:
    table: pd.DataFrame  # a row for each data set; `varied` is "seed", "noise" or "n_times"

    def varying(self, what: str) -> pd.DataFrame:
        return self.table[self.table["varied"] == what]

    @property
    def sentences(self) -> tuple[str, ...]:
        verdicts = self.varying("seed")["verdict"]
        noise, times = (self.varying(what)["threshold"].to_numpy() for what in ("noise", "n_times"))
        unjudged = int((~verdicts.isin([AGREE, DISAGREE])).sum())
        return (
            f"K-means and PAM agree on {(verdicts == AGREE).sum()} of {len(verdicts)} data sets"
            + (f"; {unjudged} are too noisy to be judged." if unjudged else "."),
            f"The threshold goes from {noise[0]:.2f} to {noise[-1]:.2f} as the noise rises from "
            f"{NOISE_LEVELS[0]} to {NOISE_LEVELS[-1]}, and from {times[0]:.2f} to {times[-1]:.2f} "
            f"as the time points rise from {TIME_POINTS[0]} to {TIME_POINTS[-1]}.",
        )


def simulation_study(
    experiment: Experiment, workers: Workers, progress: Progress, data_sets: int = DATA_SETS
) -> SimulationStudy:
    """Repeat `experiment` with other seeds, other noise levels and other numbers of times."""
    seeds = [(experiment.seed + offset) % 2**32 for offset in range(data_sets)]
    grid: dict[str, Any] = {"seed": seeds, "noise": NOISE_LEVELS, "n_times": TIME_POINTS}
    varied = [(what, value) for what, values in grid.items() for value in values]
    progress.begin("Simulating data sets", len(varied))
    outcomes = workers.gather(
        Experiment.outcome,
        [replace(experiment, **{what: value}) for what, value in varied],
        releases_gil=False,
        seconds=SECONDS_EACH * len(varied),
        progress=progress,
    )
    return SimulationStudy(pd.DataFrame(outcomes).assign(varied=[what for what, _ in varied]))
