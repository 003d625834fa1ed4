"""Every method on the tumour samples of Golub et al. (1999) and Nutt et al. (2003)."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.datasets import REAL_DATA
from benchmarks.measure import print_table
from clustagree_core.api import open_study
from clustagree_core.methods import METHODS
from clustagree_core.pipeline.study import Study

GOLUB_FILTER = {"floor": 100, "ceiling": 16_000, "min_fold": 5, "min_range": 500}
VARIANTS = (
    "spectral:split=recursive",
    "spectral:graph=threshold",
    "spectral:neighbors=6",
    "divisive:neighbors=3",
)


def study_of(stem: str, column: str, **options: object) -> Study:
    classes = pd.read_csv(REAL_DATA / f"{stem}_labels.csv", index_col=0)[column]
    return open_study(REAL_DATA / f"{stem}.csv", k=2, items="samples", labels=classes, **options)


def result(study: Study) -> str:
    """Samples outside the best one-to-one matching with the classes, and clusters found."""
    (classes,) = study.compared[0].values()
    return f"{(classes.labels != study.reference.labels).sum()} ({len(study.reference.clusters)})"


def rows(studies: dict[str, Study]) -> Iterator[dict[str, object]]:
    for method in (*METHODS, *VARIANTS):
        results = {title: result(s.changed(reference=method)) for title, s in studies.items()}
        yield {"method": f"`{method}`", **results}


def main() -> None:
    if not REAL_DATA.is_dir():
        print("\nThe tumour table needs the data sets in ../shared/data.")
        return
    studies = {"Golub, K = 2": study_of("golub1999_train", "class", **GOLUB_FILTER)}
    for stem, genes in (("nutt2003_desouto_1377", "1,377"), ("nutt2003_skfeature_4434", "4,434")):
        studies[f"Nutt {genes}, K = 2"] = study_of(stem, "histology")
    print_table("Misclassified samples (and clusters found)", rows(studies))
