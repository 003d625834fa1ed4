"""Genes of one real experiment, against the clusters of its repeat."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.datasets import REAL_DATA
from benchmarks.validation.calibration import calibration_error, came_back
from clustagree_core import InputError
from clustagree_core._support.arrays import Floats, Ints
from clustagree_core.api import open_study
from clustagree_core.judge.verdict import CORE
from clustagree_core.methods import kmeans
from clustagree_core.progress import Progress

KS, RUNS, SPLITS = (4, 6, 8, 10), 399, 3
TISSUES = ("Cerebellum", "Spinalcord")

Pair = tuple[pd.DataFrame, pd.DataFrame]


def fission_strains() -> Pair:
    """Only 29 genes differ between them."""
    counts = pd.read_csv(REAL_DATA / "leong2014_fission_counts.csv", index_col=0)
    return counts.filter(like="wt_"), counts.filter(like="mut_")


def mice(split: int, tissues: Sequence[str] = TISSUES) -> Pair:
    """Three mice against three others on each day. Both tissues of a mouse go to one side."""
    counts = pd.read_csv(REAL_DATA / "blackmore2017_flu_counts.csv", index_col=0)
    sheet = pd.read_csv(REAL_DATA / "blackmore2017_flu_samples.csv")
    sheet = sheet[sheet.groupby("donor")["donor"].transform("size") == len(TISSUES)]
    rng, sides = np.random.default_rng([split, 1]), ({}, {})
    for day, rows in sheet[sheet["condition"].isin(tissues)].groupby("time"):
        donors = rng.permutation(rows["donor"].unique())[:6].tolist()
        for row in rows[rows["donor"].isin(donors)].itertuples():
            side, replicate = divmod(donors.index(row.donor), 3)
            sides[side][f"{row.condition}_{day}d_r{replicate + 1}"] = counts[row.sample]
    return pd.DataFrame(sides[0]), pd.DataFrame(sides[1])


def outcome(table: pd.DataFrame, repeat: pd.DataFrame, k: int, **options: Any) -> pd.DataFrame:
    """A row for each gene that both measured. The repeat clusters the same genes."""
    study = open_study(table, k=k, runs=RUNS, **options)
    study.run(Progress())
    result, again = study.analysis(), open_study(repeat, k=k, fdr=1).prepared
    shared = np.isin(result.prepared.ids, again.ids)
    theirs = again.values[pd.Index(again.ids).get_indexer(result.prepared.ids[shared])]
    labels = result.reference.labels
    columns = {
        "stability": result.baseline.stability,
        "silhouette": _silhouettes(result.prepared.values, labels),
        "core": result.status == CORE,
    }
    right = came_back(labels[shared], kmeans.cluster(theirs, k, seed=1))
    return pd.DataFrame(columns)[shared].assign(right=right)


def _silhouettes(values: Floats, labels: Ints) -> Floats:
    from sklearn.metrics import silhouette_samples

    return np.asarray(silhouette_samples(values.astype(np.float32), labels))


def summarise(pairs: Sequence[Pair], ks: Sequence[int] = KS, **options: Any) -> dict[str, object]:
    """Means over the pairs and K."""
    found = []
    for table, repeat in pairs:
        with suppress(InputError):  # three mice may show no gene to change
            found += [outcome(table, repeat, k, **options) for k in ks]
    right = [each["right"][each["core"]].mean() for each in found if each["core"].any()]
    errors = [calibration_error(each["stability"], each["right"]) for each in found]
    areas = [
        np.mean([roc_auc_score(e["right"], e[score]) for e in found if e["right"].nunique() > 1])
        for score in ("stability", "silhouette")
    ]
    return {
        "right among `core` (lowest)": f"{np.mean(right):.0%} ({min(right):.0%})",
        "`core`": f"{np.mean([each['core'].mean() for each in found]):.0%}",
        "calibration error": f"{np.mean(errors):.3f}",
        "AUC: stability, silhouette": f"{areas[0]:.2f}, {areas[1]:.2f}",
    }


def rows() -> Iterator[dict[str, object]]:
    wild, mutant = fission_strains()
    splits = [mice(split) for split in range(SPLITS)]
    main = {
        "fission, wild type against mutant": [(wild, mutant)],
        "fission, mutant against wild type": [(mutant, wild)],
        "mice, 3 against 3": splits,
        "mice, the other way round": [pair[::-1] for pair in splits],
    }
    for title, pairs in main.items():
        yield {"experiment": title, **summarise(pairs)}
    some = [pairs[0] for pairs in main.values()]
    yield {"experiment": "the four with `noise`", **summarise(some, perturbation="noise")}
    single = [(wild.filter(like=f"_r{a}"), wild.filter(like=f"_r{a % 3 + 1}")) for a in (1, 2, 3)]
    yield {"experiment": "fission, no replicates (`noise`)", **summarise(single)}
    one_tissue = [mice(split, [tissue]) for split in range(2 * SPLITS) for tissue in TISSUES]
    yield {"experiment": "mice, one tissue, K = 3 and 4", **summarise(one_tissue, (3, 4))}
    yield {"experiment": "mice, two tissues on one day, K = 2 to 4", **two_groups(splits)}


def two_groups(splits: Sequence[Pair]) -> dict[str, object]:
    pairs = [(a.filter(like=day), b.filter(like=day)) for a, b in splits for day in ("_0d", "_8d")]
    return summarise(pairs, (2, 3, 4))
