"""Placing held-out tumours: accuracy, declining, and whether the confidence holds."""

import warnings
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from benchmarks.datasets import REAL_DATA
from benchmarks.measure import print_table
from benchmarks.tumours import GOLUB_FILTER
from clustagree_core import Analysis, InputWarning, assess
from clustagree_core.api import prediction_from
from clustagree_core.prepare.recipe import Recipe
from clustagree_core.read.arguments import load_inputs

FOLDS = 5
CONFIDENCES = (0, 0.6, 0.8, 0.9, 0.97, 1)


def read(stem: str) -> tuple[pd.DataFrame, pd.Series]:
    table, labels = (
        pd.read_csv(REAL_DATA / f"{stem}{end}.csv", index_col=0) for end in ("", "_labels")
    )
    return table, labels.iloc[:, 0].astype(str).rename("diagnosis")


def scrambled(table: pd.DataFrame) -> pd.DataFrame:
    values = np.random.default_rng(0).permuted(table.to_numpy(), axis=0)
    return pd.DataFrame(values, table.index, table.columns)


def nearest_centres(analysis: Analysis, new: pd.DataFrame) -> np.ndarray:
    """Where k-means itself would put the new samples, using every gene."""
    recipe = Recipe.of(analysis.inputs, analysis.settings)
    logs = recipe.logs(recipe.measured(load_inputs(new).table))
    centres = analysis.reference.centres(analysis.prepared.values)
    return np.array([((centres - recipe.profile(x)) ** 2).sum(axis=1).argmin() + 1 for x in logs])


def held_out(
    old: pd.DataFrame, new: pd.DataFrame, truth: pd.Series, **options: object
) -> pd.DataFrame:
    """A row for each new sample. A declined one counts as wrong."""
    known, right = truth[old.columns], truth[new.columns].to_numpy()
    analysis = assess(old, known.nunique(), items="samples", labels=known, runs=19, **options)
    clusters = prediction_from(analysis, new, None, {}).table
    classes = prediction_from(analysis, new, "diagnosis", {})
    commonest = known.groupby(analysis.reference.labels + 1).agg(lambda own: own.mode()[0])
    return pd.DataFrame(
        {
            "class right": classes.table["cluster"].fillna("") == right,
            "class confidence": classes.table["confidence"],
            "expected": 1 - classes.error,
            "diagnosis of cluster": clusters["cluster"].map(commonest) == right,
            "cluster right": clusters["cluster"].fillna(0) == nearest_centres(analysis, new),
            "cluster confidence": clusters["confidence"],
            "declined": clusters["cluster"].isna(),
            "scrambled": prediction_from(analysis, scrambled(new), None, {})
            .table["cluster"]
            .isna(),
        }
    ).astype(float)


def cross_validated(stem: str) -> pd.DataFrame:
    table, truth = read(stem)
    folds = KFold(FOLDS, shuffle=True, random_state=0).split(table.columns)
    return pd.concat(held_out(table.iloc[:, old], table.iloc[:, new], truth) for old, new in folds)


def accuracy(name: str, found: pd.DataFrame) -> dict[str, object]:
    shares = {
        "Classes: right": "class right",
        "Expected": "expected",
        "Clusters: with their diagnosis": "diagnosis of cluster",
        "Declined": "declined",
        "Scrambled: declined": "scrambled",
    }
    percents = {title: f"{found[column].mean():.0%}" for title, column in shares.items()}
    return {"Data": name, "Held out": len(found)} | percents


def calibration(found: pd.DataFrame) -> Iterator[dict[str, object]]:
    for low, high in pairwise(CONFIDENCES):
        row: dict[str, object] = {"Confidence": f"{low:.0%} to {high:.0%}"}
        for kind, title in (("class", "Classes"), ("cluster", "Clusters")):
            own = found[found[f"{kind} confidence"].between(low, high, inclusive="right")]
            row[f"{title}: samples"] = len(own)
            row[f"{title}: stated"] = f"{own[f'{kind} confidence'].mean():.0%}"
            row[f"{title}: right"] = f"{own[f'{kind} right'].mean():.0%}"
        yield row


def main() -> None:
    if not REAL_DATA.is_dir():
        print("\nThe prediction tables need the data sets in ../shared/data.")
        return
    warnings.simplefilter("ignore", InputWarning)
    (old, known), (new, truth) = read("golub1999_train"), read("golub1999_test")
    truth = pd.concat([known, truth])
    golub = {
        "Golub's test set, filtered": held_out(old, new, truth, **GOLUB_FILTER),
        "Golub's test set, defaults": held_out(old, new, truth),
    }
    stems = sorted(p.stem for p in REAL_DATA.glob("tumours/*.csv") if "_labels" not in p.stem)
    tumours = {stem: cross_validated(f"tumours/{stem}") for stem in stems}
    pooled = pd.concat(tumours.values())
    results = tumours | {"All twelve": pooled} | golub
    print_table("Held-out samples", (accuracy(name, found) for name, found in results.items()))
    print_table("Confidence", calibration(pooled))
