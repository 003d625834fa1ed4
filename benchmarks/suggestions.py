"""Whether suggested functions are right as often as stated, on genes that the check never saw."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.datasets import REAL_DATA
from benchmarks.measure import print_table
from clustagree_core import assess
from clustagree_core.interpret.enrichment.functions import find_functions
from clustagree_core.interpret.enrichment.set_kinds import FUNCTION, kind_of
from clustagree_core.judge.verdict import CORE
from clustagree_core.pipeline.analysis import Analysis
from clustagree_core.read.gene_sets.reader import GeneSets

DATA = {
    "Chu 477": ("chu1998_sporulation_477", (4, 7, 12)),
    "Eisen": ("eisen1998_yeast_2467", (5, 10, 20, 40)),
    "Chu 6118": ("chu1998_sporulation_6118", (7, 15, 30)),
}
SEEDS, FOLDS, RUNS, RESAMPLES = 3, 5, 200, 2000


def all_sets(analysis: Analysis) -> Mapping[str, tuple[str, ...]]:
    return analysis.inputs.gene_sets.members if analysis.inputs.gene_sets else {}


def function_sets(analysis: Analysis) -> dict[str, set[str]]:
    sets = all_sets(analysis)
    return {name: set(genes) for name, genes in sets.items() if kind_of(name) == FUNCTION}


def known_genes(analysis: Analysis) -> set[str]:
    return set(analysis.prepared.ids) & set().union(*function_sets(analysis).values())


def held_out_suggestions(analysis: Analysis, seed: int) -> pd.DataFrame:
    """What is shown for known genes when each fifth of them is in turn deleted from the sets."""
    sets, truth = all_sets(analysis), function_sets(analysis)
    genes, shown = np.random.default_rng(seed).permutation(sorted(known_genes(analysis))), []
    for held_out in map(set, np.array_split(genes, FOLDS)):
        left = {name: tuple(g for g in sets[name] if g not in held_out) for name in sets}
        found = find_functions(
            replace(analysis, inputs=analysis.inputs.with_part("gene_sets", GeneSets(left)))
        )
        assert found
        shown.append(found.suggestions[found.suggestions["id"].isin(held_out)])
    table = pd.concat(shown, ignore_index=True)
    pairs = zip(table["id"], table["hypothesis"], strict=True)
    return table.assign(right=np.array([gene in truth[name] for gene, name in pairs], bool))


def rates(trials: pd.DataFrame) -> dict[str, str]:
    """A gene has several suggestions and is held out again, so the interval resamples genes."""
    if trials.empty:
        return dict.fromkeys(("stated", "right (95% interval)", "by chance"), "")
    by_gene = trials.groupby("id")["right"].agg(["sum", "size"]).to_numpy()
    draws = np.random.default_rng(0).integers(len(by_gene), size=(RESAMPLES, len(by_gene)))
    right, made = by_gene[draws].sum(axis=1).T
    low, high = np.quantile(right / made, [0.025, 0.975])
    return {
        "stated": f"{trials['hit_rate'].mean():.0%}",
        "right (95% interval)": f"{trials['right'].mean():.0%} ({low:.0%} to {high:.0%})",
        "by chance": f"{trials['chance_rate'].mean():.0%}",
    }


def rows() -> Iterator[dict[str, object]]:
    everything, gene_sets = [], REAL_DATA / "yeast_go_slim.gmt"
    for title, (stem, ks) in DATA.items():
        for k in ks:
            analysis = assess(REAL_DATA / f"{stem}.csv", k, runs=RUNS, gene_sets=gene_sets)
            core = known_genes(analysis) & set(analysis.prepared.ids[analysis.status == CORE])
            trials = pd.concat(held_out_suggestions(analysis, seed) for seed in range(SEEDS))
            everything.append(trials)
            yield _row(f"{title}, K = {k}", f"{len(core):,}", trials)
    pooled = pd.concat(everything)
    yield _row("All", "", pooled)
    # Passing by luck is likeliest just above the bar.
    yield _row("All stated below 70%", "", pooled[pooled["hit_rate"] < 0.7])


def _row(title: str, n_core: str, trials: pd.DataFrame) -> dict[str, object]:
    given = f"{trials['id'].nunique():,}"
    return {"data": title, "known core genes": n_core, "given a suggestion": given, **rates(trials)}


def main() -> None:
    if not REAL_DATA.is_dir():
        print("\nThe table of suggestions needs the data sets in ../shared/data.")
        return
    print_table("Suggestions for held-out genes", rows())
