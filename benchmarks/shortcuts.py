"""What racing the starts and stopping early do to the results."""

from collections.abc import Iterator
from dataclasses import replace
from unittest.mock import patch

from benchmarks.datasets import REAL_DATA, simulated, sporulation
from benchmarks.measure import print_table
from clustagree_core._support.cache import Cache
from clustagree_core.api import open_study
from clustagree_core.methods import kmeans
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.pipeline.study import Study
from clustagree_core.progress import Progress


def studies() -> Iterator[Study]:
    yield open_study(sporulation(6118), 7, compare=["clara", "som"])
    if REAL_DATA.is_dir():
        sheet = REAL_DATA / "blackmore2017_flu_samples.csv"
        counts = REAL_DATA / "blackmore2017_flu_counts.csv"
        yield open_study(counts, 8, samples=sheet, compare=["clara", "som"])
    for shape in ((20_000, 12, 12), (5000, 100, 10)):
        yield open_study(simulated(*shape), shape[2], compare="clara", labels="truth")


def finished(study: Study) -> Analysis:
    study.run(Progress())
    return study.analysis()


def row(study: Study) -> dict[str, object]:
    auto, full = finished(study), finished(study.changed(runs=10_000))
    with patch.object(kmeans, "heat_size", return_value=0):
        unraced = finished(replace(study, cache=Cache()).changed(runs=2000))
    same = [auto.verdicts[name].word == verdict.word for name, verdict in full.verdicts.items()]
    return {
        "Items × features, K": "{:,} × {}, {}".format(*auto.prepared.values.shape, study.k),
        "Threshold": f"{full.threshold:.3f}",
        "Unraced": f"{unraced.threshold:.3f}",
        "Runs by `auto`": f"{len(auto.runs):,}",
        "Same verdicts": f"{sum(same)} of {len(same)}",
        "Same status": f"{(auto.status == full.status).mean():.1%}",
    }


def main() -> None:
    print_table("Against 2,000 unraced runs, and `auto` against 10,000", map(row, studies()))
