"""How often a suggested function is right, for yeast genes whose annotation is hidden."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.datasets import REAL_DATA
from benchmarks.measure import print_table
from clustagree_core import assess
from clustagree_core.function.enrichment import find_functions
from clustagree_core.function.set_kinds import FUNCTION, kind_of
from clustagree_core.function.suggestions import MOST_SUGGESTED, leading_functions
from clustagree_core.judge.verdict import CORE
from clustagree_core.result import Analysis

DATA = {"Chu": ("chu1998_sporulation_477", 7), "Eisen": ("eisen1998_yeast_2467", 10)}
SEEDS, FOLDS, RUNS, RESAMPLES = 5, 5, 1000, 2000


def hidden_trials(analysis: Analysis, seed: int) -> pd.DataFrame:
    """Hide each fifth of the genes in turn: a row for each gene with a function to find."""
    sets = analysis.inputs.gene_sets or {}
    functions = {name: set(genes) for name, genes in sets.items() if kind_of(name) == FUNCTION}
    genes = analysis.analysed_items.drop_duplicates("id")
    fold_of = np.random.default_rng(seed).permutation(len(genes)) % FOLDS
    known, trials = genes["id"].isin(set().union(*functions.values())), []
    for fold in range(FOLDS):
        hidden, judged = set(genes["id"][fold_of == fold]), genes[known & (fold_of == fold)]
        left = {name: tuple(g for g in sets[name] if g not in hidden) for name in sets}
        found = find_functions(
            replace(analysis, inputs=analysis.inputs.with_part("gene_sets", left))
        )
        assert found
        offered = leading_functions(found.significant).groupby("cluster")["set"].agg(list)
        for cluster, own in judged.groupby("cluster"):
            names = offered.get(cluster, [])
            trial = pd.DataFrame({"id": own["id"], "core": own["status"] == CORE})
            for most in (1, MOST_SUGGESTED):
                right = judged["id"].isin(set().union(*map(functions.get, names[:most])))
                # Chance: the same suggestion, made to any hidden gene.
                trial[f"right {most}"], trial[f"chance {most}"] = right, right.mean()
            trials.append(trial.assign(offered=bool(names)))
    return pd.concat(trials)


def rows(trials: pd.DataFrame, most: int) -> Iterator[dict[str, object]]:
    """Every seed hides the same genes again, so the intervals resample genes, not trials."""
    rng = np.random.default_rng(0)
    for title, group in (("core", trials[trials["core"]]), ("other", trials[~trials["core"]])):
        sums = group.groupby("id")[["offered", f"right {most}", f"chance {most}"]].sum()
        by_gene = sums[sums["offered"] > 0].to_numpy(float)
        draws = rng.multinomial(len(by_gene), np.full(len(by_gene), 1 / len(by_gene)), RESAMPLES)
        (offered, right, chance), again = by_gene.sum(axis=0), draws @ by_gene
        low, high = np.quantile(again / again[:, :1], [0.025, 0.975], axis=0)
        yield {
            "genes": f"{title} ({len(sums):,})",
            "hidden": f"{len(group):,}",
            "given a suggestion": f"{offered:,.0f}",
            "right": f"{right:,.0f} = {right / offered:.0%} ({low[1]:.0%} to {high[1]:.0%})",
            "by chance": f"{chance:,.0f} = {chance / offered:.0%} ({low[2]:.0%} to {high[2]:.0%})",
        }


def main() -> None:
    if not REAL_DATA.is_dir():
        print("\nThe table of suggestions needs the data sets in ../shared/data.")
        return
    trials, gene_sets = {}, REAL_DATA / "yeast_go_slim.gmt"
    for title, (stem, k) in DATA.items():
        analysis = assess(REAL_DATA / f"{stem}.csv", k, runs=RUNS, gene_sets=gene_sets)
        trials[f"{title}, K = {k}"] = pd.concat(hidden_trials(analysis, s) for s in range(SEEDS))
    for most, title in {1: "The first suggestion", MOST_SUGGESTED: "Any suggestion"}.items():
        table = ({"data": data} | row for data, own in trials.items() for row in rows(own, most))
        print_table(f"{title} is right (95% intervals)", table)
